// The two columns of a spectrum in a CSV file.
#pragma once

#include <string>
#include <vector>

#include "core/io/yaml/context.hpp"
#include "core/io/yaml/node.hpp"
#include "core/io/yaml/numbers.hpp"

namespace mcsim::scenario_io {

/// Counts of particles can be far larger than any length.
inline constexpr Range source_weights{0, 1e100};

struct SpectrumRows {
  std::vector<double> energies;  ///< keV
  std::vector<double> weights;
  std::vector<Location> places;  ///< Of each weight.
  bool are_per_energy = false;   ///< Whether the weights' heading says so, as "photons/keV" does.
};

/// What the scenario says of a file's columns.
struct SpectrumColumns {
  const Node* weights = nullptr;  ///< Their heading, if it is given.
  std::string unit{};             ///< Of the energies; empty if the file must tell.
};

/// `file` must outlive the rows.
SpectrumRows read_spectrum_file(const std::string& file, const SpectrumColumns& columns,
                                Context& context);

}  // namespace mcsim::scenario_io
