// The two columns of a spectrum in a CSV file.
#pragma once

#include <string>
#include <vector>

#include "core/io/scenario/node.hpp"
#include "core/io/scenario/numbers.hpp"

namespace mcsim::scenario_io {

/// Counts of particles can be far larger than any length.
inline constexpr Range source_weights{0, 1e100};

struct SpectrumRows {
  std::vector<double> energies;  ///< keV
  std::vector<double> weights;
  std::vector<Location> places;  ///< Of each weight.
};

/// `file` must outlive the rows. `column`, if not null, is the heading of the weights.
SpectrumRows read_spectrum_file(const std::string& file, const Node* column);

}  // namespace mcsim::scenario_io
