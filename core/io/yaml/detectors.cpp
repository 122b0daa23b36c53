#include "core/io/yaml/detectors.hpp"

#include <utility>

#include "core/io/yaml/maps.hpp"
#include "core/io/yaml/numbers.hpp"
#include "core/io/yaml/particle.hpp"

namespace mcsim::scenario_io {
namespace {

/// Whether the sphere of a snapped detector comes out at the far side, as on a thin sample. If not,
/// all that leaves within it is meant for it, even from the sides of a staircase of voxels.
bool reaches_through(const Detector& detector, const Geometry& geometry) {
  if (std::holds_alternative<LayerStack>(geometry.shape))
    return detector.radius > extent_of(geometry).whole;
  const auto* grid = std::get_if<VoxelGrid>(&geometry.shape);
  if (grid && !grid->cells.values) return false;  // An outline has no voxels.
  const Point deepest =
      detector.position + normalised(detector.direction.value()) * detector.radius;
  return geometry.material_at(deepest) == geometry.outside;
}

Detector read_detector(const Node& node, const Scenario& scenario, const Snapper& snapper) {
  const LengthUnit& unit = scenario.length_unit;
  const Fields fields(node, {"position", "radius", "na", "direction", "snap", "omnidirectional"});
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
    detector.omnidirectional =
        !detector.given_direction && !reaches_through(detector, scenario.geometry);
  }
  if (const Node* omnidirectional = fields.find("omnidirectional")) {
    detector.given_omnidirectional = detector.omnidirectional = read_flag(*omnidirectional);
    if (detector.omnidirectional && detector.na) fields.refuse_both("na", "omnidirectional");
  }
  if (detector.na || !detector.direction) detector.omnidirectional = false;
  return detector;
}

}  // namespace

std::vector<Detector> read_detectors(const Node& node, const Scenario& scenario,
                                     const Snapper& snapper) {
  std::vector<Detector> detectors;
  for (const Node* entry : named_entries(node, max_detectors)) {
    detectors.push_back(read_detector(*entry, scenario, snapper));
  }
  return detectors;
}

}  // namespace mcsim::scenario_io
