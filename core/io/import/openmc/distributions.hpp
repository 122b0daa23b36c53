// OpenMC's distributions of one variable.
#pragma once

#include "core/io/import/openmc/values.hpp"

namespace mcsim::openmc {

/// A range in which values are uniform, or a single value, with its share of them.
struct Piece {
  double low, high, share;

  [[nodiscard]] bool is_exact() const { return low == high; }
};

/// The shares add up to 1, and none is 0. Smooth densities are cut finely into steps.
std::vector<Piece> read_distribution(const Element& distribution);

}  // namespace mcsim::openmc
