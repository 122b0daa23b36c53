#include "core/data/radiation.hpp"

#include <numeric>

#include "core/data/table_rows.hpp"
#include "core/data/table_texts.hpp"

namespace mcsim {
namespace {

Response dose_coefficients(Particle particle, std::string_view quantity, std::size_t column) {
  Response response{.interpolation = Interpolation::log};
  for (const auto& [words, numbers] : table_rows(table_texts::dose_coefficients)) {
    if ((words[0] == "neutron") != (particle == Particle::neutron) || words[1] != quantity)
      continue;
    response.energies.push_back(numbers[0]);
    response.values.push_back(numbers[1 + column]);
  }
  return response;
}

}  // namespace

std::vector<std::string_view> nuclide_names() {
  std::vector<std::string_view> names;
  for (const TableRow& row : table_rows(table_texts::gamma_lines)) {
    if (names.empty() || names.back() != row.words[0]) names.push_back(row.words[0]);
  }
  return names;
}

std::vector<EnergyBin> gamma_lines(std::string_view nuclide) {
  std::vector<EnergyBin> lines;
  for (const auto& [words, numbers] : table_rows(table_texts::gamma_lines)) {
    if (words[0] == nuclide) lines.push_back({numbers[0], numbers[0], numbers[1]});
  }
  return lines;
}

std::vector<Isotope> natural_isotopes(std::string_view element) {
  static const std::vector<TableRow> rows = table_rows(table_texts::isotopes);
  std::vector<Isotope> found;
  for (const auto& [words, numbers] : rows) {
    if (words[0] == element) found.push_back({static_cast<int>(numbers[0]), numbers[1]});
  }
  return found;
}

bool has_strong_xrays(std::string_view nuclide) {
  constexpr auto nuclides = std::to_array<std::string_view>(
      {"Am-241", "Ba-133", "Cd-109", "Eu-152", "I-123", "In-111", "Lu-177"});
  return std::ranges::count(nuclides, nuclide) > 0;
}

Response ambient_dose_coefficients(Particle particle) {
  return dose_coefficients(particle, "ambient", 0);
}

Response effective_dose_coefficients(Particle particle, Irradiation irradiation) {
  return dose_coefficients(particle, "effective", static_cast<std::size_t>(irradiation));
}

std::vector<CtTissue> schneider_tissues() {
  const std::vector<TableRow> rows = table_rows(table_texts::hounsfield);
  const std::vector<double>& elements = rows.front().numbers;
  const Polyline densities = schneider_densities();
  std::vector<CtTissue> tissues;
  for (const auto& [words, numbers] : rows) {
    if (!words[0].starts_with("ct_")) continue;
    CtTissue tissue{
        std::string(words[0]), static_cast<int>(numbers[0]), {densities.at(numbers[0]), {}}};
    const double sum = std::accumulate(numbers.begin() + 1, numbers.end(), 0.0);
    for (std::size_t i = 0; i < elements.size(); ++i) {
      if (numbers[i + 1] > 0)
        tissue.xray.mass_fractions[static_cast<int>(elements[i])] = numbers[i + 1] / sum;
    }
    tissues.push_back(std::move(tissue));
  }
  return tissues;
}

Polyline schneider_densities() {
  Polyline densities;
  for (const auto& [words, numbers] : table_rows(table_texts::hounsfield)) {
    if (words[0] != "density") continue;
    densities.xs.push_back(numbers[0]);
    densities.ys.push_back(numbers[1]);
  }
  return densities;
}

}  // namespace mcsim
