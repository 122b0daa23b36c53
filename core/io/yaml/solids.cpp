// Spheres, boxes and cylinders: reading and writing them, and painting them onto a grid.
#include <algorithm>
#include <bit>
#include <cmath>

#include "core/io/yaml/geometry.hpp"
#include "core/scenario/hidden_solids.hpp"

namespace mcsim::scenario_io {
namespace {

void check_shape(const Sphere& /*sphere*/, const Fields& /*fields*/) {}

void check_shape(const Box& box, const Fields& fields) {
  if (std::ranges::min(box.max - box.min) < smallest_size) {
    culprit(fields.require("min"), fields.require("max"))
        .fail("a box's 'max' must be greater than its 'min' along x, y and z");
  }
}

void check_shape(const Cylinder& cylinder, const Fields& fields) {
  if (length_of(cylinder.to - cylinder.from) < smallest_size) {
    culprit(fields.require("from"), fields.require("to"))
        .fail("a cylinder's 'from' and 'to' must differ");
  }
}

std::string hidden_cause(const HiddenSolid& hidden, const Node& node, const SolidSet& set,
                         const std::vector<Material>& materials) {
  constexpr std::size_t most_named = 3;
  const auto name = [&](std::size_t number) {
    const Solid& solid = set.solids[number];
    return "the " + keys::shape(solid.shape.index()).name + " of " +
           in_quotes(materials[solid.material.value()].name) + " (solids." +
           std::to_string(number) + ")";
  };
  const std::string start = name(hidden.number) + " has no volume left: ";
  if (hidden.covers.empty()) {
    return start +
           "it lies outside the first solid, which is the world and clips the rest; move it, or "
           "enlarge the world";
  }
  std::string covers;
  for (std::size_t index = 0; index < std::min(hidden.covers.size(), most_named); ++index) {
    const std::size_t number = hidden.covers[index];
    covers +=
        (index == 0 ? "" : " and ") + name(number) + " at " + node.children[number].location.text();
  }
  if (hidden.covers.size() > most_named)
    covers += " and " + std::to_string(hidden.covers.size() - most_named) + " more";
  return start + "it is covered by " + covers +
         ". A later solid overrides an earlier one, so list this one after what surrounds it";
}

struct LinePart {
  double low, high;

  /// Keeps the t for which start + rate * t lies from `least` to `most`.
  void clip(double start, double rate, double least, double most) {
    if (rate == 0) {
      if (start < least || start > most) low = infinity;
      return;
    }
    const double one = (least - start) / rate, other = (most - start) / rate;
    low = std::max(low, std::min(one, other));
    high = std::min(high, std::max(one, other));
  }
  [[nodiscard]] bool is_empty() const { return !(low <= high); }
};

/// All the points within `radius` of a segment.
struct Capsule {
  Point from, to;
  double radius;

  [[nodiscard]] LinePart reach(int axis) const {
    return {std::min(from[axis], to[axis]) - radius, std::max(from[axis], to[axis]) + radius};
  }

  /// One that holds this one's section by a plane, if there is any. Its `axis` means nothing.
  [[nodiscard]] std::optional<Capsule> section(int axis, double place) const {
    const Point along = to - from;
    LinePart part{0, 1};
    part.clip(from[axis], along[axis], place - radius, place + radius);
    if (part.is_empty()) return std::nullopt;
    const Point first = from + along * part.low, last = from + along * part.high;
    const double gap = std::max({std::min(first[axis], last[axis]) - place,
                                 place - std::max(first[axis], last[axis]), 0.0});
    return Capsule{first, last, std::sqrt(std::max(radius * radius - gap * gap, 0.0))};
  }
};

/// The points between two planes, the first of which passes through `point`.
struct PlanePair {
  Point point, normal;
  double depth;
};

/// Regions that each hold a solid, in the grid's own coordinates. They only narrow the search:
/// `contains` decides for each voxel at the end of a run.
struct Hull {
  Box bounds{};
  Capsule capsule{};
  std::vector<PlanePair> planes{};
};

Hull hull_of(const Sphere& sphere, const VoxelGrid& grid) {
  const Point centre = grid.to_grid(sphere.center);
  return {bounds_of(Sphere{centre, sphere.radius}), {centre, centre, sphere.radius}};
}

Hull hull_of(const Cylinder& cylinder, const VoxelGrid& grid) {
  const Point from = grid.to_grid(cylinder.from);
  const Point along = components(cylinder.to - cylinder.from, grid.axes);
  return {bounds_of(Cylinder{from, from + along, cylinder.radius}),
          {from, from + along, cylinder.radius},
          {{from, normalised(along), length_of(along)}}};
}

Hull hull_of(const Box& box, const VoxelGrid& grid) {
  const Point corner = grid.to_grid(box.min), size = box.max - box.min;
  const auto longest = std::ranges::max_element(size) - size.begin();
  Hull hull{{corner, corner}};
  Point length{}, width{};
  for (int side = 0; side < 3; ++side) {
    const Point normal = components(world_axes[side], grid.axes), edge = normal * size[side];
    hull.planes.push_back({corner, normal, size[side]});
    for (int axis = 0; axis < 3; ++axis)
      (edge[axis] < 0 ? hull.bounds.min : hull.bounds.max)[axis] += edge[axis];
    Point& sum = side == longest ? length : width;
    sum = sum + edge;
  }
  hull.capsule = {corner + width * 0.5, corner + width * 0.5 + length, length_of(width) / 2};
  return hull;
}

/// Paints the solids from last to first, so that each voxel is written once, and a solid that has
/// none left is known at no further cost.
class GridPainter {
 public:
  GridPainter(const VoxelGrid& grid, std::vector<std::uint16_t>& cells)
      : grid_(grid), cells_(cells), taken_(cells.size() / word_bits + 1) {}

  PaintOutcome paint_beneath(const Solid& solid) {
    outcome_ = PaintOutcome::missed;
    Hull hull = std::visit([&](const auto& shape) { return hull_of(shape, grid_); }, solid.shape);
    // The margin is far more than rounding errors, and far less than a voxel.
    margin_ = 1e-3 * std::ranges::min(grid_.spacing) +
              1e-12 * (length_of(hull.bounds.min) + length_of(hull.bounds.max));
    hull.capsule.radius += margin_;
    const auto [z_begin, z_end] = indices(2, hull.capsule.reach(2), hull.bounds);
    for (std::int64_t z = z_begin; z < z_end; ++z) {
      const std::optional<Capsule> slice = hull.capsule.section(2, centre(2, z));
      if (!slice) continue;
      const auto [y_begin, y_end] = indices(1, slice->reach(1), hull.bounds);
      for (std::int64_t y = y_begin; y < y_end; ++y) {
        if (const auto row = slice->section(1, centre(1, y)))
          paint_row(solid, hull, row->reach(0), y, z);
      }
    }
    return outcome_;
  }

 private:
  static constexpr std::int64_t word_bits = 64;

  [[nodiscard]] double centre(int axis, std::int64_t index) const {
    return grid_.origin[axis] + (static_cast<double>(index) + 0.5) * grid_.spacing[axis];
  }

  /// The first voxel whose centre is in both `reach` and `bounds`, and the one past the last.
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> indices(int axis, LinePart reach,
                                                              const Box& bounds) const {
    const auto first_above = [&](double place) {
      const double index = std::ceil((place - grid_.origin[axis]) / grid_.spacing[axis] - 0.5);
      return static_cast<std::int64_t>(std::clamp<double>(index, 0, grid_.shape[axis]));
    };
    return {first_above(std::max(reach.low, bounds.min[axis]) - margin_),
            first_above(std::min(reach.high, bounds.max[axis]) + margin_)};
  }

  void paint_row(const Solid& solid, const Hull& hull, LinePart reach, std::int64_t y,
                 std::int64_t z) {
    const Point start{0, centre(1, y), centre(2, z)};
    for (const auto& [point, normal, depth] : hull.planes)
      reach.clip(dot(start - point, normal), normal[0], -margin_, depth + margin_);
    if (reach.is_empty()) return;
    const auto holds = [&](std::int64_t x) {
      return contains(solid.shape, grid_.to_world({centre(0, x), start[1], start[2]}));
    };
    // Shapes are convex, so each holds one run of a row.
    auto [first, past] = indices(0, reach, hull.bounds);
    while (first < past && !holds(first)) ++first;
    while (first + 1 < past && !holds(past - 1)) --past;
    const std::int64_t row = (z * grid_.shape[1] + y) * grid_.shape[0];
    if (first < past) paint_run(row + first, row + past, cell_of(solid.material));
  }

  void paint_run(std::int64_t first, std::int64_t past, std::uint16_t cell) {
    for (std::int64_t voxel = first; voxel < past;) {
      const std::int64_t bit = voxel % word_bits, count = std::min(word_bits - bit, past - voxel);
      const std::uint64_t run = ~std::uint64_t{0} >> (word_bits - count) << bit;
      std::uint64_t& taken = taken_[voxel / word_bits];
      for (std::uint64_t left = run & ~taken; left != 0; left &= left - 1)
        cells_[voxel - bit + std::countr_zero(left)] = cell;
      taken |= run;
      voxel += count;
    }
    if (outcome_ == PaintOutcome::shows) return;
    // Nothing is lost where a later solid has the same material, as in a network of vessels.
    const auto end = cells_.begin() + past;
    const bool shows = std::find(cells_.begin() + first, end, cell) != end;
    outcome_ = shows ? PaintOutcome::shows : PaintOutcome::hidden;
  }

  const VoxelGrid& grid_;
  std::vector<std::uint16_t>& cells_;
  std::vector<std::uint64_t> taken_;  ///< A bit for each voxel that a later solid has painted.
  double margin_ = 0;
  PaintOutcome outcome_ = PaintOutcome::missed;
};

}  // namespace

Shape read_shape(const Fields& fields, keys::Types types, const Scenario& scenario) {
  const Node& node = fields.require_choice(types);
  for (Shape shape : {Shape(Sphere{}), Shape(Box{}), Shape(Cylinder{})}) {
    const keys::Section& rows = keys::shape(shape.index());
    if (!same_in_any_case(node.key, rows.name)) continue;
    const Fields own(node, rows);
    std::visit(
        [&](auto& form) {
          own.read_plain(form, scenario);
          check_shape(form, own);
        },
        shape);
    return shape;
  }
  node.fail(node.label() + " is not a shape");
}

void put_shape(MapWriter& out, const Shape& shape, const Scenario& scenario) {
  const keys::Section& rows = keys::shape(shape.index());
  std::visit([&](const auto& form) { out.put(rows.name, MapWriter(rows, form, scenario).flow()); },
             shape);
}

std::vector<Solid> read_solids(const Node& node, const keys::Type& type, const Scenario& scenario,
                               const MaterialNames& materials) {
  if (node.items().size() > type.most)
    node.fail_expecting("a list of at most " + std::to_string(type.most));
  std::vector<Solid> solids;
  for (const Node& item : node.items()) {
    const Fields fields(item, keys::solid());
    solids.push_back({read_shape(fields, keys::all_types, scenario),
                      materials.read_or_null(&fields.require("material"))});
    fields.read_plain(solids.back(), scenario);
  }
  return solids;
}

std::string solids_text(const std::vector<Solid>& solids, const Scenario& scenario) {
  std::string text;
  for (const Solid& solid : solids) {
    MapWriter out(keys::solid(), solid, scenario);
    put_shape(out, solid.shape, scenario);
    out.put("material", material_name_text(solid.material, scenario));
    text += item_text(out.flow());
  }
  return text.empty() ? "[]" : text;
}

void warn_of_hidden_solids(const Node& node, const SolidSet& set,
                           const std::vector<Material>& materials, Context& context) {
  constexpr std::size_t most_named = 10;
  if (context.is_outline()) return;
  const auto hidden = context.remembered(node, [&] { return hidden_solids(set, most_named + 1); });
  for (std::size_t index = 0; index < hidden.size(); ++index) {
    context.warn(node.children[hidden[index].number].location,
                 index < most_named
                     ? hidden_cause(hidden[index], node, set, materials)
                     : "this solid has no volume left either, and the rest were not checked");
  }
}

std::vector<PaintOutcome> paint(const VoxelGrid& grid, std::vector<std::uint16_t>& cells) {
  GridPainter painter(grid, cells);
  std::vector<PaintOutcome> outcomes(grid.paint.size());
  for (std::size_t solid = outcomes.size(); solid-- > 0;)
    outcomes[solid] = painter.paint_beneath(grid.paint[solid]);
  return outcomes;
}

}  // namespace mcsim::scenario_io
