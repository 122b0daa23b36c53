// Dose is the energy that a bin absorbs over the bin's mass.
//
// Where each bin has one density throughout, kernels score energy over density, and that is divided
// by the bin's size like any other score. So a map of dose on a large grid needs no table. Any
// other dose tally scores plain energy, and is divided by the masses that are worked out here. They
// have the same bits on every machine.
#pragma once

#include <vector>

#include "core/setup/outputs.hpp"

namespace mcsim {

/// Whether this is a dose tally that needs masses. It looks at no voxel's values, so it gives the
/// same answer for an outline. A result file that has such a tally without masses is from an older
/// version, and that tally is wrong.
bool needs_masses(const Scenario& scenario, const Tally& tally);

/// Whether its bins are divided by the volumes of elements, which are kept as masses are.
inline bool needs_volumes(const Tally& tally) {
  const ScoreInfo& score = info_of(tally.score);
  return has_axis(tally, AxisKind::element) && !is_dose(tally) && score.event != EventKind::exit &&
         !score.is_replayed;
}

/// How many lengths a dose is integrated over. Only layers have any: x and y if they have no bins,
/// and z if it has none and the last layer is an endless one that is not a void.
int endless_axes(const Scenario& scenario, const Tally& tally);

/// The mass of each bin in kg, for each unit of any endless axes. They are in C order over the
/// tally's axes of region, of material and of space. A dose that is a mean by volume gets volumes.
std::vector<double> bin_masses(const Scenario& scenario, const Tally& tally);

/// The volume of each material or region, in the scenario's unit, and for X-rays its mass in kg.
/// Those of layers are for a unit of area.
struct Amounts {
  std::vector<double> volumes, masses;
};
Amounts amounts_by(const Scenario& scenario, AxisKind material_or_region);

/// Sets the masses of those outputs that need them, and of the regions. They are kept in the
/// scenario's SetupCache, so a case with the geometry and densities of the one before shares its
/// masses.
void add_masses(const Scenario& scenario, Outputs& outputs);

}  // namespace mcsim
