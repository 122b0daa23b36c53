#include "core/setup/dye_tables.hpp"

#include <algorithm>
#include <numeric>

#include "core/scenario/bands.hpp"

namespace mcsim {

DyeTables::DyeTables(const Scenario& scenario)
    : scenario_(scenario),
      geometry_size_(extent_of(scenario.geometry).whole),
      of_material_(scenario.materials.size() + 1) {
  for (std::size_t number = 0; number < scenario.materials.size(); ++number) {
    const std::optional<Fluorophore>& dye = scenario.materials[number].fluorophore;
    if (!dye) continue;
    of_material_[number] = {narrow(yield_in_bands(*dye)), narrow(dye->lifetime), count_of(starts_)};
    add_spectrum(dye->shares);
  }
}

void DyeTables::add(const BandMedium& one) {
  Dye<float>& dye = all_.emplace_back(of_material_[one.medium.material]);
  dye.emission_rate *= one.dye_mua;
  const double path = std::min(1.0 / one.medium.mua, geometry_size_);
  if (dye.emission_rate > 0) brightest_ = std::max(brightest_, dye.emission_rate * path);
}

Dyes DyeTables::keep(std::size_t media, TableStore& store) const {
  const double weight =
      scenario_.emitted_weight > 0 ? scenario_.emitted_weight : 0x1p-20 * brightest_;
  return {store.keep(all_), store.keep(starts_), emitted_bands(scenario_),
          static_cast<std::uint32_t>(media), narrow(std::max(weight, 1e-25))};
}

void DyeTables::add_spectrum(std::vector<double> shares) {
  // The bands after the last one that has a share start here, so they are never drawn.
  constexpr float beyond_every_uniform = 2;
  if (std::accumulate(shares.begin(), shares.end(), 0.0) == 0) shares = {1};
  shares.resize(emitted_bands(scenario_));
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  double below = 0;
  for (const double share : shares) {
    starts_.push_back(below < total ? narrow(below / total) : beyond_every_uniform);
    below += share;
  }
}

}  // namespace mcsim
