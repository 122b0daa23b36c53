#include "core/io/yaml/tallies.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "core/io/yaml/maps.hpp"
#include "core/io/yaml/numbers.hpp"
#include "core/io/yaml/pairs.hpp"
#include "core/io/yaml/particle.hpp"
#include "core/setup/footprint.hpp"
#include "core/setup/frame.hpp"

namespace mcsim::scenario_io {
namespace {

Dimension dimension_of(AxisKind kind) {
  switch (info_of(kind).quantity) {
    case AxisInfo::Quantity::length: return Dimension::length;
    case AxisInfo::Quantity::time: return Dimension::time;
    case AxisInfo::Quantity::angle: return Dimension::angle;
    case AxisInfo::Quantity::energy: return Dimension::photon_energy;
    default: return Dimension::none;
  }
}

Range range_of(AxisKind kind) {
  const AxisInfo& axis = info_of(kind);
  if (axis.greatest > 0) return {0, axis.greatest};
  return axis.may_be_negative ? Range{} : not_negative;
}

/// Fails at `node`, which asks for `what`, unless the particle is among `owners`.
void require_among(std::uint32_t owners, Particle particle, const Node& node,
                   const std::string& what) {
  if ((owners & particles::only(particle)) == 0)
    require_particle(static_cast<Particle>(std::countr_zero(owners)), particle, node, what);
}

/// Fails unless floats between `low` and `high` lie closer together than a bin is wide.
void check_bin_width(const Node& node, AxisKind kind, const Scenario& scenario,
                     std::optional<Frame>& frame, double width, double low, double high) {
  const auto is_distinct = [&](double zero) {
    const auto farthest = static_cast<float>(std::max(high - zero, zero - low));
    return width >= std::max<double>(farthest - std::nextafter(farthest, 0.0F), smallest_size);
  };
  if (is_distinct(0)) return;
  // Far from 0, they may still be near the origin that the run works about.
  if (!frame) frame = frame_of(scenario);
  const std::optional<int> coordinate = coordinate_of(kind);
  if (is_distinct(coordinate ? frame->origin[*coordinate]
                             : (kind == AxisKind::t ? frame->epoch : 0)))
    return;
  node.fail("bins between " + number_text(low) + " and " + number_text(high) +
            " are too narrow to tell apart in single precision; use wider ones");
}

Axis read_listed_edges(const Node& node, AxisKind kind, const Scenario& scenario) {
  const LengthUnit& unit = scenario.length_unit;
  std::optional<Frame> frame;
  std::vector<double> edges = read_quantities(node, dimension_of(kind), unit, range_of(kind));
  if (edges.size() < 2 || edges.size() > max_axis_bins + 1) {
    node.fail_expecting("a list of 2 to " + std::to_string(max_axis_bins + 1) + " numbers");
  }
  for (std::size_t index = 1; index < edges.size(); ++index) {
    const double low = edges[index - 1];
    const double high = edges[index];
    const Node& item = culprit(node.children[index - 1], node.children[index]);
    if (high <= low) {
      item.fail("'edges' must rise, but " + number_text(high) + " follows " + number_text(low));
    }
    check_bin_width(item, kind, scenario, frame, high - low, low, high);
  }
  return {kind, edges.size() - 1, edges.front(), edges.back(), std::move(edges)};
}

Axis read_even_bins(const Fields& fields, AxisKind kind, const Scenario& scenario) {
  const LengthUnit& unit = scenario.length_unit;
  std::optional<Frame> frame;
  const Node& from = fields.require("from");
  const Node& to = fields.require("to");
  const Node& count = fields.require("count");
  Axis axis;
  axis.kind = kind;
  axis.from = read_quantity(from, dimension_of(kind), unit, range_of(kind));
  axis.to = read_quantity(to, dimension_of(kind), unit, range_of(kind));
  axis.count = read_count(count, 1, max_axis_bins);
  if (axis.to <= axis.from) {
    culprit(from, to).fail("'to' (" + number_text(axis.to) + ") must be greater than 'from' (" +
                           number_text(axis.from) + ")");
  }
  check_bin_width(culprit(culprit(from, to), count), kind, scenario, frame,
                  (axis.to - axis.from) / static_cast<double>(axis.count), axis.from, axis.to);
  return axis;
}

Axis read_axis(const Node& node, AxisKind kind, const Scenario& scenario) {
  const AxisInfo& info = info_of(kind);
  if (info.quantity == AxisInfo::Quantity::time) refuse_time_of_neutrons(&node, scenario.particle);
  require_among(info.particles, scenario.particle, node, "the axis " + in_quotes(info.name));
  const bool is_by_group = info.quantity == AxisInfo::Quantity::group;
  if (is_by_group || info.quantity == AxisInfo::Quantity::material) {
    read_choice(node, std::to_array<std::string_view>({"all"}));
    const std::size_t count = is_by_group ? group_count(scenario) : scenario.materials.size();
    return {kind, count, 0, is_by_group ? static_cast<double>(count) : 0, {}};
  }
  if (node.kind != Node::Kind::map) node.fail_expecting("{from, to, count} or {edges: [...]}");
  const Fields fields(node, {"from", "to", "count", "edges"});
  const Node* edges = fields.find("edges");
  if (!edges) return read_even_bins(fields, kind, scenario);
  for (const std::string_view key : {"from", "to", "count"}) fields.refuse_both("edges", key);
  return read_listed_edges(*edges, kind, scenario);
}

bool suits(AxisKind kind, Score score) {
  return (info_of(kind).events & events::only(info_of(score).event)) != 0;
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
  if (info_of(score).event == EventKind::exit)
    node.fail(std::string(word_for(score)) + " is scored on a surface, so it has no " + bins);
  std::string others;
  for (std::size_t row = 0; row < words(Score{}).size(); ++row) {
    if (suits(kind, static_cast<Score>(row)))
      others += (others.empty() ? "" : " and ") + std::string(words(Score{})[row]);
  }
  node.fail("only " + others + " have " + bins);
}

void read_bins(const Node& node, const Scenario& scenario, Tally& tally) {
  if (node.kind == Node::Kind::scalar) {
    if (!same_in_any_case(node.text, "voxels")) node.fail_expecting("a map of axes, or 'voxels'");
    return add_voxel_axes(node, scenario.geometry, tally);
  }
  const auto keys = words(AxisKind{});
  std::vector<std::string_view> valid(keys.begin(), keys.end());
  valid.emplace_back("voxels");
  const Fields fields(node, valid);
  for (const std::string_view key : {"x", "y", "z", "r"}) fields.refuse_both("voxels", key);
  fields.refuse_both("r", "x");
  fields.refuse_both("r", "y");
  for (std::size_t index = 0; index < keys.size(); ++index) {
    const Node* axis = fields.find(keys[index]);
    if (!axis) continue;
    const auto kind = static_cast<AxisKind>(index);
    check_axis_suits_score(*axis, kind, tally.score);
    tally.axes.push_back(read_axis(*axis, kind, scenario));
  }
  if (const Node* voxels = fields.find("voxels")) {
    read_choice(*voxels, std::to_array<std::string_view>({"all"}));
    add_voxel_axes(*voxels, scenario.geometry, tally);
  }
  if (tally.axes.size() > max_filters)
    node.fail("a tally has at most " + std::to_string(max_filters) + " axes");
  std::ranges::sort(tally.axes, {}, [](const Axis& axis) { return info_of(axis.kind).rank; });
}

Score read_score(const Node& node, Particle particle) {
  const auto score = read_enum<Score>(node);
  require_among(info_of(score).particles, particle, node,
                "the score " + in_quotes(word_for(score)));
  return score;
}

Counted read_counts(const Node* node, Score score, Particle particle) {
  if (!node)
    return particle == Particle::xray && info_of(score).counting == Counting::particles_by_default
               ? Counted::particles
               : Counted::energy;
  require_particle(Particle::xray, particle, *node, node->label());
  const auto counts = read_enum<Counted>(*node);
  if (counts == Counted::particles && !can_count_particles(score))
    node->fail(std::string(word_for(score)) +
               " counts the energy that is deposited, not particles");
  return counts;
}

Tally read_tally(const Node& node, const Scenario& scenario) {
  if (node.key == "detectors" || node.key.starts_with("detector_")) {
    node.fail("the tally name " + node.label() +
              " is reserved, like 'detectors' and all that start with 'detector_'");
  }
  const Fields fields(node, {"score", "bins", "pairs", "counts"});
  Tally tally;
  tally.name = node.key;
  tally.score = read_score(fields.require("score"), scenario.particle);
  tally.counts = read_counts(fields.find("counts"), tally.score, scenario.particle);
  if (const Node* bins = fields.find("bins")) read_bins(*bins, scenario, tally);
  const Node* pairs = fields.find("pairs");
  if (info_of(tally.score).is_replayed) {
    if (scenario.detectors.empty()) fields.require("score").fail("a jacobian needs 'detectors'");
    tally.pairs = pairs ? read_pairs(*pairs, scenario) : all_pairs(scenario);
  } else if (pairs) {
    pairs->fail("only a jacobian has 'pairs'");
  }
  return tally;
}

/// `added` is what the scenario has last been given.
void check_bin_limit(const Node& added, const Scenario& scenario) {
  const auto [bins, bytes] = largest_load(scenario);
  if (bins <= static_cast<double>(max_bins)) return;
  added.fail("with " + added.label() + " the tallies have " + number_text(bins) +
             " bins, which would need " + format_bytes(bytes) + " of memory; the limit is " +
             std::to_string(max_bins) + " bins");
}

}  // namespace

bool can_count_particles(Score score) { return info_of(score).counting != Counting::energy_only; }

void read_tallies(const Node& node, Scenario& scenario) {
  for (const Node* entry : named_entries(node, max_tallies)) {
    scenario.tallies.push_back(read_tally(*entry, scenario));
    check_bin_limit(*entry, scenario);
  }
}

void read_detector_times(const Node& node, Scenario& scenario) {
  const Axis axis = read_axis(node, AxisKind::t, scenario);
  if (scenario.detectors.empty()) return;  // So that --set can drop the detectors alone.
  scenario.detector_times = axis;
  check_bin_limit(node, scenario);
}

}  // namespace mcsim::scenario_io
