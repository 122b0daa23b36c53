#include "core/io/yaml/units.hpp"

#include <algorithm>
#include <array>
#include <numbers>

#include "core/scenario/keys.hpp"

namespace mcsim::scenario_io {
namespace {

using keys::length_names;
constexpr std::array length_decades{-6, -3, 0, 1, 3};
constexpr std::array lengths_in_mm{1e-6, 1e-3, 1.0, 10.0, 1000.0};
constexpr auto time_names = std::to_array<std::string_view>({"fs", "ps", "ns", "us", "ms", "s"});
constexpr std::array time_decades{-6, -3, 0, 3, 6, 9};
constexpr auto power_names = std::to_array<std::string_view>({"pW", "nW", "uW", "mW", "W", "kW"});
constexpr std::array power_decades{-12, -9, -6, -3, 0, 3};
constexpr auto energy_names = std::to_array<std::string_view>({"nJ", "uJ", "mJ", "J"});
constexpr std::array energy_decades{-9, -6, -3, 0};
constexpr auto photon_energy_names = std::to_array<std::string_view>({"eV", "keV", "MeV"});
constexpr std::array photon_energy_decades{-3, 0, 3};
constexpr auto density_names =
    std::to_array<std::string_view>({"g/cm3", "g/cc", "g/ml", "mg/cm3", "kg/m3"});
constexpr std::array density_decades{0, 0, 0, -3, -3};

constexpr auto frequency_names = std::to_array<std::string_view>({"Hz", "kHz", "MHz", "GHz"});
constexpr std::array frequency_decades{-6, -3, 0, 3};
constexpr auto irradiance_names =
    std::to_array<std::string_view>({"W/m2", "mW/cm2", "mW/mm2", "W/cm2", "W/mm2"});
constexpr std::array irradiance_decades{-1, 0, 2, 3, 5};
constexpr auto duration_names = std::to_array<std::string_view>({"ms", "s", "min", "h"});
constexpr std::array<Conversion, 4> durations{{{-3}, {0}, {0, 60}, {0, 3600}}};

constexpr auto charge_names = std::to_array<std::string_view>({"uAs", "mAs", "As"});
constexpr std::array charge_decades{-3, 0, 3};
constexpr auto voltage_names = std::to_array<std::string_view>({"V", "kV", "kVp"});
constexpr std::array voltage_decades{-3, 0, 0};
constexpr auto rate_names = std::to_array<std::string_view>({"/s", "1/s", "n/s", "s^-1", "s-1"});
constexpr std::array rate_decades{0, 0, 0, 0, 0};
constexpr auto activity_names =
    std::to_array<std::string_view>({"Bq", "kBq", "MBq", "GBq", "TBq", "uCi", "mCi", "Ci", "kCi"});
constexpr std::array<Conversion, 9> activities{
    {{0}, {3}, {6}, {9}, {12}, {3, 37}, {6, 37}, {9, 37}, {12, 37}}};

/// Spells a last "^2" or "^3", or its superscript, as the digit alone.
std::string with_plain_power(std::string_view unit) {
  for (const auto& [power, digit] : std::to_array<std::pair<std::string_view, char>>(
           {{"^2", '2'}, {"\u00B2", '2'}, {"^3", '3'}, {"\u00B3", '3'}})) {
    if (unit.ends_with(power))
      return std::string(unit.substr(0, unit.size() - power.size())) + digit;
  }
  return std::string(unit);
}

/// Spells both the micro sign and the Greek mu as "u".
std::string with_ascii_micro(std::string_view unit) {
  for (const std::string_view micro : {"\u00B5", "\u03BC"}) {
    if (unit.starts_with(micro)) return std::string(unit).replace(0, micro.size(), 1, 'u');
  }
  return std::string(unit);
}

std::optional<int> decades_of(std::string_view unit, Words names, std::span<const int> decades) {
  const auto index = find_in_any_case(with_ascii_micro(unit), names);
  if (!index) return std::nullopt;
  return decades[*index];
}

/// The "cm" of "/cm", "1/cm", "cm^-1" or "cm-1"; empty for anything else.
std::string_view inverted_unit(std::string_view unit) {
  for (const std::string_view prefix : {"/ ", "/", "1/"}) {
    if (unit.starts_with(prefix)) return unit.substr(prefix.size());
  }
  for (const std::string_view suffix : {"^-1", "-1", "\u207B\u00B9"}) {
    if (unit.ends_with(suffix)) return unit.substr(0, unit.size() - suffix.size());
  }
  return {};
}

std::optional<int> decades_to_own_length(std::string_view unit, const LengthUnit& own) {
  const auto decades = decades_of(unit, length_names, length_decades);
  if (!decades) return std::nullopt;
  return *decades - decades_of(own.name, length_names, length_decades).value();
}

/// For the dimensions of tissue optics.
std::optional<Conversion> find_optical_conversion(std::string_view unit, Dimension dimension,
                                                  const LengthUnit& own_length) {
  std::optional<int> decades;
  if (dimension == Dimension::wavelength) {
    decades = decades_to_own_length(unit, {"nm", 1e-6});
  } else if (dimension == Dimension::frequency && unit != "mHz") {
    decades = decades_of(unit, frequency_names, frequency_decades);
  } else if (dimension == Dimension::irradiance && !unit.starts_with('M')) {
    decades = decades_of(with_plain_power(unit), irradiance_names, irradiance_decades);
  } else if (dimension == Dimension::duration) {
    if (const auto index = find_in_any_case(unit, duration_names)) return durations[*index];
  } else if (unit.ends_with("/s")) {
    std::string length = with_plain_power(unit.substr(0, unit.size() - 2));
    const bool is_area = length.ends_with('2');
    if (is_area) length.pop_back();
    if (dimension == (is_area ? Dimension::diffusivity : Dimension::speed))
      decades = decades_to_own_length(length, own_length);
    if (decades && is_area) *decades *= 2;
  }
  return decades ? std::optional(Conversion{*decades}) : std::nullopt;
}

/// Reads such as "/um^3", "cm-3" or "/mL".
std::optional<Conversion> find_per_volume(std::string_view unit, const LengthUnit& own_length) {
  constexpr auto litres = std::to_array<std::string_view>({"L", "mL", "cc", "uL", "nL"});
  constexpr std::array litre_decades{6, 3, 3, 0, -3};  // In cubic millimetres.
  std::string volume = with_plain_power(inverted_unit(unit));
  for (const std::string_view suffix : {"^-3", "-3", "\u207B\u00B3"}) {
    if (volume.empty() && unit.ends_with(suffix))
      volume = std::string(unit.substr(0, unit.size() - suffix.size())) + '3';
  }
  if (const auto decades = decades_of(volume, litres, litre_decades))
    return Conversion{-*decades - 3 * decades_to_own_length("mm", own_length).value()};
  if (!volume.ends_with('3')) return std::nullopt;
  volume.pop_back();
  const auto decades = decades_to_own_length(volume, own_length);
  return decades ? std::optional(Conversion{-3 * *decades}) : std::nullopt;
}

std::optional<Conversion> find_molarity(std::string_view unit) {
  constexpr auto names = std::to_array<std::string_view>(
      {"pM", "nM", "uM", "mM", "M", "pmol/L", "nmol/L", "umol/L", "mmol/L", "mol/L"});
  constexpr std::array decades{-12, -9, -6, -3, 0, -12, -9, -6, -3, 0};
  if (unit.ends_with('m')) return std::nullopt;  // A length must not pass for one.
  const auto found = decades_of(unit, names, decades);
  return found ? std::optional(Conversion{*found}) : std::nullopt;
}

/// For the dimensions of sources of radiation.
std::optional<Conversion> find_source_conversion(std::string_view unit, Dimension dimension) {
  std::optional<int> decades;
  if (dimension == Dimension::charge) decades = decades_of(unit, charge_names, charge_decades);
  if (dimension == Dimension::voltage) decades = decades_of(unit, voltage_names, voltage_decades);
  if (dimension == Dimension::rate) decades = decades_of(unit, rate_names, rate_decades);
  // Milli and mega must not pass for each other.
  if (dimension == Dimension::activity && !unit.starts_with("mB") && !unit.starts_with("mb") &&
      !unit.starts_with("MC")) {
    if (const auto index = find_in_any_case(with_ascii_micro(unit), activity_names))
      return activities[*index];
  }
  return decades ? std::optional(Conversion{*decades}) : std::nullopt;
}

}  // namespace

std::optional<Conversion> find_conversion(std::string_view unit, Dimension dimension,
                                          const LengthUnit& own_length) {
  if (unit.empty()) return Conversion{};
  switch (dimension) {
    case Dimension::none: break;
    case Dimension::length:
      if (const auto decades = decades_to_own_length(unit, own_length)) return Conversion{*decades};
      break;
    case Dimension::inverse_length:
      if (const auto decades = decades_to_own_length(inverted_unit(unit), own_length)) {
        return Conversion{-*decades};
      }
      break;
    case Dimension::time:
      if (const auto decades = decades_of(unit, time_names, time_decades)) {
        return Conversion{*decades};
      }
      break;
    case Dimension::angle:
      if (same_in_any_case(unit, "deg") || unit == "\u00B0") return Conversion{};
      if (same_in_any_case(unit, "rad")) return Conversion{0, 180 / std::numbers::pi};
      break;
    case Dimension::power:
    case Dimension::energy: {
      if (unit.starts_with('M')) break;  // Mega, which must not pass for milli.
      const auto decades = dimension == Dimension::power
                               ? decades_of(unit, power_names, power_decades)
                               : decades_of(unit, energy_names, energy_decades);
      if (decades) return Conversion{*decades};
      break;
    }
    case Dimension::photon_energy:
      if (unit == "meV") break;  // Milli, which must not pass for mega.
      if (const auto decades = decades_of(unit, photon_energy_names, photon_energy_decades)) {
        return Conversion{*decades};
      }
      break;
    case Dimension::density:
      if (const auto decades = decades_of(with_plain_power(unit), density_names, density_decades)) {
        return Conversion{*decades};
      }
      break;
    case Dimension::charge:
    case Dimension::activity:
    case Dimension::rate:
    case Dimension::voltage: return find_source_conversion(unit, dimension);
    case Dimension::number_density: return find_per_volume(unit, own_length);
    case Dimension::molarity: return find_molarity(unit);
    default: return find_optical_conversion(unit, dimension, own_length);
  }
  return std::nullopt;
}

bool is_unit(std::string_view text) {
  using enum Dimension;
  return !text.empty() &&
         std::ranges::any_of(
             std::array{length, inverse_length, time, angle, power, energy, photon_energy, density,
                        frequency, diffusivity, speed, irradiance, number_density, molarity},
             [&](Dimension dimension) { return find_conversion(text, dimension, {}).has_value(); });
}

std::string describe(Dimension dimension) {
  switch (dimension) {
    case Dimension::none: break;
    case Dimension::length: return "a length (" + joined(length_names) + ")";
    case Dimension::inverse_length: return "an inverse length (such as 10 /cm or 1 mm^-1)";
    case Dimension::time: return "a time (" + joined(time_names) + ")";
    case Dimension::angle: return "an angle (deg, rad)";
    case Dimension::power: return "a power (" + joined(power_names) + ")";
    case Dimension::energy: return "an energy (" + joined(energy_names) + ")";
    case Dimension::photon_energy: return "an energy (" + joined(photon_energy_names) + ")";
    case Dimension::density: return "a density (" + joined(density_names) + ")";
    case Dimension::wavelength: return "a wavelength (nm, um)";
    case Dimension::frequency: return "a frequency (" + joined(frequency_names) + ")";
    case Dimension::diffusivity: return "an area for each second (such as 1e-8 cm2/s)";
    case Dimension::speed: return "a speed (such as 1 mm/s)";
    case Dimension::irradiance: return "an irradiance (" + joined(irradiance_names) + ")";
    case Dimension::duration: return "a time (" + joined(duration_names) + ")";
    case Dimension::charge: return "a charge (" + joined(charge_names) + ")";
    case Dimension::activity: return "an activity (" + joined(activity_names) + ")";
    case Dimension::rate: return "a number for each second (such as 1e6 /s)";
    case Dimension::voltage: return "a voltage (" + joined(voltage_names) + ")";
    case Dimension::number_density:
      return "a number for each volume (such as 0.1 /um^3 or 1e9 /mL)";
    case Dimension::molarity: return "a molar concentration (pM, nM, uM, mM, M)";
  }
  return "a number with no unit";
}

std::string own_unit(Dimension dimension, const LengthUnit& length) {
  switch (dimension) {
    case Dimension::none: break;
    case Dimension::length: return length.name;
    case Dimension::inverse_length: return "1/" + length.name;
    case Dimension::time: return "ns";
    case Dimension::angle: return "degree";
    case Dimension::power: return "W";
    case Dimension::energy: return "J";
    case Dimension::photon_energy: return "keV";
    case Dimension::density: return "g/cm3";
    case Dimension::wavelength: return "nm";
    case Dimension::frequency: return "MHz";
    case Dimension::diffusivity: return length.name + "^2/s";
    case Dimension::speed: return length.name + "/s";
    case Dimension::irradiance: return "mW/cm2";
    case Dimension::duration: return "s";
    case Dimension::charge: return "mAs";
    case Dimension::activity: return "Bq";
    case Dimension::rate: return "1/s";
    case Dimension::voltage: return "kV";
    case Dimension::number_density: return "1/" + length.name + "^3";
    case Dimension::molarity: return "mol/L";
  }
  return "1";
}

LengthUnit read_length_unit(const Node& node) {
  Node in_ascii = node;
  in_ascii.text = with_ascii_micro(node.text);
  const std::size_t index = read_choice(in_ascii, length_names);
  return {std::string(length_names[index]), lengths_in_mm[index]};
}

}  // namespace mcsim::scenario_io
