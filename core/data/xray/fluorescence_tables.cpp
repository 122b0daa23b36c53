#include <algorithm>
#include <cmath>
#include <set>

#include "core/data/alias_table.hpp"
#include "core/data/xray/tables.hpp"

namespace mcsim {
namespace {

/// Between edges, the shares of shells and elements change little over such a band.
using BandGrid = OctaveGrid<0, 2, 12>;

/// The shells' edges as XCOM has them, so that lines start exactly where absorption jumps.
std::vector<float> opening_energies(int z, const std::vector<float>& xcom_edges) {
  std::vector<float> openings;
  for (const double edge : shell_edges(z)) {
    const auto miss = [&](float other) { return std::abs(other / edge - 1); };
    const auto nearest = std::ranges::min_element(xcom_edges, {}, miss);
    const bool found = nearest != xcom_edges.end() && miss(*nearest) < 0.03;
    openings.push_back(found ? *nearest : static_cast<float>(edge));
  }
  return openings;
}

}  // namespace

std::map<float, std::uint32_t> FluorescenceTables::add(const MassFractions& fractions) {
  std::set<float> starts;
  for (std::uint32_t i = 0; BandGrid::start(i) < Xray::highest_energy; ++i)
    starts.insert(BandGrid::start(i));
  std::map<int, std::vector<float>> openings;
  for (const auto& [z, fraction] : fractions) {
    const std::vector<float>& edges = element_cross_sections(z).edges();
    starts.insert(edges.begin(), edges.end());
    openings[z] = opening_energies(z, edges);
  }

  std::map<float, std::uint32_t> numbers;
  for (const float from : starts) {
    const auto next = starts.upper_bound(from);
    const float middle = (from + (next == starts.end() ? Xray::highest_energy : *next)) / 2;
    const double photo = cross_sections_of(fractions, middle, EdgeSide::below).photo;
    std::vector<EmissionLine> lines;
    for (const auto& [z, fraction] : fractions) {
      const std::vector<float>& shells = openings[z];
      const auto open = std::ranges::find_if(shells, [&](float edge) { return edge <= from; });
      if (open == shells.end()) continue;
      const double share =
          fraction * element_cross_sections(z).at(middle, EdgeSide::below).photo / photo;
      for (const auto& [energy, photons, is_k] : emission_lines(z, open - shells.begin(), middle))
        if (share * photons > 0)
          lines.push_back({std::min<double>(energy, from), share * photons, is_k});
    }
    numbers[from] = add_band(lines);
  }
  return numbers;
}

std::uint32_t FluorescenceTables::add_band(const std::vector<EmissionLine>& lines) {
  if (lines.empty()) return 0;
  const auto number = static_cast<std::uint32_t>(bands.size());
  add_group(lines, true);
  for (const bool of_k : {true, false}) {
    std::vector<EmissionLine> group = lines;
    std::erase_if(group, [&](const EmissionLine& line) { return line.is_k != of_k; });
    add_group(group, false);
  }
  return number;
}

void FluorescenceTables::add_group(const std::vector<EmissionLine>& lines, bool by_energy) {
  if (lines.empty()) return bands.push_back({});
  double photons = 0, radiated = 0;
  std::vector<double> shares;
  for (const EmissionLine& line : lines) {
    photons += line.photons;
    radiated += line.photons * line.energy;
    shares.push_back(line.photons * (by_energy ? line.energy : 1));
  }
  const double chance = std::min(photons, 1.0);
  bands.push_back({static_cast<float>(chance), static_cast<float>(radiated / chance),
                   static_cast<float>(lines.size()), static_cast<std::uint32_t>(slots.size())});
  std::size_t own = 0;
  for (const auto& [keep, other] : alias_table(shares)) {
    slots.push_back({static_cast<float>(keep), static_cast<float>(lines[own++].energy),
                     static_cast<float>(lines[other].energy)});
  }
}

}  // namespace mcsim
