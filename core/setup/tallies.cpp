#include <algorithm>
#include <cmath>

#include "core/scenario/host_functions.hpp"
#include "core/setup/scales.hpp"
#include "core/setup/views.hpp"
#include "mcsim/rng/engine.hpp"

namespace mcsim {
namespace {

/// `zero` is the point of the tally's coordinates at the kernel's origin.
Layout layout_of(const Tally& tally, const Point& zero) {
  const auto even_and = [&](auto&& allowed) {
    return std::ranges::all_of(
        tally.axes, [&](const Axis& axis) { return axis.edges.empty() && allowed(axis); });
  };
  using enum AxisKind;
  if (even_and([&](const Axis& axis) {
        return (axis.kind == z && axis.from == zero[2]) || (axis.kind == r && axis.from == 0);
      })) {
    return Layout::even_zr;
  }
  if (even_and([](const Axis& axis) { return coordinate_of(axis.kind) || axis.kind == t; }))
    return Layout::even_xyzt;
  return Layout::general;
}

/// Axes along x, y and z are simply shifted to the kernel's origin, unless they are turned.
std::optional<TallyFrame> tally_frame(const Tally& tally, const Frame& frame) {
  const bool has_radius = std::ranges::count(tally.axes, AxisKind::r, &Axis::kind) > 0;
  const bool is_spatial = has_radius || std::ranges::any_of(tally.axes, [](const Axis& axis) {
                            return coordinate_of(axis.kind).has_value();
                          });
  const Point from_axis = has_radius ? Point{frame.origin[0], frame.origin[1], 0} : Point{};
  if (!is_spatial || tally.on_grid || (frame.axes == world_axes && from_axis == Point{}))
    return std::nullopt;
  return TallyFrame{narrow(from_axis), narrow(frame.axes[0]), narrow(frame.axes[1]),
                    narrow(frame.axes[2])};
}

/// Vacuum is in no bin of materials, and only rays that miss the geometry are ever scored in it.
std::vector<std::uint32_t> material_bins(const Media& media, const Axis& axis,
                                         std::uint32_t stride) {
  std::vector<std::uint32_t> bins;
  bins.reserve(media.size());
  for (const HostMedium& medium : media)
    bins.push_back(medium.material < axis.count ? medium.material * stride : no_bin);
  return bins;
}

template <class Entry>
TallyList<Entry> make_list(const std::vector<Entry>& entries, TableStore& store) {
  return {entries.empty() ? Entry{} : entries.front(), store.keep(entries),
          static_cast<std::uint32_t>(entries.size())};
}

}  // namespace

BinAxis make_axis(const Axis& axis, double zero, std::uint32_t stride, TableStore& store) {
  const auto coordinate = [&](std::uint64_t edge) {
    const double value = axis.edge(edge);
    return narrow(axis.kind == AxisKind::angle ? versine_of_degrees(value) : value - zero);
  };
  std::vector<float> edges;
  if (!axis.edges.empty() || axis.kind == AxisKind::angle) {
    for (std::uint64_t i = 0; i < axis.count; ++i) edges.push_back(coordinate(i));
  }
  const auto [scale, offset] =
      cell_scale(axis.from - zero, (axis.to - axis.from) / static_cast<double>(axis.count));
  return {coordinate(0),
          coordinate(axis.count),
          scale,
          offset,
          static_cast<std::uint32_t>(axis.count - 1),
          stride,
          store.keep(edges)};
}

Binning make_binning(const Scenario& scenario, const Frame& frame, const Tally& tally,
                     std::uint64_t first_bin, const Media& media, TableStore& store) {
  constexpr float unbounded = std::numeric_limits<float>::infinity();
  constexpr BinAxis absent{-unbounded, unbounded, 0, 0, 0, 0, nullptr};
  const Point zero = tally.on_grid ? origin_in(scenario.geometry, frame) : frame.origin;
  const std::optional<TallyFrame> own_frame = tally_frame(tally, frame);
  Binning binning{static_cast<std::uint32_t>(first_bin),
                  own_frame ? Layout::general : layout_of(tally, zero),
                  absent,
                  absent,
                  absent,
                  absent,
                  absent,
                  absent,
                  absent,
                  nullptr,
                  own_frame ? store.keep(std::vector{*own_frame}) : nullptr,
                  tally.counts == Counted::particles};
  std::uint32_t stride = 1;
  for (auto axis = tally.axes.rbegin(); axis != tally.axes.rend(); ++axis) {
    switch (axis->kind) {
      case AxisKind::x: binning.x = make_axis(*axis, zero[0], stride, store); break;
      case AxisKind::y: binning.y = make_axis(*axis, zero[1], stride, store); break;
      case AxisKind::z: binning.z = make_axis(*axis, zero[2], stride, store); break;
      case AxisKind::r: binning.r = make_axis(*axis, 0, stride, store); break;
      case AxisKind::t: binning.t = make_axis(*axis, frame.epoch, stride, store); break;
      case AxisKind::angle: binning.angle = make_axis(*axis, 0, stride, store); break;
      case AxisKind::energy:
      case AxisKind::group: binning.energy = make_axis(*axis, 0, stride, store); break;
      case AxisKind::material:
        binning.material_bins = store.keep(material_bins(media, *axis, stride));
        break;
    }
    stride *= static_cast<std::uint32_t>(axis->count);
  }
  return binning;
}

CellScale cell_scale(double from, double width) {
  const double offset = -from / width;
  return {narrow((1 + 0x1p-22) / width), narrow(offset + std::abs(offset) * 0x1p-21)};
}

Tallies make_tallies(const Scenario& scenario, const Frame& frame, const Outputs& outputs,
                     const Media& media, TableStore& store) {
  std::vector<TrackTally> fluence;
  std::vector<Binning> absorption;
  std::vector<Binning> reflectance;
  std::vector<Binning> transmittance;
  std::vector<Binning> dose;
  for (std::size_t i = 0; i < scenario.tallies.size(); ++i) {
    const Tally& tally = scenario.tallies[i];
    const Binning binning =
        make_binning(scenario, frame, tally, outputs.tallies[i].first_bin, media, store);
    switch (tally.score) {
      case Score::fluence: {
        const auto [bin_width, least_spacing, quantum, ignores_unused] =
            track_scales(scenario, tally);
        fluence.push_back({binning, narrow(1 / quantum), narrow(bin_width), narrow(least_spacing),
                           narrow(1 / least_spacing)});
        break;
      }
      case Score::dose:
        (outputs.tallies[i].needs_masses ? absorption : dose).push_back(binning);
        break;
      case Score::jacobian: break;  // Among the detectors.
      case Score::absorption: absorption.push_back(binning); break;
      case Score::reflectance: reflectance.push_back(binning); break;
      case Score::transmittance: transmittance.push_back(binning); break;
    }
  }
  const std::uint64_t key = rng::hash_seed(rng::hash_seed(scenario.seed));
  return {make_list(fluence, store),
          make_list(absorption, store),
          {store.keep(reflectance), static_cast<std::uint32_t>(reflectance.size())},
          {store.keep(transmittance), static_cast<std::uint32_t>(transmittance.size())},
          {store.keep(dose), static_cast<std::uint32_t>(dose.size())},
          make_detectors(scenario, frame, outputs, media, store),
          {rng::low_word(key), rng::high_word(key)}};
}

}  // namespace mcsim
