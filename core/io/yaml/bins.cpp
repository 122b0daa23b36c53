// The bins of a tally: its axes, and the frequencies, delays and gates that modulate it.
#include <algorithm>
#include <cmath>

#include "core/io/yaml/nuclides.hpp"
#include "core/io/yaml/sweep.hpp"
#include "core/io/yaml/tallies.hpp"
#include "core/scenario/host_functions.hpp"
#include "core/setup/frame.hpp"

namespace mcsim::scenario_io {
namespace {

using keys::suits;

/// Whether the axis has a bin for each material or group, and so is written as `all`.
bool is_listed(AxisKind kind) {
  return keys::bins()[word_for(kind)].type.kind == keys::Type::Kind::word;
}

/// Fails unless floats between `low` and `high` lie closer together than a bin is wide. `frame` is
/// costly, so it is found only when it is needed, and is kept for the next bin.
void check_bin_width(const Node& node, AxisKind kind, const Scenario& scenario,
                     std::optional<Frame>& frame, double width, double low, double high) {
  const auto is_distinct = [&](double zero) {
    const auto farthest = static_cast<float>(std::max(high - zero, zero - low));
    return width >= std::max<double>(farthest - std::nextafter(farthest, 0.0F), smallest_size);
  };
  if (is_distinct(0)) return;
  // Bins that are far from 0 may still be near the origin of the run's own frame.
  if (!frame) frame = frame_of(scenario);
  const std::optional<int> coordinate = coordinate_of(kind);
  if (is_distinct(coordinate ? frame->origin[*coordinate]
                             : (kind == AxisKind::t ? frame->epoch : 0)))
    return;
  node.fail("bins between " + number_text(low) + " and " + number_text(high) +
            " are too narrow to tell apart in single precision; use wider ones");
}

void complete_listed_edges(const Node& node, const Scenario& scenario, Axis& axis) {
  const std::vector<double>& edges = axis.edges;
  std::optional<Frame> frame;
  for (std::size_t index = 1; index < edges.size(); ++index) {
    const double low = edges[index - 1];
    const double high = edges[index];
    const Node& item = culprit(node.children[index - 1], node.children[index]);
    if (high <= low) {
      item.fail("'edges' must rise, but " + number_text(high) + " follows " + number_text(low));
    }
    check_bin_width(item, axis.kind, scenario, frame, high - low, low, high);
  }
  axis.count = edges.size() - 1;
  axis.from = edges.front();
  axis.to = edges.back();
}

void check_even_bins(const Fields& fields, const Scenario& scenario, const Axis& axis) {
  std::optional<Frame> frame;
  const Node& from = fields.require("from");
  const Node& to = fields.require("to");
  const Node& count = fields.require("count");
  if (axis.to <= axis.from) {
    culprit(from, to).fail("'to' (" + number_text(axis.to) + ") must be greater than 'from' (" +
                           number_text(axis.from) + ")");
  }
  check_bin_width(culprit(culprit(from, to), count), axis.kind, scenario, frame,
                  (axis.to - axis.from) / static_cast<double>(axis.count), axis.from, axis.to);
}

/// Gives an axis of even bins the edges that have equal ratios.
void make_logarithmic(const Fields& fields, Axis& axis) {
  if (!(axis.from >= smallest_size && axis.to > axis.from))
    fields.require("from").fail("bins on a log scale need a 'from' above 0, and a 'to' above that");
  const double step = portable_log(axis.to / axis.from) / static_cast<double>(axis.count);
  if (step < 1e-6)
    fields.require("count").fail("these bins are too narrow to tell apart in single precision");
  axis.edges = {axis.from};
  // Rounding makes edges such as whole decades exact.
  for (std::uint64_t edge = 1; edge < axis.count; ++edge)
    axis.edges.push_back(
        round_to_digits(axis.from * portable_exp(step * static_cast<double>(edge)), 10));
  axis.edges.push_back(axis.to);
}

Axis listed_axis(const Node& node, AxisKind kind, const Scenario& scenario) {
  const Geometry& geometry = scenario.geometry;
  if (kind == AxisKind::group)
    return {kind, group_count(scenario), 0, static_cast<double>(group_count(scenario)), {}};
  if (kind == AxisKind::material) return {kind, scenario.materials.size(), 0, 0, {}};
  if (kind == AxisKind::band) return {kind, 2, 0, 0, {}};
  if (kind == AxisKind::emission_wavelength) {
    if (!scenario.emission_wavelengths)
      node.fail("this axis needs the scenario's 'emission_wavelengths', as {from, to, count}");
    Axis axis = *scenario.emission_wavelengths;
    axis.kind = kind;
    return axis;
  }
  if (kind == AxisKind::region) {
    if (geometry.regions.names.empty())
      node.fail("the geometry has no regions; give solids a 'name', or set geometry.regions");
    return {kind, geometry.regions.names.size(), 0, 0, {}};
  }
  const auto* mesh = std::get_if<TetrahedralMesh>(&geometry.shape);
  if (!mesh) node.fail("only a geometry of tetrahedra has bins of elements");
  return {kind, mesh->count, 0, 0, {}};
}

/// Adds the grid's own bins, slowest first. Unless it is oblique, they are bins like any others.
void add_voxel_axes(const Node& node, const Geometry& geometry, Tally& tally) {
  const auto* grid = std::get_if<VoxelGrid>(&geometry.shape);
  if (!grid) node.fail("only a geometry of voxels has 'voxels' bins; give x, y and z bins");
  constexpr std::array kinds{AxisKind::x, AxisKind::y, AxisKind::z};
  for (int axis = suits(AxisKind::z, tally.score) ? 2 : 1; axis >= 0; --axis) {
    tally.axes.push_back(
        {kinds[axis], grid->shape[axis], grid->origin[axis], grid->bounds().max[axis], {}});
  }
  tally.on_grid = grid->is_oblique();
}

void check_axis_suits_score(const Node& node, AxisKind kind, Score score) {
  if (suits(kind, score)) return;
  const std::string bins = in_quotes(word_for(kind)) + " bins";
  if (info_of(score).is_apart)
    node.fail(std::string(word_for(score)) + " has no " + bins +
              (score == Score::image
                   ? "; its camera or panel gives its pixels. It can have bins of energy and "
                     "scatter for X-rays, and of time and band for light"
                   : ", only those of energy"));
  if (info_of(score).is_at_any_face)
    node.fail("escape has no " + bins +
              ", since its faces can have any slope; use reflectance or transmittance");
  if (info_of(score).event == EventKind::exit)
    node.fail(std::string(word_for(score)) + " is scored on a surface, so it has no " + bins);
  std::string others;
  for (std::size_t row = 0; row < words(Score{}).size(); ++row) {
    if (suits(kind, static_cast<Score>(row)))
      others += (others.empty() ? "" : " and ") + std::string(words(Score{})[row]);
  }
  node.fail("only " + others + " have " + bins);
}

void check_delays(const Node& node, const Scenario& scenario) {
  if (scenario.wavelength == 0) node.fail("'delay' needs a wavelength, as in 'wavelengths: [785]'");
  const auto* grid = std::get_if<VoxelGrid>(&scenario.geometry.shape);
  if (grid && !grid->maps.n.origin.empty()) node.fail("'delay' cannot go with a map of 'n'");
  if (is_fluorescent(scenario))
    node.fail("'delay' cannot go with a 'fluorophore', whose light is not coherent");
}

/// Reads the axes that multiply a weight, and a Jacobian's gates.
void read_modulations(const Fields& fields, const Scenario& scenario, Tally& tally) {
  const bool is_jacobian = tally.score == Score::jacobian;
  const auto read = [&](const char* key, bool suits_jacobian) {
    const Node* const node = fields.find(key);
    if (!node) return std::vector<double>{};
    require_particle(Particle::optical, scenario.particle, *node, "the axis " + in_quotes(key));
    if (is_jacobian && !suits_jacobian) node->fail("a jacobian has no " + in_quotes(key) + " bins");
    return read_series(*node, fields.type_of(key), scenario.length_unit);
  };
  tally.frequencies = read("frequency", true);
  tally.delays = read("delay", false);
  tally.wavenumbers = read("fx", false);
  if (!tally.wavenumbers.empty() && tally.camera)
    fields.require("fx").fail("an image has no 'fx' bins; give the source 'stripes'");
  if (!tally.delays.empty()) check_delays(fields.require("delay"), scenario);
  if (const Node* arrival = fields.find("arrival")) {
    if (!is_jacobian) arrival->fail("only a jacobian has 'arrival' bins; give other scores 't'");
    tally.arrival = read_axis(*arrival, AxisKind::t, scenario);
  }
}

/// Reads `bins: voxels` or `bins: elements`.
void read_bins_by_name(const Node& node, const Scenario& scenario, Tally& tally) {
  if (same_in_any_case(node.text, "elements")) {
    tally.axes.push_back(listed_axis(node, AxisKind::element, scenario));
  } else if (same_in_any_case(node.text, "voxels")) {
    add_voxel_axes(node, scenario.geometry, tally);
  } else {
    node.fail_expecting("a map of axes, or 'voxels' or 'elements'");
  }
}

void read_map_of_bins(const Node& node, const Scenario& scenario, Tally& tally) {
  const auto names = words(AxisKind{});
  const Fields fields(node, keys::bins());
  fields.read_plain(tally, scenario);
  for (std::size_t index = 0; index < names.size(); ++index) {
    const Node* axis = fields.find(names[index]);
    if (!axis) continue;
    const auto kind = static_cast<AxisKind>(index);
    check_axis_suits_score(*axis, kind, tally.score);
    if (tally.panel && kind == AxisKind::t) axis->fail("the image of a panel has no 't' bins");
    tally.axes.push_back(read_axis(*axis, kind, scenario));
  }
  if (const Node* voxels = fields.find("voxels")) {
    read_choice(*voxels, fields.type_of("voxels").words);
    add_voxel_axes(*voxels, scenario.geometry, tally);
  }
  if (const Node* elements = fields.find("elements"))
    tally.axes.push_back(read_axis(*elements, AxisKind::element, scenario));
  read_modulations(fields, scenario, tally);
  if (const Node* scatter = fields.find("scatter")) {
    if (!tally.panel) scatter->fail("only the image of a panel has 'scatter' bins");
    read_choice(*scatter, fields.type_of("scatter").words);
    tally.by_scatter = true;
  }
  if (tally.axes.size() > max_filters)
    node.fail("a tally has at most " + std::to_string(max_filters) + " axes");
  std::ranges::sort(tally.axes, {}, [](const Axis& axis) { return info_of(axis.kind).rank; });
}

}  // namespace

Axis read_axis(const Node& node, AxisKind kind, const Scenario& scenario) {
  const keys::Key& row = keys::bins()[word_for(kind)];
  const std::string what = "the axis " + in_quotes(row.name);
  require_particles(row.particles, scenario.particle, node, what);
  if (kind == AxisKind::t) refuse_with_groups(node, node.label(), "speeds", scenario);
  if (kind == AxisKind::energy) refuse_with_groups(node, what, "energies", scenario);
  if (kind == AxisKind::group) refuse_without_groups(node, "use 'energy'", scenario);
  if (is_listed(kind)) {
    read_choice(node, row.type.words);
    return listed_axis(node, kind, scenario);
  }
  if (node.kind != Node::Kind::map) node.fail_expecting("{from, to, count} or {edges: [...]}");
  const Fields fields(node, keys::axis(kind));
  Axis axis;
  axis.kind = kind;
  fields.read_plain(axis, scenario);
  if (const Node* edges = fields.find("edges")) {
    complete_listed_edges(*edges, scenario, axis);
  } else if (fields.whole("scale") == 1) {
    make_logarithmic(fields, axis);
  } else {
    check_even_bins(fields, scenario, axis);
  }
  if (kind == AxisKind::azimuth && axis.to - axis.from > 360)
    node.fail("bins of azimuth span at most 360 degrees");
  return axis;
}

void read_bins(const Node& node, const Scenario& scenario, Tally& tally) {
  (node.kind == Node::Kind::scalar ? read_bins_by_name : read_map_of_bins)(node, scenario, tally);
  for (const Axis& axis : tally.axes) check_axis_suits_score(node, axis.kind, tally.score);
}

std::string axis_text(const Axis& axis, const Scenario& scenario) {
  if (is_listed(axis.kind)) return "all";
  const keys::Section& rows = keys::axis(axis.kind);
  MapWriter out(rows, axis, scenario);
  if (!axis.edges.empty()) {
    for (const std::string_view key : rows["edges"].excluded) out.omit(key);
  }
  return out.flow();
}

std::string bins_text(const Tally& tally, const Scenario& scenario) {
  MapWriter out(keys::bins(), tally, scenario);
  if (tally.on_grid) out.put("voxels", "all");
  out.put("nuclide", nuclide_bins_text(tally));
  if (tally.by_scatter) out.put("scatter", "all");
  if (tally.by_stokes) out.put("stokes", "all");
  if (tally.by_stokes_in) out.put("stokes_in", "all");
  for (const Axis& axis : tally.axes) {
    if (!tally.on_grid || !coordinate_of(axis.kind))
      out.put(word_for(axis.kind), axis_text(axis, scenario));
  }
  if (!tally.frequencies.empty()) out.put("frequency", list_text(tally.frequencies));
  if (!tally.delays.empty()) out.put("delay", list_text(tally.delays));
  if (!tally.wavenumbers.empty()) out.put("fx", list_text(tally.wavenumbers));
  if (tally.arrival) out.put("arrival", axis_text(*tally.arrival, scenario));
  return out.block();
}

}  // namespace mcsim::scenario_io
