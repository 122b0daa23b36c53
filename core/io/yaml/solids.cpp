#include "core/io/yaml/solids.hpp"

#include <algorithm>

#include "core/io/yaml/numbers.hpp"
#include "core/scenario/hidden_solids.hpp"

namespace mcsim::scenario_io {
namespace {

Point read_place(const Fields& fields, std::string_view key, const LengthUnit& unit) {
  return read_point(fields.require(key), Dimension::length, unit);
}

double read_radius(const Fields& fields, const LengthUnit& unit) {
  return read_quantity(fields.require("radius"), Dimension::length, unit, positive);
}

Sphere read_sphere(const Node& node, const LengthUnit& unit) {
  const Fields fields(node, {"center", "radius"});
  return {read_place(fields, "center", unit), read_radius(fields, unit)};
}

Box read_box(const Node& node, const LengthUnit& unit) {
  const Fields fields(node, {"min", "max"});
  const Box box{read_place(fields, "min", unit), read_place(fields, "max", unit)};
  if (std::ranges::min(box.max - box.min) < smallest_size) {
    culprit(fields.require("min"), fields.require("max"))
        .fail("a box's 'max' must be greater than its 'min' along x, y and z");
  }
  return box;
}

Cylinder read_cylinder(const Node& node, const LengthUnit& unit) {
  const Fields fields(node, {"from", "to", "radius"});
  const Cylinder cylinder{read_place(fields, "from", unit), read_place(fields, "to", unit),
                          read_radius(fields, unit)};
  if (length_of(cylinder.to - cylinder.from) < smallest_size) {
    culprit(fields.require("from"), fields.require("to"))
        .fail("a cylinder's 'from' and 'to' must differ");
  }
  return cylinder;
}

std::string hidden_cause(const HiddenSolid& hidden, const Node& node, const SolidSet& set,
                         const std::vector<Material>& materials) {
  constexpr std::size_t most_named = 3;
  const auto name = [&](std::size_t number) {
    const Solid& solid = set.solids[number];
    return "the " + std::string(shape_keys[solid.shape.index()]) + " of " +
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

}  // namespace

Shape read_shape(const Fields& fields, const LengthUnit& unit) {
  const Node& node = fields.require_one_of(shape_keys);
  if (same_in_any_case(node.key, "sphere")) return read_sphere(node, unit);
  if (same_in_any_case(node.key, "box")) return read_box(node, unit);
  return read_cylinder(node, unit);
}

std::vector<Solid> read_solids(const Node& node, const LengthUnit& unit,
                               const MaterialNames& materials) {
  if (node.items().size() > max_solids)
    node.fail_expecting("a list of at most " + std::to_string(max_solids));
  std::vector<Solid> solids;
  for (const Node& item : node.items()) {
    const Fields fields(item, {"sphere", "box", "cylinder", "material"});
    solids.push_back(
        {read_shape(fields, unit), materials.read_or_null(&fields.require("material"))});
  }
  return solids;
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

}  // namespace mcsim::scenario_io
