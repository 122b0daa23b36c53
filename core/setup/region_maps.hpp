// The region that each bin of a tally lies in, which a dose-volume histogram needs.
#pragma once

#include <vector>

#include "core/scenario/scenario.hpp"

namespace mcsim {

/// The tally's bins along z, y and x, or its elements. It is empty unless the geometry has regions,
/// and the tally is of a volume and has such bins.
std::vector<Axis> mapped_axes(const Scenario& scenario, const Tally& tally);

/// For the centre of each of those bins, the number of its region from 0, or -1.
std::vector<int> region_map(const Scenario& scenario, const Tally& tally);

}  // namespace mcsim
