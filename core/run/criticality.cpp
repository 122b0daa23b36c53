#include "core/run/criticality.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "core/kernel/tally/summary.hpp"
#include "core/scenario/host_functions.hpp"
#include "core/setup/frame.hpp"
#include "mcsim/rng/engine.hpp"

namespace mcsim {
namespace {

using Sites = std::span<const FissionSite<float>>;

/// Shannon's, in bits, on 512 even cells of the geometry: 8 along each axis, or all along z in
/// layers.
double source_entropy(const Scenario& scenario, Sites sites, double total) {
  const Geometry& geometry = scenario.geometry;
  const Point origin = origin_in(geometry, frame_of(scenario));
  const Box box{bounds_of(geometry).min - origin, bounds_of(geometry).max - origin};
  const bool is_stack = std::holds_alternative<LayerStack>(geometry.shape);
  const std::array counts = is_stack ? std::array{1, 1, 512} : std::array{8, 8, 8};
  std::array<double, 512> cells{};
  for (const FissionSite<float>& site : sites) {
    if (site.neutrons == 0) continue;
    const Point point{site.point.x, site.point.y, site.point.z};
    std::size_t cell = 0;
    for (int axis = is_stack ? 2 : 0; axis < 3; ++axis) {
      const double place =
          (point[axis] - box.min[axis]) / (box.max[axis] - box.min[axis]) * counts[axis];
      cell = cell * counts[axis] +
             static_cast<std::size_t>(std::clamp(place, 0.0, counts[axis] - 1.0));
    }
    cells[cell] += site.neutrons;
  }
  double entropy = 0;
  for (const double neutrons : cells) {
    if (neutrons > 0) entropy -= neutrons / total * portable_log(neutrons / total);
  }
  return entropy / portable_log(2);
}

/// Lays a comb of even teeth along the sites' neutrons, from `offset` of a tooth.
std::vector<FissionSite<float>> comb(Sites sites, double total, double offset) {
  std::vector<FissionSite<float>> chosen;
  chosen.reserve(sites.size());
  const double tooth = total / static_cast<double>(sites.size());
  double passed = 0;
  for (const FissionSite<float>& site : sites) {
    passed += site.neutrons;
    while (chosen.size() < sites.size() &&
           (static_cast<double>(chosen.size()) + offset) * tooth < passed) {
      chosen.push_back(site);
    }
  }
  // Rounding may leave out the last.
  chosen.resize(sites.size(), FissionSite<float>(chosen.back()));
  return chosen;
}

bool is_inactive(const Scenario& scenario, std::uint64_t generation) {
  return generation < scenario.eigenvalue.value().inactive;
}

}  // namespace

HistoryRange generation_range(const Scenario& scenario, std::uint64_t generation) {
  const std::uint64_t size = scenario.batch_size;
  const std::uint64_t batch = is_inactive(scenario, generation)
                                  ? 2 * max_histories / size + generation
                                  : generation - scenario.eigenvalue->inactive;
  return {batch * size, (batch + 1) * size};
}

Int128 k_sum(const Sums& sums) { return sums.moments[summary::produced].sum(); }

void end_generation(const Scenario& scenario, Sites children, Int128 k_sum_before,
                    FissionChain& chain, Sums& sums) {
  const std::uint64_t generation = chain.k.size();
  double total = 0;
  for (const FissionSite<float>& site : children) total += site.neutrons;
  if (total == 0) {
    throw std::runtime_error("no neutron of generation " + std::to_string(generation) +
                             " caused a fission; start the source in the fuel, or run more "
                             "histories in each generation");
  }
  chain.k.push_back(static_cast<double>(k_sum(sums) - k_sum_before) / summary::quanta_per_weight /
                    static_cast<double>(children.size()));
  chain.entropy.push_back(source_entropy(scenario, children, total));
  const std::uint64_t hash = rng::hash_seed(rng::hash_seed(~scenario.seed) + generation);
  chain.sites = comb(children, total, static_cast<double>(hash >> 40) * 0x1p-24);
  if (is_inactive(scenario, generation)) sums = Sums(sums.bins, sums.batch_size, sums.ratios);
}

void drop_generation(const Scenario& scenario, const FissionChain& chain, Sums& sums) {
  sums.partial.clear();
  sums.done.clear();
  if (!is_inactive(scenario, chain.k.size()))
    sums.mark_done({0, generation_range(scenario, chain.k.size()).first});
}

}  // namespace mcsim
