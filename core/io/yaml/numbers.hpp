// Exact counts, and quantities with units, to and from text. Values are in the scenario's own
// units.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/yaml/units.hpp"

namespace mcsim::scenario_io {

using keys::largest_magnitude;
using keys::not_negative;
using keys::positive;
using keys::Range;
using keys::smallest_size;

/// What a reader made of a swept value, from which the sweep learns its coordinates and units.
struct NumberRead {
  std::optional<double> value;
  Dimension dimension = Dimension::none;
};

std::uint64_t read_count(const Node& node, std::uint64_t least, std::uint64_t most);

/// Reads a number with no dimension.
double read_number(const Node& node, Range range);

double read_quantity(const Node& node, Dimension dimension, const LengthUnit& unit,
                     Range range = {});

/// Fails on a list such as "[0, 1,5]".
void refuse_decimal_commas(const std::vector<Node>& items);

/// Reads a list of any length.
std::vector<double> read_quantities(const Node& node, Dimension dimension, const LengthUnit& unit,
                                    Range range = {});

Point read_point(const Node& node, Dimension dimension, const LengthUnit& unit, Range range = {});

/// A number, and whatever follows it, such as a unit that we do not know.
struct LeadingNumber {
  double value;
  std::string_view rest;
};
std::optional<LeadingNumber> leading_number(std::string_view text);

/// Whether the text is a number with no unit.
bool is_plain_number(std::string_view text);
/// Whether the user wrote the value without a unit. A swept value does not count, since the
/// resolved text of a sweep has dropped its unit.
bool is_plain_number(const Node& node);

/// The shortest text that reads back as the same double.
std::string number_text(double value);

/// The value to that many digits, which drops the rounding errors of one that was worked out.
std::string rough_text(double value, int digits = 6);
/// The number that this text reads back as, so that 0.1 + 0.2 gives 0.3 as it would be typed.
double round_to_digits(double value, int digits);

/// The exact values as a YAML list, such as "[1, 2.5]".
std::string list_text(std::span<const double> values);

double sum_of(const std::vector<double>& values);

/// Divides weights by their sum, which must be positive. Weights that add up to 1 already are left
/// as they are, so that those of a resolved text read back exactly.
std::vector<double> shares_of(std::vector<double> weights);

}  // namespace mcsim::scenario_io
