#include "core/io/yaml/splitting.hpp"

#include <algorithm>
#include <cmath>

#include "core/io/yaml/given.hpp"
#include "core/io/yaml/maps.hpp"
#include "core/io/yaml/numbers.hpp"

namespace mcsim::scenario_io {
namespace {

void require_depth(const Node& node, const Scenario& scenario) {
  const auto* stack = std::get_if<LayerStack>(&scenario.geometry.shape);
  if (!stack || stack->layers.back().thickness < infinity) return;
  for (const Tally& tally : scenario.tallies) {
    if (std::ranges::count(tally.axes, AxisKind::z, &Axis::kind) > 0) return;
  }
  node.fail(
      "'splitting: auto' cannot tell how deep into an infinite layer to go; add a tally with 'z' "
      "bins, or give {z: [...], importance: [...]}");
}

std::vector<double> read_zone_edges(const Node& node, std::size_t zones, const LengthUnit& unit) {
  const bool only_inner = node.items().size() + 1 == zones && zones > 1;
  if (!only_inner && node.items().size() != zones + 1) {
    node.fail_expecting(
        "a list of " + std::to_string(zones + 1) + " edges, one more than 'importance' has",
        "or one fewer, for the edges between the zones only");
  }
  // With room for the outer edges that are added below.
  const double reach = largest_magnitude * (only_inner ? 1 : 2);
  std::vector<double> edges = read_quantities(node, Dimension::length, unit, {-reach, reach});
  for (std::size_t index = 1; index < edges.size(); ++index) {
    if (edges[index] > edges[index - 1]) continue;
    culprit(node.children[index - 1], node.children[index])
        .fail("'z' must rise, but " + number_text(edges[index]) + " follows " +
              number_text(edges[index - 1]));
  }
  if (only_inner) {  // Any will do, since the outer zones reach on without end.
    edges.insert(edges.begin(), edges.front() - std::max(1.0, std::abs(edges.front())));
    edges.push_back(edges.back() + std::max(1.0, std::abs(edges.back())));
  }
  return edges;
}

}  // namespace

Splitting read_splitting(const Node& node, const Scenario& scenario) {
  Splitting splitting;
  if (node.kind != Node::Kind::map) {
    if (!same_in_any_case(node.text, "auto"))
      node.fail_expecting("'auto' or {z: [...], importance: [...]}");
    require_depth(node, scenario);
    splitting.automatic = true;
    return splitting;
  }
  const Fields fields(node, {"z", "importance"});
  const Node& importance = fields.require("importance");
  splitting.importance = read_quantities(importance, Dimension::none, {}, {1e-30, 1e30});
  const std::size_t zones = splitting.importance.size();
  if (zones < 1 || zones > max_importance_zones)
    importance.fail_expecting("a list of 1 to " + std::to_string(max_importance_zones) +
                              " numbers");
  splitting.edges = read_zone_edges(fields.require("z"), zones, scenario.length_unit);
  splitting.swept_text = text_if_swept(node);
  return splitting;
}

std::string splitting_text(const Splitting& splitting) {
  if (splitting.automatic) return "auto";
  return "{z: " + list_text(splitting.edges) + ", importance: " + list_text(splitting.importance) +
         "}";
}

}  // namespace mcsim::scenario_io
