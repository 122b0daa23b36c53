// Exact counts, and quantities in the scenario's own units.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/io/yaml/node.hpp"
#include "core/io/yaml/units.hpp"
#include "core/scenario/scenario.hpp"

namespace mcsim::scenario_io {

/// Kernels work in floats, where the squares and cubes of these magnitudes still fit.
inline constexpr double largest_magnitude = 1e12;
inline constexpr double smallest_size = 1e-12;

/// Both ends are included.
struct Range {
  double least = -largest_magnitude;
  double most = largest_magnitude;
  bool or_infinite = false;
};

inline constexpr Range not_negative{.least = 0};
inline constexpr Range positive{.least = smallest_size};
inline constexpr Range positive_or_infinite{.least = smallest_size, .or_infinite = true};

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

/// Three plain numbers, not all zero.
Point read_direction(const Node& node);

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

}  // namespace mcsim::scenario_io
