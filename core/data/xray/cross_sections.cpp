#include "core/data/xray/cross_sections.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>
#include <stdexcept>
#include <string>

#include "core/data/xray/atom.hpp"
#include "core/kernel/physics/xray/xray.hpp"
#include "core/scenario/host_functions.hpp"
#include "core/scenario/materials.hpp"
#include "core/scenario/parse_number.hpp"

namespace mcsim {
namespace {

/// The columns are keV, Rayleigh, Compton, their sum, photoabsorption, pair production, total.
using XcomRow = std::array<double, 7>;

/// Returns those of an element's rows that cover the range of X-rays.
std::vector<XcomRow> xcom_rows(int z) {
  const auto damaged = [&] {
    return std::runtime_error("this build's XCOM table is damaged at element " + std::to_string(z));
  };
  const std::string_view text = xcom_text();
  std::size_t place = text.find("#S " + std::to_string(z) + " ");
  place = text.find('\n', text.find("#L ", place));

  std::vector<XcomRow> rows;
  while (rows.empty() || rows.back()[0] <= Xray::highest_energy) {
    XcomRow row{};
    for (double& value : row) {
      place = text.find_first_not_of(" \r\n", place);
      if (place == std::string_view::npos) throw damaged();
      std::string_view rest = text.substr(place);
      const std::optional<double> number = take_double(rest);
      if (!number) throw damaged();
      value = *number;
      place = text.size() - rest.size();
    }
    if (row[0] >= Xray::lowest_energy) rows.push_back(row);
  }
  if (rows.front()[0] != Xray::lowest_energy) throw damaged();
  return rows;
}

}  // namespace

ElementCrossSections::ElementCrossSections(int z) {
  for (const XcomRow& row : xcom_rows(z)) {
    const auto energy = static_cast<float>(row[0]);
    if (!rows_.empty() && energy == energies_.back()) {
      if (row[4] == rows_.back().photo) continue;  // The file repeats a few rows.
      edges_.push_back(energy);
    }
    energies_.push_back(energy);
    rows_.push_back({row[1], row[2], row[4], row[5]});
  }

  for (std::size_t i = 0; i + 1 < rows_.size(); ++i) {
    const auto power = [&](double CrossSections::*part) {
      if (energies_[i] == energies_[i + 1] || rows_[i].*part == 0) return 0.0;
      return portable_log(rows_[i + 1].*part / rows_[i].*part) /
             portable_log(double{energies_[i + 1]} / energies_[i]);
    };
    powers_.push_back({power(&CrossSections::rayleigh), power(&CrossSections::compton),
                       power(&CrossSections::photo), power(&CrossSections::pair)});
  }

  for (std::uint32_t cell = 0; EnergyGrid::start(cell) <= Xray::highest_energy; ++cell)
    on_grid_.push_back(at(EnergyGrid::start(cell), EdgeSide::above));
}

CrossSections ElementCrossSections::at(float energy, EdgeSide side) const {
  const std::size_t row = std::ranges::upper_bound(energies_, energy) - energies_.begin() - 1;
  if (energies_[row] == energy) {
    const bool under_edge = side == EdgeSide::below && row > 0 && energies_[row - 1] == energy;
    return rows_[under_edge ? row - 1 : row];
  }
  const std::uint32_t cell = EnergyGrid::cell(energy);
  if (cell < on_grid_.size() && EnergyGrid::start(cell) == energy) return on_grid_[cell];
  return interpolate(energy, row);
}

std::vector<float> ElementCrossSections::cuts() const {
  // Over a relative step h, a chord misses a power p by p (p - 1) h^2 / 8. Whole cells are fine
  // enough but for the steep stretches between some L and M edges.
  constexpr double tolerance = 1e-4, steep = 15;
  std::vector<float> found;
  for (std::size_t i = 0; i < powers_.size(); ++i) {
    found.push_back(energies_[i]);
    const double bend = powers_[i].photo * (powers_[i].photo - 1);
    if (bend < steep) continue;
    const auto step = static_cast<float>(1 + std::sqrt(8 * tolerance / bend));
    while (found.back() * step < energies_[i + 1]) found.push_back(found.back() * step);
  }
  return found;
}

CrossSections ElementCrossSections::interpolate(float energy, std::size_t row) const {
  const double from = energies_[row], to = energies_[row + 1];
  const double rise = portable_log(energy / from);
  const auto scaled = [&](double CrossSections::*part) {
    return rows_[row].*part * portable_exp(powers_[row].*part * rise);
  };
  // Pair production starts as the cube of the energy above its threshold.
  const double excess = (1 - from / energy) / (1 - from / to);
  return {scaled(&CrossSections::rayleigh), scaled(&CrossSections::compton),
          scaled(&CrossSections::photo),
          rows_[row].pair > 0 ? scaled(&CrossSections::pair)
                              : rows_[row + 1].pair * excess * excess * excess};
}

const ElementCrossSections& element_cross_sections(int z) {
  static std::array<std::once_flag, heaviest_element + 1> made;
  static std::array<std::optional<ElementCrossSections>, heaviest_element + 1> elements;
  std::call_once(made.at(z), [&] { elements[z].emplace(z); });
  return elements[z].value();
}

std::vector<float> cuts_of(const MassFractions& fractions) {
  std::vector<float> cuts;
  for (const auto& [z, fraction] : fractions)
    std::ranges::copy(element_cross_sections(z).cuts(), std::back_inserter(cuts));
  return cuts;
}

CrossSections cross_sections_of(const MassFractions& fractions, float energy, EdgeSide side) {
  CrossSections sum;
  for (const auto& [z, fraction] : fractions) {
    const CrossSections part = element_cross_sections(z).at(energy, side);
    sum.rayleigh += fraction * part.rayleigh;
    sum.compton += fraction * part.compton;
    sum.photo += fraction * part.photo;
    sum.pair += fraction * part.pair;
  }
  return sum;
}

}  // namespace mcsim
