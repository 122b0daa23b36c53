#include "core/io/yaml/numbers.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <numbers>

#include "core/scenario/keys.hpp"
#include "core/scenario/parse_number.hpp"

namespace mcsim::scenario_io {
namespace {

using keys::length_names;
constexpr std::array length_decades{-6, -3, 0, 1, 3};
constexpr std::array lengths_in_mm{1e-6, 1e-3, 1.0, 10.0, 1000.0};
constexpr auto time_names = std::to_array<std::string_view>({"fs", "ps", "ns", "us", "ms", "s"});
constexpr std::array time_decades{-6, -3, 0, 3, 6, 9};
constexpr auto power_names = std::to_array<std::string_view>({"uW", "mW", "W", "kW"});
constexpr std::array power_decades{-6, -3, 0, 3};
constexpr auto energy_names = std::to_array<std::string_view>({"nJ", "uJ", "mJ", "J"});
constexpr std::array energy_decades{-9, -6, -3, 0};
constexpr auto photon_energy_names = std::to_array<std::string_view>({"eV", "keV", "MeV"});
constexpr std::array photon_energy_decades{-3, 0, 3};
constexpr auto density_names =
    std::to_array<std::string_view>({"g/cm3", "g/cc", "g/ml", "mg/cm3", "kg/m3"});
constexpr std::array density_decades{0, 0, 0, -3, -3};

/// Spells "^3" and the superscript as "3".
std::string with_plain_cube(std::string_view unit) {
  for (const std::string_view cube : {"^3", "\u00B3"}) {
    if (unit.ends_with(cube)) return std::string(unit.substr(0, unit.size() - cube.size())) + "3";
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

constexpr std::string_view comma_advice = "write numbers with a decimal point and no commas";

/// digits * 10^exponent, exactly as written.
struct Decimal {
  bool negative = false;
  std::string digits;
  std::int64_t exponent = 0;
};

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// True for a minus, the typographic one included.
bool take_sign(std::string_view& text) {
  return !take_prefix(text, "+") && (take_prefix(text, "-") || take_prefix(text, "\u2212"));
}

/// Skips each underscore that lies between two digits.
std::string take_digits(std::string_view& text) {
  std::string digits;
  while (!text.empty() && is_digit(text.front())) {
    digits += text.front();
    const bool separated = text.size() > 2 && text[1] == '_' && is_digit(text[2]);
    text.remove_prefix(separated ? 2 : 1);
  }
  return digits;
}

std::int64_t take_exponent(std::string_view& text) {
  std::string_view rest = text;
  if (!take_prefix(rest, "e") && !take_prefix(rest, "E")) return 0;
  const bool negative = take_sign(rest);
  const std::string digits = take_digits(rest);
  int exponent = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), exponent).ec != std::errc{}) {
    return 0;
  }
  text = rest;
  return negative ? -exponent : exponent;
}

/// Leaves in `text` whatever follows the number.
std::optional<Decimal> take_decimal(std::string_view& text) {
  Decimal decimal;
  decimal.negative = take_sign(text);
  decimal.digits = take_digits(text);
  const std::string fraction = take_prefix(text, ".") ? take_digits(text) : "";
  decimal.digits += fraction;
  if (decimal.digits.empty()) return std::nullopt;
  decimal.exponent = take_exponent(text) - static_cast<std::int64_t>(fraction.size());
  return decimal;
}

/// No-break spaces come with values copied from papers.
void skip_spaces(std::string_view& text) {
  while (take_prefix(text, " ") || take_prefix(text, "\t") || take_prefix(text, "\u00A0") ||
         take_prefix(text, "\u202F")) {
  }
}

/// Empty for a fraction, a negative number or one past 64 bits.
std::optional<std::uint64_t> to_whole_number(Decimal decimal) {
  std::string& digits = decimal.digits;
  if (digits.find_first_not_of('0') == std::string::npos) return 0;
  for (; digits.back() == '0'; digits.pop_back()) ++decimal.exponent;
  constexpr int most_digits = 20;
  if (decimal.negative || decimal.exponent < 0 || decimal.exponent > most_digits) {
    return std::nullopt;
  }
  digits.append(static_cast<std::size_t>(decimal.exponent), '0');
  std::uint64_t value = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc{}) {
    return std::nullopt;
  }
  return value;
}

/// Empty if no double can hold it.
std::optional<double> to_double(const Decimal& decimal, Conversion conversion) {
  const std::optional<double> value =
      parse_double(decimal.digits + "e" + std::to_string(decimal.exponent + conversion.decades));
  if (!value) return std::nullopt;
  return (decimal.negative && *value != 0 ? -*value : *value) * conversion.factor;
}

bool is_infinity(std::string_view text) {
  constexpr auto spellings = std::to_array<std::string_view>({"inf", ".inf", "infinity"});
  take_prefix(text, "+");
  return find_in_any_case(text, spellings).has_value();
}

/// Such as "100.000", which is a hundred thousand in much of the world.
bool may_group_thousands(std::string_view text) {
  return text.size() <= 7 && text.ends_with(".000");
}

std::string_view advice_on(const Node& node) {
  return node.text.find(',') == std::string::npos ? "" : comma_advice;
}

std::string describe_range(Range range, Dimension dimension, const LengthUnit& unit) {
  std::string text = "from " + number_text(range.least) + " to " + number_text(range.most);
  if (dimension == Dimension::inverse_length) {
    text += " /" + unit.name;
  } else if (dimension != Dimension::none) {
    text += " " + (dimension == Dimension::angle ? "deg" : own_unit(dimension, unit));
  }
  return text + (range.or_infinite ? " or inf" : "");
}

double noted(const Node& node, double value, Dimension dimension) {
  if (node.swept) *node.swept = {value, dimension};
  return value;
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
      if (const auto decades = decades_of(with_plain_cube(unit), density_names, density_decades)) {
        return Conversion{*decades};
      }
      break;
  }
  return std::nullopt;
}

bool is_unit(std::string_view text) {
  using enum Dimension;
  return !text.empty() &&
         std::ranges::any_of(
             std::array{length, inverse_length, time, angle, power, energy, photon_energy, density},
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
  }
  return "1";
}

LengthUnit read_length_unit(const Node& node) {
  Node in_ascii = node;
  in_ascii.text = with_ascii_micro(node.text);
  const std::size_t index = read_choice(in_ascii, length_names);
  return {std::string(length_names[index]), lengths_in_mm[index]};
}

// YAML reads "[0, 1,5]" as three numbers. A bare comma between whole numbers is taken as a
// separator only in a list that puts a space after none of its commas.
void refuse_decimal_commas(const std::vector<Node>& items) {
  const Node* suspect = nullptr;
  bool any_spaced = false;
  for (std::size_t index = 1; index < items.size(); ++index) {
    const Node& left = items[index - 1];
    const Node& right = items[index];
    if (left.location.line != right.location.line) continue;
    const int gap = right.location.column - left.location.column - std::ssize(left.text);
    any_spaced = any_spaced || gap > 1;
    const bool has_point = (left.text + right.text).find('.') != std::string::npos;
    const bool between_digits = !left.text.empty() && is_digit(left.text.back()) &&
                                !right.text.empty() && is_digit(right.text.front());
    if (!suspect && gap == 1 && between_digits && !has_point) suspect = &left;
  }
  if (suspect && any_spaced) {
    suspect->fail(in_quotes(suspect[0].text + "," + suspect[1].text) +
                  " could be one number or two; write a decimal point, or a space after the comma");
  }
}

std::uint64_t read_count(const Node& node, std::uint64_t least, std::uint64_t most) {
  const std::string expected =
      "a whole number from " + std::to_string(least) + " to " + std::to_string(most);
  std::string_view text = node.scalar(expected);
  constexpr std::string_view grouping_advice = "group digits with underscores, as in 20_000";
  if (may_group_thousands(text) || text.find_first_of(", '") != std::string_view::npos ||
      std::ranges::count(text, '.') > 1) {
    node.fail_expecting(expected, grouping_advice);
  }
  const auto decimal = take_decimal(text);
  if (!decimal || !text.empty()) node.fail_expecting(expected);
  const auto count = to_whole_number(*decimal);
  if (!count || *count < least || *count > most) node.fail_expecting(expected);
  if (node.swept && *count > std::uint64_t{1} << 53) {
    node.fail_expecting("at most 2^53 in a sweep, whose coordinates are doubles");
  }
  noted(node, static_cast<double>(*count), Dimension::none);
  return *count;
}

double read_number(const Node& node, Range range) {
  return read_quantity(node, Dimension::none, {}, range);
}

double read_quantity(const Node& node, Dimension dimension, const LengthUnit& unit, Range range) {
  std::string_view text = node.scalar("a number");
  if (is_infinity(text)) {
    if (!range.or_infinite) node.fail_expecting("finite");
    return noted(node, infinity, dimension);
  }
  const auto decimal = take_decimal(text);
  if (!decimal) node.fail_expecting("a number", advice_on(node));
  skip_spaces(text);
  const auto conversion = find_conversion(text, dimension, unit);
  if (!conversion) node.fail_expecting(describe(dimension), advice_on(node));
  const auto value = to_double(*decimal, *conversion);
  if (!value) node.fail_expecting("within the range of a double");
  if (*value < range.least || *value > range.most) {
    node.fail_expecting(describe_range(range, dimension, unit));
  }
  return noted(node, *value, dimension);
}

std::vector<double> read_quantities(const Node& node, Dimension dimension, const LengthUnit& unit,
                                    Range range) {
  refuse_decimal_commas(node.items());
  std::vector<double> values;
  for (const Node& item : node.items()) {
    values.push_back(read_quantity(item, dimension, unit, range));
  }
  return values;
}

Point read_point(const Node& node, Dimension dimension, const LengthUnit& unit, Range range) {
  Point point{};
  if (node.kind != Node::Kind::list || node.children.size() != point.size()) {
    const bool too_long = node.kind == Node::Kind::list && node.children.size() > point.size();
    node.fail_expecting("three numbers, [x, y, z]", too_long ? comma_advice : "");
  }
  for (std::size_t axis = 0; axis < point.size(); ++axis) {
    point[axis] = read_quantity(node.children[axis], dimension, unit, range);
  }
  return point;
}

std::optional<LeadingNumber> leading_number(std::string_view text) {
  const auto decimal = take_decimal(text);
  const auto value = decimal ? to_double(*decimal, {}) : std::nullopt;
  if (!value) return std::nullopt;
  skip_spaces(text);
  return LeadingNumber{*value, text};
}

std::string number_text(double value) {
  if (value == infinity) return ".inf";
  if (value == 0) return "0";  // Also for -0, which reads back as 0.
  std::array<char, 32> buffer{};
  const auto written = std::to_chars(buffer.data(), buffer.data() + buffer.size(), value,
                                     std::chars_format::general);
  std::string text(buffer.data(), written.ptr);
  // YAML 1.1 readers, such as PyYAML, take 1e-05 for a string and 1.0e-05 for a number.
  const std::size_t exponent = text.find('e');
  if (exponent != std::string::npos && text.find('.') == std::string::npos) {
    text.insert(exponent, ".0");
  }
  return text;
}

std::string rough_text(double value, int digits) {
  std::array<char, 32> buffer{};
  const auto written = std::to_chars(buffer.data(), buffer.data() + buffer.size(), value,
                                     std::chars_format::general, digits);
  return {buffer.data(), written.ptr};
}

std::string list_text(std::span<const double> values) {
  std::string text;
  for (const double value : values) text += (text.empty() ? "" : ", ") + number_text(value);
  return "[" + text + "]";
}

}  // namespace mcsim::scenario_io
