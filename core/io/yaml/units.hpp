// The units that a quantity may be written in.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/io/yaml/node.hpp"
#include "core/scenario/key_rows.hpp"
#include "core/scenario/scenario.hpp"

namespace mcsim::scenario_io {

using keys::Dimension;

/// Multiplies by factor * 10^decades. The decades go into the number's exponent before it is
/// rounded, so that "200 um" and "0.2" give the same bits.
struct Conversion {
  int decades = 0;
  double factor = 1;
};

/// Converts `unit` to the scenario's own unit. Returns nothing if `dimension` has no such unit.
std::optional<Conversion> find_conversion(std::string_view unit, Dimension dimension,
                                          const LengthUnit& own_length);

/// Whether the text is a unit of any dimension.
bool is_unit(std::string_view text);

/// Names a dimension and its units for a message, as in "a length (nm, um, mm, cm, m)".
std::string describe(Dimension dimension);

/// The scenario's own unit, as a result gives it: "1/mm", "ns" ...
std::string own_unit(Dimension dimension, const LengthUnit& length);

LengthUnit read_length_unit(const Node& node);

}  // namespace mcsim::scenario_io
