#include "core/io/yaml/pairs.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "core/io/yaml/maps.hpp"
#include "core/io/yaml/numbers.hpp"
#include "core/scenario/study.hpp"

namespace mcsim::scenario_io {
namespace {

OptodePair read_pair(const Node& node, const Scenario& scenario) {
  const auto detector = [&](const Node& name) {
    return index_of_name(scenario.detectors, name.scalar("the name of a detector"), "detector",
                         name.location);
  };
  if (scenario.sources.empty()) {
    if (node.kind == Node::Kind::list)
      node.fail_expecting("the name of a detector", "a lone 'source' has no name");
    return {0, detector(node)};
  }
  if (node.kind != Node::Kind::list || node.children.size() != 2)
    node.fail_expecting("two names, [source, detector]");
  const Node& source = node.children[0];
  return {index_of_name(scenario.sources, source.scalar("the name of a source"), "source",
                        source.location),
          detector(node.children[1])};
}

std::vector<OptodePair> read_listed_pairs(const Node& node, const Scenario& scenario) {
  if (node.children.empty()) node.fail("'pairs' needs at least one pair");
  std::vector<OptodePair> pairs;
  std::set<std::pair<std::uint32_t, std::uint32_t>> seen;
  for (const Node& item : node.children) {
    const OptodePair pair = pairs.emplace_back(read_pair(item, scenario));
    if (!seen.emplace(pair.source, pair.detector).second) {
      item.fail("pair " + std::to_string(pairs.size()) + " of the list, with the detector " +
                in_quotes(scenario.detectors[pair.detector].name) + ", repeats an earlier one");
    }
  }
  return pairs;
}

Point centre_of(const Source& source) {
  if (!source.shape) return source.position;
  const Box bounds = bounds_of(*source.shape);
  return (bounds.min + bounds.max) * 0.5;
}

std::vector<OptodePair> read_near_pairs(const Node& limit, const Scenario& scenario) {
  // A pair at exactly the limit is in, however its coordinates round.
  const double most =
      read_quantity(limit, Dimension::length, scenario.length_unit, not_negative) * (1 + 1e-9);
  std::vector<OptodePair> pairs;
  double least = infinity;
  for (const OptodePair& pair : all_pairs(scenario)) {
    const Source& source =
        scenario.sources.empty() ? scenario.source : scenario.sources[pair.source].source;
    const double separation =
        length_of(scenario.detectors[pair.detector].position - centre_of(source));
    least = std::min(least, separation);
    if (separation <= most) pairs.push_back(pair);
  }
  if (pairs.empty()) {
    limit.fail("no detector is this near to a source; the nearest is " + number_text(least) + " " +
               scenario.length_unit.name + " away");
  }
  return pairs;
}

}  // namespace

std::vector<OptodePair> all_pairs(const Scenario& scenario) {
  std::vector<OptodePair> pairs;
  for (std::uint32_t source = 0; source < source_count(scenario); ++source) {
    for (std::uint32_t detector = 0; detector < scenario.detectors.size(); ++detector)
      pairs.push_back({source, detector});
  }
  return pairs;
}

std::vector<OptodePair> read_pairs(const Node& node, const Scenario& scenario) {
  if (node.kind == Node::Kind::list) return read_listed_pairs(node, scenario);
  if (node.kind == Node::Kind::map)
    return read_near_pairs(Fields(node, {"max_separation"}).require("max_separation"), scenario);
  if (node.text.find_first_of("0123456789") != std::string::npos)
    return read_near_pairs(node, scenario);
  if (!same_in_any_case(node.text, "all"))
    node.fail_expecting("'all', a list of pairs, or {max_separation: LENGTH}");
  return all_pairs(scenario);
}

}  // namespace mcsim::scenario_io
