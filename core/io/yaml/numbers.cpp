#include "core/io/yaml/numbers.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>

#include "core/scenario/parse_number.hpp"

namespace mcsim::scenario_io {
namespace {

constexpr std::string_view comma_advice = "write numbers with a decimal point and no commas";

/// digits * 10^exponent, exactly as written.
struct Decimal {
  bool negative = false;
  std::string digits;
  std::int64_t exponent = 0;
};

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

/// Tells a sweep that sets the node what its value was read as, and returns that value.
double noted(const Node& node, double value, Dimension dimension) {
  if (node.swept) *node.swept = {value, dimension};
  return value;
}

}  // namespace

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

bool is_plain_number(std::string_view text) {
  const auto number = leading_number(text);
  return number && number->rest.empty();
}

bool is_plain_number(const Node& node) { return !node.swept && is_plain_number(node.text); }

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

double round_to_digits(double value, int digits) {
  return parse_double(rough_text(value, digits)).value_or(value);
}

std::string list_text(std::span<const double> values) {
  std::string text;
  for (const double value : values) add_to_list(text, number_text(value));
  return "[" + text + "]";
}

double sum_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

std::vector<double> shares_of(std::vector<double> weights) {
  const double sum = sum_of(weights);
  if (std::abs(sum - 1) <= 0x1p-51 * static_cast<double>(weights.size())) return weights;
  for (double& weight : weights) weight /= sum;
  return weights;
}

}  // namespace mcsim::scenario_io
