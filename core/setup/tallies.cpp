// From a scenario's tallies to the forms and filters that kernels read.
#include <algorithm>
#include <cmath>
#include <utility>

#include "core/scenario/host_functions.hpp"
#include "core/scenario/steering.hpp"
#include "core/setup/quanta.hpp"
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

/// The axes of the tally's filters, in the order that its layout has them.
std::vector<AxisKind> filter_order(const Tally& tally, Layout layout) {
  using enum AxisKind;
  if (layout == Layout::even_zr) return {z, r};
  std::vector<AxisKind> order(tally.axes.size());
  std::ranges::transform(tally.axes, order.begin(), &Axis::kind);
  if (layout == Layout::general) return order;
  return std::ranges::count(order, t) > 0 ? std::vector{x, y, z, t} : std::vector{x, y, z};
}

/// Axes along x, y and z are simply shifted to the kernel's origin, unless they are turned.
std::optional<TallyFrame> tally_frame(const Tally& tally, const Frame& frame) {
  const auto is_length = [](const Axis& axis) {
    return info_of(axis.kind).quantity == AxisInfo::Quantity::length;
  };
  const bool has_radius = std::ranges::count(tally.axes, AxisKind::r, &Axis::kind) > 0;
  const Point from_axis = has_radius ? Point{frame.origin[0], frame.origin[1], 0} : Point{};
  if (std::ranges::none_of(tally.axes, is_length) || tally.on_grid ||
      (frame.axes == world_axes && from_axis == Point{}))
    return std::nullopt;
  return TallyFrame{narrow(from_axis), narrow(frame.axes[0]), narrow(frame.axes[1]),
                    narrow(frame.axes[2])};
}

bool is_of_media(const Axis& axis) {
  return axis.kind == AxisKind::material || axis.kind == AxisKind::region;
}

/// Vacuum is in no bin of materials, and only rays that miss the geometry are ever scored in it.
Filter medium_filter(const Media& media, const Axis& axis, std::uint32_t stride,
                     TableStore& store) {
  std::vector<std::uint32_t> bins;
  bins.reserve(media.size());
  for (const HostMedium& medium : media) {
    const std::uint32_t bin = axis.kind == AxisKind::material ? medium.material : medium.region - 1;
    bins.push_back(bin < axis.count ? bin * stride : no_bin);
  }
  return {0, 0, 0, 0, 0, stride, store.keep(bins)};
}

/// Kernels know light's band by its number plus a half.
Axis in_bands(const Axis& axis, const Scenario& scenario) {
  const double end = 1 + emitted_bands(scenario);
  return axis.kind == AxisKind::band ? Axis{axis.kind, 2, 0, end, {0, 1, end}}
                                     : Axis{axis.kind, axis.count, 1, end, {}};
}

/// An edge of an axis, as kernels have that coordinate.
double in_kernel(const Axis& axis, double edge, double zero) {
  if (axis.kind == AxisKind::angle) return versine_of_degrees(edge);
  if (axis.kind != AxisKind::azimuth) return edge - zero;
  const double quarters = std::floor(edge / 90), rest = edge - 90 * quarters;
  const double sine = rest == 0 ? 0 : cosine_of_degrees(90 - rest);
  return quarters + sine / (sine + cosine_of_degrees(rest));
}

/// Gives the view its layout, its frame and its filters.
void set_filters(TallyView& view, const Scenario& scenario, const Frame& frame, const Tally& tally,
                 const Media& media, TableStore& store) {
  const Point zero = tally.on_grid ? origin_in(scenario.geometry, frame) : frame.origin;
  const std::optional<TallyFrame> own_frame = tally_frame(tally, frame);
  if (own_frame) view.frame = store.keep(std::vector{*own_frame});
  TallyForm& form = view.form;
  form.is_framed = own_frame.has_value();
  form.layout = own_frame ? Layout::general : layout_of(tally, zero);
  const std::vector<AxisKind> order = filter_order(tally, form.layout);
  form.filter_count = static_cast<std::uint32_t>(order.size());
  constexpr float unbounded = std::numeric_limits<float>::infinity();
  std::ranges::fill(view.filters, Filter{-unbounded, unbounded, 0, 0, 0, 0, nullptr});

  auto stride = static_cast<std::uint32_t>(tally.camera ? tally.camera->pixel_count() : 1);
  auto modulations = static_cast<std::uint32_t>(tally.modulations());
  for (auto axis = tally.axes.rbegin(); axis != tally.axes.rend(); ++axis) {
    const AxisInfo& info = info_of(axis->kind);
    if (leads(axis->kind)) stride *= std::exchange(modulations, 1);
    const auto number = std::ranges::find(order, axis->kind) - order.begin();
    double at_zero = info.quantity == AxisInfo::Quantity::time ? frame.epoch : 0;
    if (info.coordinate >= 0) at_zero = zero[info.coordinate];
    Filter& filter = view.filters[number];
    if (is_of_media(*axis)) {
      filter = medium_filter(media, *axis, stride, store);
    } else if (axis->kind == AxisKind::element) {
      filter.stride = stride;
    } else {
      filter =
          make_filter(info.quantity == AxisInfo::Quantity::band ? in_bands(*axis, scenario) : *axis,
                      at_zero, stride, store);
      if (filter.table != nullptr) form.uneven |= 1U << number;
    }
    if (form.layout == Layout::general)
      form.axes |= static_cast<std::uint64_t>(axis->kind) << (8 * number);
    stride *= static_cast<std::uint32_t>(axis->count);
  }
}

/// A flight by Woodcock's method may cross several small regions, and needs points in each.
void resolve_media(FlightSampling& sampling, const Scenario& scenario) {
  const double width =
      std::max(shortest_free_path(scenario) / 4, extent_of(scenario.geometry).finest);
  sampling.bin_width = std::min(sampling.bin_width, narrow(width));
  sampling.inverse_bin_width = 1 / sampling.bin_width;
}

/// Whether its bins of x, y and z take in the whole of a grid of voxels.
bool encloses_grid(const Scenario& scenario, const Tally& tally) {
  const auto* grid = std::get_if<VoxelGrid>(&scenario.geometry.shape);
  return grid != nullptr && (tally.on_grid || !grid->is_oblique()) &&
         std::ranges::all_of(tally.axes, [&](const Axis& axis) {
           const int number = info_of(axis.kind).coordinate;
           return number < 0 || (axis.from <= grid->bounds().min[number] &&
                                 axis.to >= grid->bounds().max[number]);
         });
}

/// Whether light diffuses through the layers, and so comes back to a bin many times. Light that
/// crosses a bin once is far better scored by its path than by the chance of a collision there.
bool is_diffusive(const Scenario& scenario, const LayerStack& stack) {
  double transport_lengths = 0;
  for (const Layer& layer : stack.layers) {
    const auto& [mua, mus, g, n] = scenario.materials[layer.material].optical;
    if (mus * (1 - g) <= mua) return false;
    transport_lengths += layer.thickness * mus * (1 - g);
  }
  return transport_lengths >= 5;
}

/// A step through layers is so cheap that more than one score in it pays only if a free path spans
/// several bins.
Estimators estimators_in_layers(const Scenario& scenario, const LayerStack& stack,
                                const Tally& tally) {
  constexpr double several = 4;
  const auto optics = [&](const Layer& layer) {
    return scenario.materials[layer.material].optical;
  };
  Estimators found{};
  if (tally.score == Score::absorption) {
    const double bin_width = track_scales(scenario, tally).bin_width;
    found.is_spread = std::ranges::any_of(stack.layers, [&](const Layer& layer) {
      const auto [mua, mus, g, n] = optics(layer);
      const bool holds_collisions = layer.thickness * (mua + mus) >= 1;
      return mua > 0 && holds_collisions && several * bin_width * (mua + mus) < 1;
    });
  } else if (tally.score == Score::fluence && scores_flights(tally) && !is_fluorescent(scenario) &&
             is_diffusive(scenario, stack)) {
    const double least_spacing = track_scales(scenario, tally).least_spacing;
    found.is_of_collisions = std::ranges::all_of(stack.layers, [&](const Layer& layer) {
      return several * least_spacing * (optics(layer).mua + optics(layer).mus) >= 1;
    });
  }
  return found;
}

}  // namespace

Estimators estimators_for(const Scenario& scenario, const Tally& tally) {
  Estimators found{};
  if (scenario.particle != Particle::optical || std::ranges::all_of(tally.axes, is_of_media))
    return found;
  if (const auto* stack = std::get_if<LayerStack>(&scenario.geometry.shape))
    return estimators_in_layers(scenario, *stack, tally);
  if (!scores_flights(tally)) return found;
  const FlightSampling sampling = make_sampling(scenario, tally);
  for (const Material& material : scenario.materials) {
    const float free_path =
        narrow(1 / std::max(typical_rates(scenario, material).collision, 1e-30));
    found.samples_collisions |= sampling.is_dense(free_path);
    found.takes_likely_ends |= sampling.is_like_bin(free_path);
  }
  return found;
}

Filter make_filter(const Axis& axis, double zero, std::uint32_t stride, TableStore& store) {
  const bool is_angle = axis.kind == AxisKind::angle || axis.kind == AxisKind::azimuth;
  const auto coordinate = [&](std::uint64_t edge) {
    return narrow(in_kernel(axis, axis.edge(edge), zero));
  };
  std::vector<float> edges;
  if (!axis.edges.empty() || is_angle) {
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

FlightSampling make_sampling(const Scenario& scenario, const Tally& tally) {
  const TrackScales scales = track_scales(scenario, tally);
  return {narrow(1 / scales.quantum), narrow(scales.bin_width), narrow(1 / scales.bin_width),
          narrow(scales.least_spacing), narrow(1 / scales.least_spacing)};
}

TallyView make_tally(const Scenario& scenario, const Frame& frame, const Tally& tally,
                     std::uint64_t first_bin, const Media& media, TableStore& store) {
  const ScoreInfo& score = info_of(tally.score);
  TallyView view{};
  view.first_bin = static_cast<std::uint32_t>(first_bin);
  TallyForm& form = view.form;
  form.score = static_cast<std::uint32_t>(tally.score);
  form.counts_particles = scenario.particle == Particle::xray && tally.counts == Counted::particles;
  form.is_by_region = std::ranges::all_of(tally.axes, is_of_media);
  form.estimators = estimators_for(scenario, tally);
  if (scores_flights(tally) || form.estimators.is_spread)
    view.sampling = make_sampling(scenario, tally);
  if (scores_flights(tally)) {
    form.encloses = encloses_grid(scenario, tally);
    form.looks_up_media = (score.folding >= Folding::reaction ||
                           (score.folding == Folding::response && is_by_medium(tally))) &&
                          tracks_by_woodcock(scenario);
    if (form.looks_up_media) resolve_media(view.sampling, scenario);
    if (form.estimators.is_of_collisions) {
      form.quanta_per_weight = view.sampling.quanta_per_length;
      // A free path is then at most 2^25 quanta.
      form.is_bounded = !scenario.splitting;
    }
  } else if (tally.radius == 0) {
    form.quanta_per_weight = narrow(1 / score_quantum(scenario, tally));
    form.is_bounded = score.is_bounded && !form.counts_particles && !has_faint_weights(scenario) &&
                      form.quanta_per_weight <= summary::quanta_per_weight;
  }
  if (score.folding == Folding::response) view.response = make_response(scenario, tally, store);
  set_filters(view, scenario, frame, tally, media, store);
  return view;
}

CellScale cell_scale(double from, double width) {
  const double offset = -from / width;
  return {narrow((1 + 0x1p-22) / width), narrow(offset + std::abs(offset) * 0x1p-21)};
}

TallyLists tally_lists(const Scenario& scenario, const Frame& frame, const Outputs& outputs,
                       const Media& media, TableStore& store) {
  TallyLists lists;
  std::uint32_t rates = 0;
  for (std::size_t i = 0; i < scenario.tallies.size(); ++i) {
    const Tally tally = as_scored(scenario.tallies[i], outputs.tallies[i]);
    // These are among the detectors', the points', the instruments' and the measures.
    const ScoreInfo& score = info_of(tally.score);
    if (score.is_replayed || score.is_apart || !tally.at.empty() || is_measure(scenario, tally))
      continue;
    TallyView view = make_tally(scenario, frame, tally, outputs.tallies[i].first_bin, media, store);
    // A flight scores for every nuclide at once, so each of those is a tally of its own.
    const std::size_t copies = std::max<std::size_t>(tally.nuclides.size(), 1);
    for (std::size_t copy = 0; copy < copies; ++copy) {
      if (score.folding == Folding::reaction) view.rate = rates++;
      const EventKind event =
          view.form.estimators.is_of_collisions ? EventKind::collision : score.event;
      lists[static_cast<std::size_t>(event)].push_back(view);
      view.first_bin += static_cast<std::uint32_t>(outputs.tallies[i].bins / copies);
    }
  }
  return lists;
}

Tallies make_tallies(const Scenario& scenario, const TallyLists& lists, TableStore& store) {
  const std::uint64_t key = rng::hash_seed(stream_key(scenario));
  Tallies tallies{
      {}, {}, {rng::low_word(key), rng::high_word(key)}, narrow(1 / weight_quantum(scenario))};
  for (std::uint32_t kind = 0; kind < event_kinds; ++kind) {
    const std::vector<TallyView>& list = lists[kind];
    tallies.lists[kind] = {store.keep(list), static_cast<std::uint32_t>(list.size())};
    if (kind < step_event_kinds)
      std::copy_n(list.begin(), std::min<std::size_t>(list.size(), Tallies::held_count),
                  tallies.held[kind]);
  }
  return tallies;
}

}  // namespace mcsim
