// The functions that turn the mean scores of several bins into one result.
#pragma once

#include <array>

#include "core/setup/outputs.hpp"

namespace mcsim {

inline constexpr std::size_t max_formula_terms = 4;
using TermValues = std::array<double, max_formula_terms>;

/// A value, with its derivative by each term.
struct Linearised {
  double value = 0;
  TermValues slopes{};
};

/// The result is not finite where the formula would divide by zero.
Linearised evaluate(Formula formula, const TermValues& terms);

}  // namespace mcsim
