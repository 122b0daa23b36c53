// Where each summary value and tally lies among a run's bins, and what its numbers mean.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/model/scenario.hpp"

namespace mcsim {

struct OutputAxis {
  std::string name;
  std::string units;
  std::vector<double> centres;
  std::vector<double> edges;        ///< One more than `centres`; empty on an axis of names.
  std::vector<std::string> labels;  ///< The names on such an axis, whose centres are 0, 1, 2 ...
  std::vector<double> sizes;        ///< What a bin's score is divided by: width, ring area ...
};

/// An array in C order, or a scalar if it has no axes.
struct Output {
  std::string name;
  std::string quantity;  ///< The score's word, or a summary value's description.
  std::string units;
  std::vector<OutputAxis> axes;
  std::uint64_t first_bin = 0;
  std::uint64_t bins = 1;
  double quantum = 1;  ///< The score that one unit of the integer sums stands for.
};

struct Outputs {
  std::vector<Output> summary;
  std::vector<Output> tallies;  ///< In the order of Scenario::tallies.
  std::uint64_t bins = 0;       ///< Of both together.
};

Outputs describe_outputs(const Scenario& scenario);

}  // namespace mcsim
