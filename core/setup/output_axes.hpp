// The axes of tallies and studies, with the names, coordinates and units that a result shows.
#pragma once

#include <string>
#include <vector>

#include "core/scenario/study.hpp"

namespace mcsim {

/// One axis of an output. It has either bins with edges, or entries with names, or plain values.
struct OutputAxis {
  std::string name;
  std::string units;
  std::vector<double> centres;
  std::vector<double> edges;         ///< There is one more than `centres`, or there are none.
  std::vector<std::string> labels;   ///< If entries have names, their centres are 0, 1, 2 ...
  std::vector<double> sizes;         ///< A bin's score is divided by its width, ring area ...
  std::vector<SweepColumn> columns;  ///< These are further coordinates along the axis.
  bool is_weighed = false;  ///< If the output has masses, they run along it in place of `sizes`.
};

/// Returns an axis whose coordinates are 0, 1, 2 ...
OutputAxis counted_axis(std::string name, std::size_t count);

/// Returns the axes of one case's tally, without any that runs over detectors or pairs.
std::vector<OutputAxis> tally_axes(const Scenario& scenario, const Tally& tally);

OutputAxis detector_axis(const Scenario& scenario);
OutputAxis region_axis(const Scenario& scenario);
OutputAxis material_axis(const Scenario& scenario);

/// Returns the axes that lead every array of a study: the sweep's, and then `source` if sources
/// have names.
std::vector<OutputAxis> case_axes(const Scenario& study);

/// Returns all the pairs of a Jacobian, which in a study's result stand in place of `source`.
OutputAxis pair_axis(const Scenario& scenario, const Tally& tally);

}  // namespace mcsim
