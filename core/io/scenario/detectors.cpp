#include "core/io/scenario/detectors.hpp"

#include <utility>

#include "core/io/scenario/maps.hpp"
#include "core/io/scenario/numbers.hpp"
#include "core/io/scenario/particle.hpp"

namespace mcsim::scenario_io {
namespace {

Detector read_detector(const Node& node, const Scenario& scenario, const Snapper& snapper) {
  const LengthUnit& unit = scenario.length_unit;
  const Fields fields(node, {"position", "radius", "na", "direction", "snap"});
  refuse_keys_of(Particle::optical, scenario.particle, node,
                 std::to_array<std::string_view>({"na"}), "only light has a numerical aperture");
  Detector detector;
  detector.name = node.key;
  detector.position = read_point(fields.require("position"), Dimension::length, unit);
  detector.radius = read_quantity(fields.require("radius"), Dimension::length, unit, positive);
  if (const Node* na = fields.find("na")) detector.na = read_number(*na, positive);
  if (const Node* direction = fields.find("direction"))
    detector.direction = read_direction(*direction);
  if (const auto snapped = snapper.snap(node, fields, detector.position, detector.direction)) {
    detector.snapped_from = std::exchange(detector.position, snapped->position);
    detector.given_direction = std::exchange(detector.direction, snapped->direction);
  }
  return detector;
}

}  // namespace

std::vector<Detector> read_detectors(const Node& node, const Scenario& scenario,
                                     const Snapper& snapper) {
  std::vector<Detector> detectors;
  for (const Node* entry : named_entries(node, max_detectors)) {
    detectors.push_back(read_detector(*entry, scenario, snapper));
  }
  if (!detectors.empty() && has_fission(scenario)) {
    node.fail("'detectors' follow each history as one path, so no material can have 'nu_fission'");
  }
  if (!detectors.empty() && has_multiplicity(scenario.materials)) {
    node.fail(
        "'detectors' follow each history as one path, so no material can have a 'multiplicity', "
        "whether its own or from a library; use a tally");
  }
  return detectors;
}

}  // namespace mcsim::scenario_io
