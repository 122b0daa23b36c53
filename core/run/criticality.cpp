#include "core/run/criticality.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <string>

#include "core/kernel/tally/summary.hpp"
#include "core/scenario/host_functions.hpp"
#include "core/setup/frame.hpp"
#include "mcsim/rng/engine.hpp"

namespace mcsim {
namespace {

using Sites = std::span<const FissionSite<float>>;

/// The mesh has 8 cells along each axis, or all 512 along z in layers.
EntropyMesh entropy_mesh(const Scenario& scenario) {
  const Geometry& geometry = scenario.geometry;
  const Box box = bounds_of(geometry);
  const Point low = box.min - origin_in(geometry, frame_of(scenario)), size = box.max - box.min;
  if (std::holds_alternative<LayerStack>(geometry.shape))
    return {narrow({0, 0, low[2]}), narrow({0, 0, 512 / size[2]}), {1, 1, 512}};
  return {narrow(low), narrow({8 / size[0], 8 / size[1], 8 / size[2]}), {8, 8, 8}};
}

double comb_offset(const Scenario& scenario, std::uint64_t generation) {
  const std::uint64_t hash = rng::hash_seed(rng::hash_seed(~scenario.seed) + generation);
  return static_cast<double>(hash >> 40) * 0x1p-24;
}

/// Returns the Shannon entropy of the fission source, in bits.
double entropy_of(const FissionCensus& census, std::uint64_t total) {
  double entropy = 0;
  for (const std::uint64_t quanta : census) {
    const double share = static_cast<double>(quanta) / static_cast<double>(total);
    if (quanta > 0) entropy -= share * portable_log(share);
  }
  return entropy / portable_log(2);
}

/// Draws the next generation's sites by systematic sampling, as ResidentBank::comb does on a
/// device.
FissionCensus comb_sites(Sites sites, const EntropyMesh& mesh, double offset,
                         std::vector<FissionSite<float>>& drawn) {
  FissionCensus census{};
  const float most = std::ranges::max(sites, {}, &FissionSite<float>::neutrons).neutrons;
  if (most == 0) return census;
  for (const FissionSite<float>& site : sites)
    census[mesh.cell_of(site.point)] += quanta_of(site, most);
  const Comb comb{std::reduce(census.begin(), census.end()), sites.size(), offset};
  drawn.resize(sites.size());
  std::uint64_t passed = 0;
  for (std::size_t tooth = 0, next = 0; tooth < drawn.size(); ++tooth) {
    const std::uint64_t place = comb.place_of(tooth);
    while (passed <= place) passed += quanta_of(sites[next++], most);
    drawn[tooth] = sites[next - 1];
  }
  return census;
}

bool is_inactive(const Scenario& scenario, std::uint64_t generation) {
  return generation < scenario.eigenvalue.value().inactive;
}

void add_generation(const Scenario& scenario, const FissionCensus& census, Int128 k_sum_before,
                    FissionChain& chain, Sums& sums) {
  const std::uint64_t generation = chain.k.size();
  const std::uint64_t total = std::reduce(census.begin(), census.end());
  if (total == 0) {
    throw std::runtime_error("no neutron of generation " + std::to_string(generation) +
                             " caused a fission; start the source in the fuel, or run more "
                             "histories in each generation");
  }
  chain.k.push_back(static_cast<double>(k_sum(sums) - k_sum_before) / summary::quanta_per_weight /
                    static_cast<double>(scenario.batch_size));
  chain.entropy.push_back(entropy_of(census, total));
  if (is_inactive(scenario, generation)) sums = Sums(sums.bins, sums.batch_size, sums.ratios);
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
  const double offset = comb_offset(scenario, chain.k.size());
  add_generation(scenario, comb_sites(children, entropy_mesh(scenario), offset, chain.sites),
                 k_sum_before, chain, sums);
}

void end_generation(const Scenario& scenario, ResidentBank& bank, Int128 k_sum_before,
                    FissionChain& chain, Sums& sums) {
  const double offset = comb_offset(scenario, chain.k.size());
  add_generation(scenario, bank.comb(entropy_mesh(scenario), offset), k_sum_before, chain, sums);
  chain.sites = {};
}

void drop_generation(const Scenario& scenario, const FissionChain& chain, Sums& sums) {
  sums.partial.clear();
  sums.done.clear();
  if (!is_inactive(scenario, chain.k.size()))
    sums.mark_done({0, generation_range(scenario, chain.k.size()).first});
}

}  // namespace mcsim
