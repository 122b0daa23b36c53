#include "core/io/yaml/units.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <span>
#include <stdexcept>

#include "core/scenario/keys.hpp"

namespace mcsim::scenario_io {
namespace {

struct Unit {
  std::string_view name;
  Conversion conversion;
};

// Lengths are converted to mm, and volumes to cubic mm. The rest are converted to mcsim's own unit.
constexpr Unit length_units[]{{"nm", {-6}}, {"um", {-3}}, {"mm", {0}}, {"cm", {1}}, {"m", {3}}};
constexpr Unit litre_units[]{{"L", {6}}, {"mL", {3}}, {"cc", {3}}, {"uL", {0}}, {"nL", {-3}}};
constexpr Unit time_units[]{{"fs", {-6}}, {"ps", {-3}}, {"ns", {0}},
                            {"us", {3}},  {"ms", {6}},  {"s", {9}}};
constexpr Unit angle_units[]{{"deg", {0}}, {"\u00B0", {0}}, {"rad", {0, 180 / std::numbers::pi}}};
constexpr Unit power_units[]{{"pW", {-12}}, {"nW", {-9}}, {"uW", {-6}},
                             {"mW", {-3}},  {"W", {0}},   {"kW", {3}}};
constexpr Unit energy_units[]{{"nJ", {-9}}, {"uJ", {-6}}, {"mJ", {-3}}, {"J", {0}}};
constexpr Unit photon_energy_units[]{{"eV", {-3}}, {"keV", {0}}, {"MeV", {3}}};
constexpr Unit density_units[]{
    {"g/cm3", {0}}, {"g/cc", {0}}, {"g/ml", {0}}, {"mg/cm3", {-3}}, {"kg/m3", {-3}}};
constexpr Unit frequency_units[]{{"Hz", {-6}}, {"kHz", {-3}}, {"MHz", {0}}, {"GHz", {3}}};
constexpr Unit irradiance_units[]{
    {"W/m2", {-1}}, {"mW/cm2", {0}}, {"mW/mm2", {2}}, {"W/cm2", {3}}, {"W/mm2", {5}}};
constexpr Unit duration_units[]{{"ms", {-3}}, {"s", {0}}, {"min", {0, 60}}, {"h", {0, 3600}}};
constexpr Unit charge_units[]{{"uAs", {-3}}, {"mAs", {0}}, {"As", {3}}};
constexpr Unit activity_units[]{{"Bq", {0}},      {"kBq", {3}},    {"MBq", {6}},
                                {"GBq", {9}},     {"TBq", {12}},   {"uCi", {3, 37}},
                                {"mCi", {6, 37}}, {"Ci", {9, 37}}, {"kCi", {12, 37}}};
constexpr Unit rate_units[]{{"/s", {0}}, {"1/s", {0}}, {"n/s", {0}}, {"s^-1", {0}}, {"s-1", {0}}};
constexpr Unit voltage_units[]{{"V", {-3}}, {"kV", {0}}, {"kVp", {0}}};
constexpr Unit molarity_units[]{
    {"pM", {-12}},     {"nM", {-9}},     {"uM", {-6}},     {"mM", {-3}},     {"M", {0}},
    {"pmol/L", {-12}}, {"nmol/L", {-9}}, {"umol/L", {-6}}, {"mmol/L", {-3}}, {"mol/L", {0}}};

struct DimensionInfo {
  Dimension dimension;
  std::string_view noun;
  std::string_view own_unit;    ///< "{}" stands for the scenario's length unit.
  std::span<const Unit> units;  ///< It is empty if they are made of lengths.
  std::string_view examples{};  ///< If there are any, messages give these in place of `units`.
};

constexpr DimensionInfo dimensions[]{
    {Dimension::length, "a length", "{}", {}, "nm, um, mm, cm, m"},
    {Dimension::inverse_length, "an inverse length", "1/{}", {}, "such as 10 /cm or 1 mm^-1"},
    {Dimension::time, "a time", "ns", time_units},
    {Dimension::angle, "an angle", "degree", angle_units, "deg, rad"},
    {Dimension::power, "a power", "W", power_units},
    {Dimension::energy, "an energy", "J", energy_units},
    {Dimension::photon_energy, "an energy", "keV", photon_energy_units},
    {Dimension::density, "a density", "g/cm3", density_units},
    {Dimension::wavelength, "a wavelength", "nm", {}, "nm, um"},
    {Dimension::frequency, "a frequency", "MHz", frequency_units},
    {Dimension::diffusivity, "an area for each second", "{}^2/s", {}, "such as 1e-8 cm2/s"},
    {Dimension::speed, "a speed", "{}/s", {}, "such as 1 mm/s"},
    {Dimension::irradiance, "an irradiance", "mW/cm2", irradiance_units},
    {Dimension::duration, "a time", "s", duration_units},
    {Dimension::charge, "a charge", "mAs", charge_units},
    {Dimension::activity, "an activity", "Bq", activity_units},
    {Dimension::rate, "a number for each second", "1/s", rate_units, "such as 1e6 /s"},
    {Dimension::voltage, "a voltage", "kV", voltage_units},
    {Dimension::number_density,
     "a number for each volume",
     "1/{}^3",
     {},
     "such as 0.1 /um^3 or 1e9 /mL"},
    {Dimension::molarity, "a molar concentration", "mol/L", molarity_units, "pM, nM, uM, mM, M"}};

const DimensionInfo& dimension_info(Dimension dimension) {
  for (const DimensionInfo& info : dimensions) {
    if (info.dimension == dimension) return info;
  }
  throw std::logic_error("a dimension is missing from the table of units");
}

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

std::optional<Conversion> look_up_unit(std::string_view typed, std::span<const Unit> units) {
  const std::string name = with_plain_power(with_ascii_micro(typed));
  for (const Unit& unit : units) {
    if (same_in_any_case(name, unit.name)) return unit.conversion;
  }
  return std::nullopt;
}

/// Letter case is ignored in units, except where it makes another unit or word. So mega does not
/// pass for milli, nor a length for a concentration.
bool is_lookalike(std::string_view unit, Dimension dimension) {
  switch (dimension) {
    case Dimension::power:
    case Dimension::energy:
    case Dimension::irradiance: return unit.starts_with('M');
    case Dimension::photon_energy: return unit == "meV";
    case Dimension::frequency: return unit == "mHz";
    case Dimension::charge: return unit == "as";
    case Dimension::activity:
      return unit.starts_with("mB") || unit.starts_with("mb") || unit.starts_with("MC");
    case Dimension::molarity: return unit.ends_with('m');
    default: return false;
  }
}

/// From `unit` to the length `own`, both raised to `power`.
std::optional<Conversion> find_length(std::string_view unit, std::string_view own, int power) {
  const std::optional<Conversion> to_mm = look_up_unit(unit, length_units);
  if (!to_mm) return std::nullopt;
  return Conversion{power * (to_mm->decades - look_up_unit(own, length_units).value().decades)};
}

/// Reads such as "mm/s" if `power` is 1, and "cm^2/s" if it is 2.
std::optional<Conversion> find_per_second(std::string_view unit, std::string_view own, int power) {
  if (!unit.ends_with("/s")) return std::nullopt;
  std::string length = with_plain_power(unit.substr(0, unit.size() - 2));
  if (length.ends_with('2') != (power == 2)) return std::nullopt;
  if (power == 2) length.pop_back();
  return find_length(length, own, power);
}

/// Reads such as "/um^3", "cm-3" or "/mL".
std::optional<Conversion> find_per_volume(std::string_view unit, std::string_view own) {
  std::string volume = with_plain_power(inverted_unit(unit));
  for (const std::string_view suffix : {"^-3", "-3", "\u207B\u00B3"}) {
    if (volume.empty() && unit.ends_with(suffix))
      volume = std::string(unit.substr(0, unit.size() - suffix.size())) + '3';
  }
  if (const auto litres = look_up_unit(volume, litre_units))
    return Conversion{find_length("mm", own, -3).value().decades - litres->decades};
  if (!volume.ends_with('3')) return std::nullopt;
  volume.pop_back();
  return find_length(volume, own, -3);
}

}  // namespace

std::optional<Conversion> find_conversion(std::string_view unit, Dimension dimension,
                                          const LengthUnit& own_length) {
  if (unit.empty()) return Conversion{};
  if (is_lookalike(unit, dimension)) return std::nullopt;
  const std::string& own = own_length.name;
  switch (dimension) {
    case Dimension::none: return std::nullopt;
    case Dimension::length: return find_length(unit, own, 1);
    case Dimension::wavelength: return find_length(unit, "nm", 1);
    case Dimension::inverse_length: return find_length(inverted_unit(unit), own, -1);
    case Dimension::speed: return find_per_second(unit, own, 1);
    case Dimension::diffusivity: return find_per_second(unit, own, 2);
    case Dimension::number_density: return find_per_volume(unit, own);
    default: return look_up_unit(unit, dimension_info(dimension).units);
  }
}

bool is_unit(std::string_view text) {
  return !text.empty() && std::ranges::any_of(dimensions, [&](const DimensionInfo& info) {
    return find_conversion(text, info.dimension, {}).has_value();
  });
}

std::string describe(Dimension dimension) {
  if (dimension == Dimension::none) return "a number with no unit";
  const DimensionInfo& info = dimension_info(dimension);
  std::string names;
  for (const Unit& unit : info.units) add_to_list(names, unit.name);
  return std::string(info.noun) + " (" +
         (info.examples.empty() ? names : std::string(info.examples)) + ")";
}

std::string own_unit(Dimension dimension, const LengthUnit& length) {
  if (dimension == Dimension::none) return "1";
  std::string unit(dimension_info(dimension).own_unit);
  const std::size_t place = unit.find("{}");
  return place == std::string::npos ? unit : unit.replace(place, 2, length.name);
}

LengthUnit read_length_unit(const Node& node) {
  constexpr std::array lengths_in_mm{1e-6, 1e-3, 1.0, 10.0, 1000.0};
  Node in_ascii = node;
  in_ascii.text = with_ascii_micro(node.text);
  const std::size_t index = read_choice(in_ascii, keys::length_names);
  return {std::string(keys::length_names[index]), lengths_in_mm[index]};
}

}  // namespace mcsim::scenario_io
