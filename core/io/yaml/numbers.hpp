// Exact counts, and quantities with units, to and from text. Values are in the scenario's own
// units.
#pragma once

#include <cmath>
#include <cstdint>
#include <numeric>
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

/// A number with no dimension.
double read_number(const Node& node, Range range);

double read_quantity(const Node& node, Dimension dimension, const LengthUnit& unit,
                     Range range = {});

/// Fails on a list such as "[0, 1,5]".
void refuse_decimal_commas(const std::vector<Node>& items);

/// A list of any length.
std::vector<double> read_quantities(const Node& node, Dimension dimension, const LengthUnit& unit,
                                    Range range = {});

Point read_point(const Node& node, Dimension dimension, const LengthUnit& unit, Range range = {});

/// A number, and whatever follows it, such as a unit that we do not know.
struct LeadingNumber {
  double value;
  std::string_view rest;
};
std::optional<LeadingNumber> leading_number(std::string_view text);

/// The shortest text that reads back as the same double.
std::string number_text(double value);

/// To that many digits, which drops the rounding errors of a value that was worked out.
std::string rough_text(double value, int digits = 6);

/// Such as "[1, 2.5]", exactly.
std::string list_text(std::span<const double> values);

inline double sum_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

/// The sum must be positive. Shares are left as they are, so that written ones read back exactly.
inline std::vector<double> shares_of(std::vector<double> weights) {
  const double sum = sum_of(weights);
  if (std::abs(sum - 1) <= 0x1p-51 * static_cast<double>(weights.size())) return weights;
  for (double& weight : weights) weight /= sum;
  return weights;
}

}  // namespace mcsim::scenario_io
