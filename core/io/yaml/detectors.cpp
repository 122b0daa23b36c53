// Detectors, their pairs with sources, and snapping either to the surface.
#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "core/io/yaml/head.hpp"
#include "core/io/yaml/polarisation.hpp"
#include "core/io/yaml/probe.hpp"
#include "core/io/yaml/source.hpp"
#include "core/scenario/study.hpp"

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

/// The detector on face number `face`, in the order of `keys::face_names`, if the geometry is a
/// box.
std::optional<Detector> face_detector(const Geometry& geometry, std::size_t face,
                                      const std::string& name) {
  const auto* grid = std::get_if<VoxelGrid>(&geometry.shape);
  const auto* set = std::get_if<SolidSet>(&geometry.shape);
  if (grid ? grid->is_oblique()
           : !set || !std::holds_alternative<Box>(placed(set->solids.front().shape)))
    return std::nullopt;
  Detector detector =
      detector_on_face(bounds_of(geometry), static_cast<int>(face / 2), face % 2 == 1);
  detector.name = name;
  return detector;
}

Detector read_face(const Node& node, const Scenario& scenario, const std::string& name) {
  const auto detector = face_detector(scenario.geometry, read_choice(node, keys::face_names), name);
  if (!detector)
    node.fail(
        "'face' needs a grid along the world's axes, or a world that is a box; for layers, score "
        "'reflectance' or 'transmittance'");
  if (scenario.adjoint)
    node.fail("a whole 'face' cannot run as a source for 'adjoint'; give a 'size'");
  return *detector;
}

Detector with_filters_of(const Detector& filtered, Detector bare) {
  bare.analyser = filtered.analyser;
  bare.band = filtered.band;
  return bare;
}

/// The name of the face that the detector covers as a whole, or an empty one.
std::string_view face_of(const Detector& detector, const Geometry& geometry) {
  for (std::size_t face = 0; !detector.size.empty() && face < keys::face_names.size(); ++face) {
    const std::optional<Detector> bare = face_detector(geometry, face, detector.name);
    if (bare && with_filters_of(detector, *bare) == detector) return keys::face_names[face];
  }
  return "";
}

Detector read_detector(const Node& node, const Scenario& scenario, const Snapper& snapper) {
  const Fields fields(node, keys::detector());
  Detector detector;
  detector.name = node.key;
  fields.read_plain(detector, scenario);
  detector.analyser = read_analyser(fields);
  if (scenario.adjoint && detector.analyser)
    fields.require("analyzer")
        .fail("a detector with an 'analyzer' cannot run as a source for 'adjoint'");
  if (const Node* face = fields.find("face"))
    return with_filters_of(detector, read_face(*face, scenario, node.key));
  if (!detector.size.empty())
    detector.radius = 0.500001 * std::hypot(detector.size[0], detector.size[1]);
  if (detector.inner_radius >= detector.radius)
    fields.require("inner_radius").fail_expecting("less than 'radius'");
  const bool is_tip = detector.type == DetectorType::fiber;
  if (const auto snapped = snapper.snap(node, fields, detector.position, detector.direction)) {
    detector.snapped_from = std::exchange(detector.position, snapped->position);
    detector.given_direction = std::exchange(detector.direction, snapped->direction);
    detector.omnidirectional =
        !detector.given_direction && !reaches_through(detector, scenario.geometry);
  } else if (!detector.direction &&
             (is_tip || detector.inner_radius > 0 || !detector.size.empty())) {
    // A tip, a ring and a rectangle need a direction, so they face the nearest surface.
    detector.direction = snapper.nearest(node, node, detector.position, std::nullopt).direction;
    detector.omnidirectional = !reaches_through(detector, scenario.geometry);
  }
  if (const Node* omnidirectional = fields.find("omnidirectional")) {
    detector.given_omnidirectional = detector.omnidirectional = read_flag(*omnidirectional);
    if (detector.omnidirectional && detector.na) fields.refuse_both("na", "omnidirectional");
  }
  if (detector.na || is_tip || !detector.direction) detector.omnidirectional = false;
  return detector;
}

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
  if (scenario.adjoint && real_source_count(scenario) == 1 && node.kind == Node::Kind::scalar)
    return {0, detector(node)};
  if (node.kind != Node::Kind::list || node.children.size() != 2)
    node.fail_expecting("two names, [source, detector]");
  const Node& source = node.children[0];
  const std::uint32_t place = index_of_name(scenario.sources, source.scalar("the name of a source"),
                                            "source", source.location);
  if (place >= real_source_count(scenario))
    source.fail(in_quotes(source.text) + " is a detector; a pair is [source, detector]");
  return {place, detector(node.children[1])};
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

std::vector<OptodePair> read_near_pairs(const Node& limit, const Scenario& scenario) {
  const keys::Type& type = keys::near_pairs()["max_separation"].type;
  const double most = read_quantity(limit, type.dimension, scenario.length_unit, type.range);
  std::vector<OptodePair> pairs;
  double least = infinity;
  for (const OptodePair& pair : channels_of(scenario)) {
    const Source& source = source_numbered(scenario, pair.source);
    const Detector& detector = scenario.detectors[pair.detector];
    least = std::min(least, separation_of(detector, source));
    if (is_within(detector, most, source)) pairs.push_back(pair);
  }
  if (pairs.empty()) {
    limit.fail("no detector is this near to a source; the nearest is " + number_text(least) + " " +
               scenario.length_unit.name + " away");
  }
  return pairs;
}

}  // namespace

std::optional<SurfacePoint> Snapper::snap(const Node& optode, const Fields& fields,
                                          const Point& position,
                                          const std::optional<Point>& direction) const {
  const Node* flag = fields.find("snap");
  if (!flag || !read_flag(*flag)) return std::nullopt;
  return nearest(optode, *flag, position, direction);
}

SurfacePoint Snapper::nearest(const Node& optode, const Node& asking, const Point& position,
                              const std::optional<Point>& direction) const {
  if (std::holds_alternative<CellSet>(geometry_.shape)) {
    asking.fail(
        "mcsim cannot find the nearest surface of cells; give the exact 'position' and a "
        "'direction', without 'snap'");
  }
  const auto surface = surface_of(node_, geometry_, context_);
  if (!surface) return SurfacePoint{position, direction.value_or(Point{0, 0, 1})};
  const auto search = [&] { return surface->nearest(position, direction); };
  const std::optional<SurfacePoint> found = context_.remembered(optode, search, &node_);
  if (!found) {
    asking.fail(
        "there is no surface to snap to: no material meets the surroundings, and mirror and "
        "periodic faces do not count");
  }
  return *found;
}

std::vector<Detector> read_detectors(const Node& node, const Scenario& scenario,
                                     const Snapper& snapper) {
  std::vector<Detector> detectors;
  for (const Node* entry : named_entries(node, keys::scenario()["detectors"].type.most)) {
    detectors.push_back(read_detector(*entry, scenario, snapper));
  }
  return detectors;
}

std::string detectors_text(const Scenario& scenario) {
  std::string text;
  for (const Detector& detector : scenario.detectors) {
    if (const std::string face(face_of(detector, scenario.geometry)); !face.empty()) {
      std::string keys = "face: " + face;
      if (detector.analyser) keys += ", analyzer: " + analyser_text(detector.analyser);
      if (detector.band != Band::all) keys += ", band: " + std::string(word_for(detector.band));
      text += entry_text(yaml_string(detector.name), "{" + keys + "}");
      continue;
    }
    MapWriter out(keys::detector(), detector, scenario);
    put_snap(out, detector, scenario);
    out.put("analyzer", analyser_text(detector.analyser));
    if (!detector.size.empty()) out.omit("radius");
    // Beside `snap` its default depends on the geometry, which a sweep may change.
    const bool snaps = is_written_as_given(scenario) && detector.snapped_from;
    if (snaps ? detector.given_omnidirectional.has_value() : detector.omnidirectional)
      out.put("omnidirectional", detector.omnidirectional ? "true" : "false");
    text += entry_text(yaml_string(detector.name), out.flow());
  }
  return text;
}

std::vector<OptodePair> all_pairs(const Scenario& scenario) {
  std::vector<OptodePair> pairs;
  for (std::uint32_t source = 0; source < real_source_count(scenario); ++source) {
    for (std::uint32_t detector = 0; detector < scenario.detectors.size(); ++detector)
      pairs.push_back({source, detector});
  }
  return pairs;
}

std::vector<OptodePair> channels_of(const Scenario& scenario) {
  return has_channels(scenario) ? scenario.probe->channels : all_pairs(scenario);
}

std::vector<OptodePair> read_pairs(const Node& node, const Scenario& scenario) {
  if (node.kind == Node::Kind::list) return read_listed_pairs(node, scenario);
  if (node.kind == Node::Kind::map)
    return read_near_pairs(Fields(node, keys::near_pairs()).require("max_separation"), scenario);
  if (node.text.find_first_of("0123456789") != std::string::npos)
    return read_near_pairs(node, scenario);
  if (same_in_any_case(node.text, "channels")) {
    if (!has_channels(scenario)) node.fail("'pairs: channels' needs a 'probe'");
    return channels_of(scenario);
  }
  if (!same_in_any_case(node.text, "all"))
    node.fail_expecting(std::string(has_channels(scenario) ? "'channels', " : "") +
                        "'all', a list of pairs, or {max_separation: LENGTH}");
  return all_pairs(scenario);
}

std::string pairs_text(const std::vector<OptodePair>& pairs, const Scenario& scenario) {
  if (pairs == all_pairs(scenario)) return "all";
  std::string text;
  for (const auto& [source, detector] : pairs) {
    const std::string name = yaml_string(scenario.detectors[detector].name);
    text += item_text(scenario.sources.empty()
                          ? name
                          : "[" + yaml_string(scenario.sources[source].name) + ", " + name + "]");
  }
  return text;
}

}  // namespace mcsim::scenario_io
