// Whether snapping to the surface leaves a probe as it was meant.
#include <algorithm>
#include <cmath>
#include <utility>

#include "core/io/yaml/probe_layout.hpp"

namespace mcsim::scenario_io {
namespace {

/// Where each optode goes. `moves` gets how far that is, with its name.
std::vector<Point> snapped_points(const Node& node, const Head& head,
                                  const std::vector<ProbeOptode>& optodes,
                                  std::vector<std::pair<double, std::string>>& moves) {
  std::vector<Point> points;
  for (const ProbeOptode& optode : optodes) {
    points.push_back(head.nearest(*optode.in_world).position);
    moves.emplace_back(length_of(points.back() - *optode.in_world), optode.name);
    if (moves.back().first <= head.max_move()) continue;
    node.fail("the optode " + in_quotes(optode.name) +
              " is far from the head: " + head.length_text(moves.back().first) +
              " from the surface. Check its position, the frame and the 'landmarks'; give it a "
              "place in the probe's 'sources' or 'detectors'; or raise 'max_move'");
  }
  return points;
}

}  // namespace

void check_snapping(const Node& node, const Head& head, const ProbeLayout& layout,
                    Context& context) {
  std::vector<std::pair<double, std::string>> moves;
  const std::vector<Point> sources = snapped_points(node, head, layout.sources, moves);
  const std::vector<Point> detectors = snapped_points(node, head, layout.detectors, moves);
  if (const auto [most, name] = std::ranges::max(moves); most > head.max_move() / 3) {
    const auto far =
        std::ranges::count_if(moves, [&](auto& move) { return move.first > head.max_move() / 3; });
    context.warn(node.location, "snapping moves " + std::to_string(far) +
                                    " of the optodes far, and " + in_quotes(name) + " by " +
                                    head.length_text(most) +
                                    "; check the probe's frame and the 'landmarks'");
  }
  std::vector<double> ratios;
  std::pair<double, std::string> worst{0.2, ""};
  for (const auto& [source, detector] : layout.channels) {
    const ProbeOptode &from = layout.sources[source], &to = layout.detectors[detector];
    const double before = length_of(*from.in_world - *to.in_world);
    const double after = length_of(sources[source] - detectors[detector]);
    if (before > 0) ratios.push_back(after / before);
    const double change = std::abs(after - before);
    if (change <= head.max_move() / 10 || change <= worst.first * before) continue;
    worst = {change / before, from.name + "/" + to.name + " from " + head.length_text(before) +
                                  " to " + head.length_text(after)};
  }
  if (!ratios.empty() && median_of(ratios) < 0.5)
    node.fail(
        "the probe collapses when it is snapped: most channels lose over half their length. Check "
        "its unit, its frame and the 'landmarks'");
  if (!worst.second.empty())
    context.warn(node.location,
                 "snapping changes separations by over 20%, most of all that of " + worst.second);
}

}  // namespace mcsim::scenario_io
