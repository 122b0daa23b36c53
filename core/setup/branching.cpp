// The weight windows and importances that split histories, and the stacks that hold their branches.
#include <algorithm>
#include <cmath>

#include "core/kernel/transport/track.hpp"
#include "core/scenario/bands.hpp"
#include "core/scenario/steering.hpp"
#include "core/setup/scales.hpp"
#include "core/setup/views.hpp"

namespace mcsim {
namespace {

WindowAxis make_window_axis(const std::vector<double>& edges, double origin, std::uint32_t stride,
                            TableStore& store) {
  std::vector<float> ends;
  for (const double edge : std::span(edges).subspan(1)) ends.push_back(narrow(edge - origin));
  ends.back() = std::numeric_limits<float>::infinity();
  // The outer cells may be far wider than the rest, and need no steps.
  const double from = edges[1] - origin,
               to = edges[std::max<std::size_t>(edges.size(), 3) - 2] - origin;
  const double step = (to > from ? to - from : 1) / (WindowAxis::guide_steps - 2);
  std::vector<std::uint32_t> guide(WindowAxis::guide_steps);
  for (std::size_t place = 1; place < guide.size(); ++place) {
    const float start = narrow(from + (static_cast<double>(place) - 1) * step);
    guide[place] = static_cast<std::uint32_t>(std::ranges::upper_bound(ends, start) - ends.begin());
  }
  return {store.keep(ends), store.keep(guide), narrow(1 / step), narrow(1 - from / step), stride};
}

/// About the photons that dyes would emit for each history if the strongest filled the geometry.
double most_emitted(const Scenario& scenario) {
  const auto* grid = std::get_if<VoxelGrid>(&scenario.geometry.shape);
  const auto map = grid != nullptr ? grid->maps.fluorophore.values : nullptr;
  const double mapped = map ? std::ranges::max(*map) : 0;
  double most = 0x1p-60;
  for (const Material& material : scenario.materials) {
    if (!material.fluorophore) continue;
    const double removal = material.optical.mua + 1 / extent_of(scenario.geometry).whole;
    const double rate =
        (map ? mapped : material.fluorophore->mua) * yield_in_bands(*material.fluorophore);
    if (rate > 0) most = std::max(most, rate / std::max(removal, rate));
  }
  return most;
}

}  // namespace

ImportanceMap even_importance(const Scenario& scenario) {
  const Box bounds = bounds_of(scenario.geometry);
  ImportanceMap map{{}, {}, {}, {1}, {narrow(std::min(30 * shortest_free_path(scenario), 1e20))}};
  for (int axis = 0; axis < 3; ++axis) map.edges[axis] = {bounds.min[axis], bounds.max[axis]};
  if (!is_fluorescent(scenario)) return map;
  map.energy_edges = {0, 1, 2};
  map.emitted_weight = most_emitted(scenario);
  map.importance.push_back(narrow(1 / map.emitted_weight));
  map.paths.push_back(map.paths.front());
  return map;
}

WeightWindows make_windows(const Scenario& scenario, const Frame& frame, TableStore& store) {
  if (!is_steered(scenario)) return {};
  const ImportanceMap even = even_importance(scenario);
  const ImportanceMap& map = scenario.splitting->map ? *scenario.splitting->map : even;
  std::vector<Window<float>> cells(map.importance.size());
  for (std::size_t cell = 0; cell < cells.size(); ++cell)
    cells[cell] = {1 / map.importance[cell], map.paths[cell]};

  WeightWindows windows{};
  windows.cells = store.keep(cells);
  const Point origin = origin_in(scenario.geometry, frame);
  std::uint32_t stride = 1;
  for (int axis = 0; WindowAxis* const view : {&windows.x, &windows.y, &windows.z}) {
    *view = make_window_axis(map.edges[axis], origin[axis], stride, store);
    stride *= static_cast<std::uint32_t>(map.edges[axis++].size() - 1);
  }
  // A history that reaches a target is split into about as many copies as the square of the octaves
  // of importance on its way. Light is allowed fewer, since each of its copies takes far longer.
  const double octaves = std::ilogb(map.span());
  const double usual_copies =
      (scenario.particle == Particle::optical ? 0.3 : 4) * (octaves * octaves + 64);
  windows.doublings_per_copy = narrow(1 / usual_copies);
  windows.many_copies = static_cast<std::uint32_t>(4 * usual_copies);
  windows.groups = static_cast<std::uint32_t>(map.groups());
  windows.group_stride = stride;
  for (std::size_t group = 1; group < map.groups(); ++group)
    windows.group_ends[group - 1] = narrow(map.energy_edges[group]);
  if (map.slices() > 1) {
    const double slice = map.time_edges[1] - map.time_edges[0];
    windows.slices_per_time = narrow(1 / slice);
    windows.slice_offset = narrow((frame.epoch - map.time_edges[0]) / slice);
    windows.last_slice = static_cast<float>(map.slices() - 1);
    windows.slice_stride = stride * windows.groups;
  }
  return windows;
}

Importance make_importance(const Scenario& scenario, const Frame& frame, TableStore& store) {
  if (!scenario.splitting || scenario.splitting->importance.empty()) return {};
  std::vector<double> edges = scenario.splitting->edges;
  for (double& edge : edges) edge -= origin_in(scenario.geometry, frame)[2];
  const std::vector<double>& importance = scenario.splitting->importance;
  const double margin = 0x1p-18 * std::max(std::abs(edges.front()), std::abs(edges.back()));
  const double least = std::ranges::min(importance);
  std::vector<Zone<float>> zones;
  std::vector<float> starts;
  for (std::size_t zone = 0; zone < importance.size(); ++zone) {
    zones.push_back({narrow(edges[zone] - margin), narrow(edges[zone + 1] + margin),
                     narrow(importance[zone] / least)});
    starts.push_back(narrow(edges[zone]));
  }
  zones.front().low = -endless;
  zones.back().high = endless;
  return {store.keep(zones), store.keep(starts), count_of(zones)};
}

std::uint32_t stack_depth_wanted(const Scenario& scenario) {
  // This is enough for a multiplication of about 0.999.
  constexpr std::uint32_t for_fission = 16'384;
  // Within a generation only scattering branches, and that is far from critical by itself.
  constexpr std::uint32_t for_scattering = 256;
  const bool scattering_multiplies = has_multiplicity(scenario.materials);
  if (scenario.eigenvalue) return scattering_multiplies ? for_scattering : 0;
  if (is_continuous(scenario) && !has_fission(scenario))
    return for_scattering + (scenario.splitting ? WeightWindows::deepest_split : 0);
  if (has_fission(scenario) || scattering_multiplies) return for_fission;
  // The source's light waits while a photon that it has made runs.
  const std::uint32_t for_dyes = is_fluorescent(scenario) ? 1 : 0;
  if (is_steered(scenario)) return WeightWindows::deepest_split + for_dyes;
  constexpr std::uint32_t for_photons = 24;
  if (is_analogue(scenario)) return for_photons;
  return (scenario.splitting ? Importance::deepest_split : 0) + for_dyes;
}

std::uint32_t stack_level_words_of(const AnyProblem& problem) {
  return light_words_of(problem) +
         std::visit([]<class Problem>(const Problem&) { return stack_level_words<Problem>; },
                    problem);
}

std::uint32_t light_words_of(const AnyProblem& problem) {
  return std::visit(
      []<class Problem>(const Problem& one) {
        return (one.features & feature::light_state) != 0 ? light_state_words<Problem> : 0;
      },
      problem);
}

std::size_t trail_words(const AnyProblem& problem, std::uint32_t stack_depth) {
  const TrailLayout layout = std::visit([](const auto& one) { return one.trails; }, problem);
  return layout.materials == 0 ? 0 : layout.words(stack_depth);
}

}  // namespace mcsim
