// What each bin of a tally lies in: its region, which a dose-volume histogram needs, and its
// material, which tells the brain's share of a sensitivity matrix from the scalp's.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "core/scenario/scenario.hpp"

namespace mcsim {

enum class BinMap { region, material };
constexpr auto words(BinMap /*tag*/) {
  return std::to_array<std::string_view>({"region", "material"});
}

/// The tally's bins along z, y and x, or its elements. It is empty unless the tally is of a volume,
/// has such bins, and has a use for such a map.
std::vector<Axis> mapped_axes(const Scenario& scenario, const Tally& tally, BinMap map);

/// For the centre of each of those bins, the number of its region or its material from 0, or -1.
std::vector<int> bin_map(const Scenario& scenario, const Tally& tally, BinMap map);

}  // namespace mcsim
