// What a steered run aims at, and the importance that takes its histories there.
#pragma once

#include "core/scenario/scenario.hpp"

namespace mcsim {

/// There is a limit because each waiting branch keeps its path in every material.
inline constexpr std::size_t max_steered_materials = 1024;

/// How much a history at each place, energy and time matters to the targets of one case. A steered
/// history's weight is kept near 1 over this.
struct ImportanceMap {
  /// The edges of the cells along x, y and z, in the coordinates of `bounds_of(geometry)`. The
  /// outer cells reach on without end.
  std::array<std::vector<double>, 3> edges;
  /// Rising, in keV or in numbers of groups. For light it is empty, or with fluorescence 0, 1 and
  /// 2: the source's own light is the first group, and all that dyes emit is the second.
  std::vector<double> energy_edges;
  std::vector<double> time_edges;  ///< Evenly spaced; empty unless time matters.
  /// By time, energy, z, y and x, with x fastest. It is 1 on average where histories start.
  std::vector<float> importance;
  /// In the same order, the path over which a history's importance may change by a factor of 2. A
  /// result does not store it.
  std::vector<float> paths;
  /// With fluorescence, the usual weight of an emitted photon over that of the light that excites
  /// it; else 0. A result does not store this either.
  double emitted_weight = 0;

  /// About how many copies a history is split into on its way to the targets; at least 1.
  [[nodiscard]] double span() const;

  [[nodiscard]] std::size_t groups() const {
    return std::max<std::size_t>(energy_edges.size(), 2) - 1;
  }
  [[nodiscard]] std::size_t slices() const {
    return std::max<std::size_t>(time_edges.size(), 2) - 1;
  }
};

inline bool is_steered(const Scenario& scenario) {
  return scenario.splitting && scenario.splitting->automatic;
}

/// For `adjoint`, the positions of the real sources whose pairs with this detector are watched.
std::vector<Point> partners_of(const Scenario& scenario, std::uint32_t detector);

/// The `until` of one case, with `max_separation` turned into the detectors that it leaves.
Until until_of_case(const Scenario& scenario);

/// The results that a case is steered toward: those of `toward`, or else of `until`, or else the
/// detectors and the point tallies. If there are none, every tally and the depth count alike.
std::vector<Watched> targets_of(const Scenario& scenario);

}  // namespace mcsim
