// The tables from which kernels make fluorophores emit.
#pragma once

#include <vector>

#include "core/setup/property_maps.hpp"
#include "core/setup/views.hpp"

namespace mcsim {

/// Gathers the dye of each medium in each band of light, and the emission spectrum of each
/// material. The scenario must outlive it.
class DyeTables {
 public:
  explicit DyeTables(const Scenario& scenario);

  /// Call this for every medium of the first band, then for those of the next, and so on.
  void add(const BandMedium& one);

  /// Copies the tables to the store. Each band has that many `media`.
  Dyes keep(std::size_t media, TableStore& store) const;

 private:
  void add_spectrum(std::vector<double> shares);

  const Scenario& scenario_;
  double geometry_size_;
  double brightest_ = 0;  ///< This is the most that any medium emits along a history's path in it.
  std::vector<Dye<float>> of_material_;  ///< These are for a dye whose mua is 1.
  std::vector<Dye<float>> all_;
  std::vector<float> starts_;  ///< Each spectrum is kept as the cumulative share before each band.
};

}  // namespace mcsim
