// Shapes, and the rotation and translation beside them.
#include <algorithm>

#include "core/io/meshes/surface_file.hpp"
#include "core/io/yaml/geometry.hpp"

namespace mcsim::scenario_io {
namespace {

/// All the alternatives of Shape but the last two, Combination and Moved, have keys of their own.
constexpr std::size_t kinds_with_keys = std::variant_size_v<Shape> - 2;

template <class Kind>
void check_shape(const Kind& /*shape*/, const Fields& /*fields*/) {}

void check_shape(const Box& box, const Fields& fields) {
  if (std::ranges::min(box.max - box.min) < smallest_size) {
    culprit(fields.require("min"), fields.require("max"))
        .fail("a box's 'max' must be greater than its 'min' along x, y and z");
  }
}

void check_ends(const Point& from, const Point& to, const std::string& kind, const Fields& fields) {
  if (length_of(to - from) < smallest_size)
    culprit(fields.require("from"), fields.require("to"))
        .fail("a " + kind + "'s 'from' and 'to' must differ");
}

void check_shape(const Cylinder& cylinder, const Fields& fields) {
  check_ends(cylinder.from, cylinder.to, "cylinder", fields);
}

void check_shape(const Cone& cone, const Fields& fields) {
  check_ends(cone.from, cone.to, "cone", fields);
  if (std::ranges::max(cone.radii) < smallest_size)
    fields.require("radii").fail("a cone's 'radii' cannot both be 0");
}

void check_shape(const Torus& torus, const Fields& fields) {
  if (torus.radii[1] >= torus.radii[0]) {
    fields.require("radii").fail(
        "a torus's 'radii' are that of the ring and then that of its tube, which must be smaller");
  }
}

template <std::size_t... Index>
std::array<Shape, sizeof...(Index)> default_shapes(std::index_sequence<Index...> /*kinds*/) {
  return {Shape(std::in_place_index<Index>)...};
}

class ShapeReader {
 public:
  ShapeReader(const Scenario& scenario, Context& context)
      : scenario_(scenario), context_(context) {}

  Shape read(const Fields& fields, keys::Types types, std::size_t depth) {
    const Node& node = fields.require_choice(types);
    if (++count_ > max_operands + 1) {
      node.fail("one solid can be made of at most " + std::to_string(max_operands) +
                " shapes; list many holes as later solids, or in a lattice");
    }
    const auto operation = find_in_any_case(node.key, keys::operation_names);
    Shape shape = operation ? read_combination(node, *operation, depth) : read_kind(node);
    const Motion motion = read_motion(fields, scenario_);
    if (motion == Motion{}) return shape;
    return Moved{std::make_shared<const Operand>(Operand{std::move(shape)}), motion.pose(), motion};
  }

 private:
  Shape read_combination(const Node& node, std::size_t operation, std::size_t depth) {
    if (depth == max_shape_depth)
      node.fail("shapes can be combined at most " + std::to_string(max_shape_depth) + " deep");
    if (node.items().empty()) node.fail(node.label() + " needs at least one shape");
    Combination combination{static_cast<Combination::Operation>(operation), {}};
    for (const Node& item : node.items()) {
      for (const Node& entry : item.entries()) {
        if (same_in_any_case(entry.key, "material") || same_in_any_case(entry.key, "name"))
          entry.fail(entry.label() + " is for the whole solid; put it beside " + node.label());
      }
      combination.operands.push_back(
          {read(Fields(item, keys::operand()), keys::all_types, depth + 1)});
    }
    return combination;
  }

  Shape read_kind(const Node& node) {
    for (Shape& shape : default_shapes(std::make_index_sequence<kinds_with_keys>())) {
      const keys::Section& rows = keys::shape(shape.index());
      if (!same_in_any_case(node.key, rows.name)) continue;
      const Fields own(node, rows);
      std::visit(
          [&](auto& kind) {
            own.read_plain(kind, scenario_);
            check_shape(kind, own);
          },
          shape);
      if (auto* mesh = std::get_if<SurfaceMesh>(&shape)) load(*mesh, own);
      if (auto* quadric = std::get_if<Quadric>(&shape);
          quadric && *quadric == Quadric{.constant = quadric->constant})
        node.fail("a quadric needs a term in x, y or z");
      return shape;
    }
    node.fail(node.label() + " is not a shape");
  }

  void load(SurfaceMesh& mesh, const Fields& fields) {
    const Node& file = fields.require("file");
    mesh.file = read_path(file, context_.folder()).string();
    if (context_.is_outline()) {
      Fields(fields.require("bounds"), keys::box()).read_plain(mesh.bounds, scenario_);
      return;
    }
    mesh.surface = context_.remembered_file(mesh.file, [&] {
      return reading_file(file, [&] { return mesh_io::read_surface(mesh.file); });
    });
    mesh.bounds = mesh.surface->bounds();
  }

  const Scenario& scenario_;
  Context& context_;
  std::size_t count_ = 0;
};

}  // namespace

Motion read_motion(const Fields& fields, const Scenario& scenario) {
  Motion motion;
  if (const Node* rotate = fields.find("rotate"))
    Fields(*rotate, keys::rotation()).read_plain(motion.rotate.emplace(), scenario);
  if (const Node* translate = fields.find("translate"))
    motion.translate = read_point(*translate, Dimension::length, scenario.length_unit);
  return motion;
}

void put_motion(MapWriter& out, const Motion& motion, const Scenario& scenario) {
  if (motion.rotate)
    out.put("rotate", MapWriter(keys::rotation(), *motion.rotate, scenario).flow());
  if (motion.translate) out.put("translate", list_text(*motion.translate));
}

Shape read_shape(const Fields& fields, keys::Types types, const Scenario& scenario,
                 Context& context) {
  return ShapeReader(scenario, context).read(fields, types, 0);
}

Shape bounded(Shape shape, const Node& node, const std::string& what) {
  shape = with_bounds(std::move(shape));
  if (!has_volume(bounds_of(shape)))
    node.fail(what + " has no volume, since its shapes have nothing in common");
  if (!is_finite(bounds_of(shape)))
    node.fail(what +
              " must be finite; take its 'intersection' with a box. A half space's 'normal' points "
              "out of it");
  return shape;
}

void put_shape(MapWriter& out, const Shape& shape, const Scenario& scenario) {
  const auto put_combination = [&](const Combination& combination) {
    std::string operands;
    for (const Operand& operand : combination.operands) {
      MapWriter own(keys::operand(), operand, scenario);
      put_shape(own, operand.shape, scenario);
      add_to_list(operands, own.flow());
    }
    out.put(keys::operation_names[static_cast<std::size_t>(combination.operation)],
            "[" + operands + "]");
  };
  const auto put_moved = [&](const Moved& moved) {
    put_shape(out, moved.operand->shape, scenario);
    put_motion(out, moved.motion, scenario);
  };
  const auto put_kind = [&](const auto& kind) {
    const keys::Section& rows = keys::shape(shape.index());
    MapWriter own(rows, kind, scenario);
    if (const auto* mesh = std::get_if<SurfaceMesh>(&shape)) {
      own.put("file", yaml_string(mesh->file));
      own.put("bounds", MapWriter(keys::box(), mesh->bounds, scenario).flow());
    }
    out.put(rows.name, own.flow());
  };
  std::visit(Overloaded{put_combination, put_moved, put_kind}, shape);
}

}  // namespace mcsim::scenario_io
