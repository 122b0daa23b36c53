#include "core/data/tissue.hpp"

#include <numbers>

#include "core/data/table_rows.hpp"
#include "core/data/table_texts.hpp"
#include "core/scenario/host_functions.hpp"

namespace mcsim {
namespace {

/// The first column of a table, and another times `factor`.
OpticalSpectrum column_of(const char* table, int column, double factor) {
  OpticalSpectrum spectrum;
  for (const TableRow& row : table_rows(table)) {
    spectrum.wavelengths.push_back(row.numbers[0]);
    spectrum.values.push_back(row.numbers[column] * factor);
  }
  return spectrum;
}

}  // namespace

const OpticalSpectrum& built_in_absorber(std::size_t number) {
  // From a decadic extinction in 1 / (cm mol/L), for 150 g/L of 64,500 g/mol.
  constexpr double whole_blood = std::numbers::ln10 * 150 / 64'500 / 10;
  constexpr double melanin_power = 3.33;
  static const std::array<OpticalSpectrum, absorber_names.size()> all{
      column_of(table_texts::haemoglobin, 1, whole_blood),
      column_of(table_texts::haemoglobin, 2, whole_blood),
      column_of(table_texts::water, 1, 1),
      column_of(table_texts::lipid, 1, 1),
      {.at_500nm = 6.6e10 * portable_exp(-melanin_power * portable_log(500)),
       .power = melanin_power}};
  return all.at(number);
}

OpticalSpectrum typical_scattering(std::size_t number) {
  // The value at 500 nm, the power of the Mie part, and the Rayleigh share.
  constexpr std::array<std::array<double, 3>, tissue_names.size()> means{{{4.8, 0.702, 0.409},
                                                                          {2.74, 1.087, 0.315},
                                                                          {1.87, 0.685, 0.288},
                                                                          {1.53, 0.326, 0.022},
                                                                          {1.91, 1.091, 0.153},
                                                                          {2.92, 0.644, 0.489},
                                                                          {1.93, 0.447, 0.174}}};
  const auto [at_500nm, power, rayleigh] = means.at(number);
  return {.at_500nm = at_500nm, .power = power, .rayleigh = rayleigh};
}

}  // namespace mcsim
