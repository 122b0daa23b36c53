#include "core/io/yaml/probe.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "core/io/yaml/document.hpp"
#include "core/io/yaml/probe_layout.hpp"
#include "core/io/yaml/source.hpp"
#include "core/scenario/adjoint.hpp"
#include "core/scenario/study.hpp"

namespace mcsim::scenario_io {

/// What is worked out once, at a sweep's first point, so that all points have the same optodes.
struct PlacedProbe {
  Node short_form;             ///< Where `probe` is a path, the map that it stands for.
  const Node* node = nullptr;  ///< The map of `probe`, if there is one.
  std::optional<double> max_move;
  std::optional<Head> head;
  std::optional<ProbeLayout> layout;  ///< Absent if `probe` stands beside `sources`.
};

/// The nodes that stand in for `source`, `sources` and `detectors`. The Context knows nodes by
/// their addresses, so it keeps these for as long as it uses what was read from them.
struct OptodeNodes {
  std::map<std::string, Node, std::less<>> by_key;
};

namespace {

constexpr auto optode_keys = std::to_array<std::string_view>({"source", "sources", "detectors"});
/// What `adjoint` calls a lone source, which then needs a name.
constexpr std::string_view lone_source_name = "source";

template <class Map>
Map* child_named(Map& map, std::string_view key) {
  const auto found = std::ranges::find_if(
      map.children, [&](const Node& entry) { return same_in_any_case(entry.key, key); });
  return found == map.children.end() ? nullptr : &*found;
}

Node empty_node(Node::Kind kind, const Location& location, std::string key) {
  Node node = scalar_node(location, std::move(key), "");
  node.kind = kind;
  return node;
}

Node point_node(const Location& location, std::string key, const Point& point) {
  Node node = empty_node(Node::Kind::list, location, std::move(key));
  for (const double part : point)
    node.children.push_back(scalar_node(location, "", number_text(part)));
  return node;
}

void add_default(Node& map, const char* key, const char* value) {
  if (!child_named(map, key)) map.children.push_back(scalar_node(map.location, key, value));
}

Node as_probe_map(Node node) {
  expand_path_to_map(node);
  return node;
}

/// Calls `visit` for the map of each source, part of a mix, or detector under that top-level key.
template <class Tree, class Visit>
void for_each_optode(std::string_view key, Tree& node, Visit visit) {
  for (Tree& optode : key == "source" ? std::span(&node, 1) : std::span(node.children)) {
    if (optode.kind != Node::Kind::map) continue;
    visit(optode);
    if (Tree* mix = child_named(optode, "mix")) std::ranges::for_each(mix->children, visit);
  }
}

/// Other text there is a mistaken point, which the usual reader has the words for.
bool names_its_position(const Node& optode) {
  const Node* const position = child_named(optode, "position");
  return position && position->kind == Node::Kind::scalar && !position->text.empty() &&
         !leading_number(position->text);
}

bool has_named_position(const Fields& fields) {
  bool found = false;
  for (const std::string_view key : optode_keys) {
    if (const Node* node = fields.find_set(key))
      for_each_optode(key, *node,
                      [&](const Node& one) { found = found || names_its_position(one); });
  }
  return found;
}

void refuse_sweep_of(const Node* node) {
  if (!node || !is_swept(*node)) return;
  node->fail(
      node->label() +
      " cannot be swept, because a probe is placed once; probe.source and probe.detector can");
}

/// Whether `probe` brings its own optodes. If not, it stands beside those of the top level.
bool brings_optodes(const Node& node, const Fields& probe, const Fields& root) {
  const Node* const channels = probe.find("channels");
  bool has_file = channels && channels->kind != Node::Kind::list;
  for (const char* key : {"file", "optodes", "coordsystem"}) has_file = has_file || probe.find(key);
  const bool brings = has_file || probe.find("sources") || probe.find("detectors");
  for (const std::string_view key : {"unit", "fit", "mirror", "affine"}) {
    // A resolved text has `affine` as a record, beside how far the optodes moved.
    const bool is_record = key == "affine" && probe.find("source_moved");
    if (const Node* entry = probe.find(key); entry && !has_file && !is_record)
      entry->fail(entry->label() + " is for the positions in a probe's 'file'");
  }
  if (!brings && root.find_set("sources") && root.find_set("detectors")) return false;
  for (const std::string_view key : optode_keys) {
    const Node* const other = root.find_set(key);
    if (!other || !brings) continue;
    culprit(node, *other)
        .fail("'probe' is in place of " + in_quotes(key) +
              "; what its optodes share goes in its own 'source' and 'detector'");
  }
  return true;
}

std::shared_ptr<PlacedProbe> place_probe(const Fields& root, const Scenario& scenario,
                                         Context& context) {
  auto placed = std::make_shared<PlacedProbe>();
  const Node* landmarks = root.find_set("landmarks");
  std::optional<Fields> probe;
  if (const Node* node = root.find_set("probe")) {
    placed->short_form = as_probe_map(*node);
    placed->node = node->kind == Node::Kind::scalar ? &placed->short_form : node;
    probe.emplace(*placed->node, keys::probe());
    for (const Node& entry : placed->node->children) {
      if (&entry != probe->find("source") && &entry != probe->find("detector"))
        refuse_sweep_of(&entry);
    }
    if (const Node* own = probe->find_set("landmarks"); own && std::exchange(landmarks, own))
      own->fail("give 'landmarks' either in 'probe' or at the top level, not both");
    if (probe->find("max_move"))
      placed->max_move = probe->quantity("max_move", scenario.length_unit);
  }
  refuse_sweep_of(landmarks);
  Head& head = placed->head.emplace(
      landmarks, scenario, surface_of(root.require("geometry"), scenario.geometry, context),
      placed->max_move, context);
  if (probe && brings_optodes(*placed->node, *probe, root)) {
    placed->layout = read_layout(*placed->node, *probe, head, context);
    place_layout(*placed->node, *probe, head, context, *placed->layout);
    check_snapping(*placed->node, head, *placed->layout, context);
  }
  return placed;
}

/// Adds the keys that all optodes share. An optode's own value holds, unless a sweep sets the
/// other.
void share_keys(const Node* shared, Node& optode) {
  if (!shared || shared->kind == Node::Kind::null) return;
  for (const Node& entry : shared->entries()) {
    if (same_in_any_case(entry.key, "position"))
      entry.fail(
          "each optode has its own 'position'; give those in the probe's 'sources' and "
          "'detectors'");
    Node* const own = child_named(optode, entry.key);
    if (!own) optode.children.push_back(entry);
    if (own && is_swept(entry)) *own = entry;
  }
}

Node nodes_of(const std::vector<ProbeOptode>& optodes, const std::string& key, const Node* shared,
              const PlacedProbe& placed) {
  const Location& location = shared ? shared->location : placed.node->location;
  Node all = empty_node(Node::Kind::map, location, key);
  for (const ProbeOptode& optode : optodes) {
    Node& map = all.children.emplace_back(empty_node(Node::Kind::map, location, optode.name));
    map.children.push_back(point_node(location, "position", *optode.in_world));
    share_keys(shared, map);
    add_default(map, "snap", "true");
    if (key == "detectors" && !child_named(map, "size")) add_default(map, "radius", "2 mm");
    if (key == "sources" && !read_flag(*child_named(map, "snap")) &&
        !child_named(map, "direction")) {
      map.children.push_back(
          point_node(location, "direction", placed.head->nearest(*optode.in_world).direction));
    }
  }
  return all;
}

void write_out_position(Head& head, Node& optode) {
  if (!names_its_position(optode)) return;
  Node& position = *child_named(optode, "position");
  position = point_node(position.location, position.key, head.read_place(position));
  add_default(optode, "snap", "true");
}

void set_revision(Node& node, std::uint64_t revision) {
  node.revision = revision;
  for (Node& child : node.children) set_revision(child, revision);
}

/// `revision` tells these nodes from earlier ones that had their addresses.
std::shared_ptr<const OptodeNodes> write_out(const Fields& root, PlacedProbe& placed,
                                             std::uint64_t revision) {
  auto nodes = std::make_shared<OptodeNodes>();
  for (const std::string_view view : optode_keys) {
    const std::string key(view);
    const Node* const shared =
        placed.node ? child_named(*placed.node, key == "detectors" ? "detector" : "source")
                    : nullptr;
    if (placed.layout && key != "source") {
      nodes->by_key[key] =
          nodes_of(key == "sources" ? placed.layout->sources : placed.layout->detectors, key,
                   shared, placed);
    } else if (const Node* given = root.find_set(key)) {
      Node& copy = nodes->by_key[key] = *given;
      for (Node& optode : copy.children) share_keys(shared, optode);
      for_each_optode(key, copy, [&](Node& optode) { write_out_position(*placed.head, optode); });
    }
  }
  for (auto& [key, node] : nodes->by_key) set_revision(node, revision);
  return nodes;
}

/// How far snapping moved an optode. Those of a resolved text have been moved already, and its
/// `record` says how far.
template <class Optode>
double move_of(const std::string& name, const Optode& optode, const Node* record,
               const LengthUnit& unit) {
  for (const Node& entry : record ? std::span(record->entries()) : std::span<const Node>()) {
    if (entry.key == name) return read_quantity(entry, Dimension::length, unit, not_negative);
  }
  return length_of(optode.position - optode.snapped_from.value_or(optode.position));
}

void read_probe_record(const PlacedProbe& placed, const Scenario& scenario, Probe& probe) {
  const Fields fields(*placed.node, keys::probe());
  std::vector<ProbeOptode> sources, detectors;
  for (const auto& [name, source] : scenario.sources) {
    probe.source_moved.push_back(
        move_of(name, source, fields.find("source_moved"), scenario.length_unit));
    sources.push_back({name, std::nullopt});
  }
  for (const Detector& detector : scenario.detectors) {
    probe.detector_moved.push_back(
        move_of(detector.name, detector, fields.find("detector_moved"), scenario.length_unit));
    detectors.push_back({detector.name, std::nullopt});
  }
  if (detectors.empty()) placed.node->fail("a probe needs at least one detector");
  probe.channels = placed.layout ? placed.layout->channels
                                 : read_channels(fields.find("channels"), sources, detectors);
  if (placed.layout) {
    probe.affine = placed.layout->affine;
    probe.fit = placed.layout->fit;
  } else if (const Node* affine = fields.find("affine")) {
    probe.affine = read_affine(*affine);
  }
  probe.max_move = placed.max_move;
  if (const Node* shared = fields.find("source")) probe.swept_source = text_if_swept(*shared);
  if (const Node* shared = fields.find("detector")) probe.swept_detector = text_if_swept(*shared);
}

/// Where no point of a sweep would snap them otherwise, the resolved text has their final places.
void forget_snapping(Scenario& scenario) {
  for (NamedSource& named : scenario.sources) named.source.snapped_from.reset();
  for (Detector& detector : scenario.detectors) detector.snapped_from.reset();
  scenario.source = scenario.sources.front().source;
}

void add_adjoint_sources(const Node& node, const Surface* surface, Scenario& scenario) {
  if (scenario.detectors.empty()) node.fail("'adjoint' needs 'detectors'");
  if (scenario.sources.empty())
    scenario.sources.push_back({std::string(lone_source_name), scenario.source});
  for (const Detector& detector : scenario.detectors) {
    const std::string name = in_quotes(detector.name);
    if (std::ranges::count(scenario.sources, detector.name, &NamedSource::name) > 0)
      node.fail("with 'adjoint' each detector is a source too, so no source can be named " + name);
    const std::optional<Source> source = adjoint_source(scenario, surface, detector);
    if (!source)
      node.fail("the detector " + name +
                " does not reach the surface, so it cannot emit; give it 'snap: true'");
    scenario.sources.push_back({detector.name, *source});
  }
}

template <class Named>
std::string moves_text(const std::vector<Named>& optodes, const std::vector<double>& moves) {
  std::string text;
  for (std::size_t place = 0; place < moves.size(); ++place)
    text += entry_text(yaml_string(optodes[place].name), number_text(moves[place]));
  return text;
}

std::string probe_text(const Probe& probe, const Scenario& scenario) {
  MapWriter out(keys::probe(), probe, scenario);
  if (probe.channels != all_pairs(scenario))
    out.put("channels", pairs_text(probe.channels, scenario));
  out.put("source", probe.swept_source);
  out.put("detector", probe.swept_detector);
  out.put("affine", list_text(probe.affine.matrix()));
  if (probe.max_move) out.put("max_move", number_text(*probe.max_move));
  out.put("source_moved", moves_text(scenario.sources, probe.source_moved));
  out.put("detector_moved", moves_text(scenario.detectors, probe.detector_moved));
  return out.block();
}

}  // namespace

std::vector<double> probe_wavelengths(const Node& root, Context& context) {
  const Node* const node = child_named(root, "probe");
  if (!node || node->kind == Node::Kind::null) return {};
  const Node map = as_probe_map(*node);
  std::vector<double> distinct;
  const auto file = read_probe_files(Fields(map, keys::probe()), context);
  for (const double wavelength : file->wavelengths) {
    // Files of haemoglobin may have 0 or NaN.
    if (wavelength > 0 && std::ranges::count(distinct, wavelength) == 0)
      distinct.push_back(wavelength);
    if (distinct.size() > max_wavelengths) break;
  }
  return distinct;
}

Optodes::Optodes(const Node& root, const Fields& fields, const Scenario& scenario, Context& context)
    : fields_(fields) {
  if (!fields.find_set("probe") && !fields.find_set("landmarks") && !has_named_position(fields))
    return;
  // No sweep changes the root's own revision.
  placed_ = context.remembered(root, [&] { return place_probe(fields, scenario, context); });
  std::uint64_t revision = 0;
  for (const char* key : {"probe", "source", "sources", "detectors"}) {
    if (const Node* node = fields.find(key)) revision += node->revision;
  }
  Node changes;
  changes.revision = revision;
  nodes_ = context.remembered(
      root, [&] { return write_out(fields, *placed_, revision); }, &changes);
}

const Node* Optodes::find(std::string_view key) const {
  if (!nodes_) return fields_.find_set(key);
  const auto found = nodes_->by_key.find(key);
  return found == nodes_->by_key.end() ? nullptr : &found->second;
}

void Optodes::complete(Scenario& scenario, Context& context) const {
  if (!placed_ && !scenario.adjoint) return;
  const Node& geometry = fields_.require("geometry");
  Probe probe;
  if (placed_) probe.landmarks = placed_->head->landmarks();
  if (placed_ && placed_->node) read_probe_record(*placed_, scenario, probe);
  if (placed_ && placed_->layout && !is_swept(geometry) && !is_swept(*placed_->node))
    forget_snapping(scenario);
  if (scenario.sources.empty()) probe.sources.push_back(centre_of(scenario.source));
  for (const NamedSource& named : scenario.sources)
    probe.sources.push_back(centre_of(named.source));
  scenario.probe = std::make_shared<const Probe>(std::move(probe));
  if (scenario.adjoint) {
    const auto surface =
        context.is_outline() ? nullptr : surface_of(geometry, scenario.geometry, context);
    add_adjoint_sources(fields_.require("adjoint"), surface.get(), scenario);
  }
}

void put_sources_and_probe(MapWriter& out, const Scenario& scenario) {
  if (scenario.probe) out.put("landmarks", landmarks_text(scenario.probe->landmarks));
  if (has_channels(scenario)) out.put("probe", probe_text(*scenario.probe, scenario));
  if (!scenario.adjoint || scenario.sources.empty()) return put_sources(out, scenario);
  Scenario real = scenario;
  real.sources.resize(real_source_count(scenario));
  real.source = real.sources.front().source;
  if (real.sources.size() == 1 && real.sources.front().name == lone_source_name &&
      !has_channels(scenario))
    real.sources.clear();
  put_sources(out, real);
}

}  // namespace mcsim::scenario_io
