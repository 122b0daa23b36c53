// The results that histories are steered toward, as sources of the adjoint equation.
#pragma once

#include "core/importance/transport.hpp"

namespace mcsim::importance {

/// One result. Whatever its kind, the tally gives its score and its bins.
struct Target {
  enum class Kind { tally, detectors, escapes };

  Kind kind;
  Tally tally;
  std::vector<Detector> detectors{};
  double above = 0;  ///< Bins below this share of its largest need not be steered to.
};

/// Leaves out results that no place is more important to than another, such as `specular`.
std::vector<Target> targets_in(const Scenario& scenario);

/// Returns what a unit fluence in each cell adds to the sum of all the targets' bins, each over its
/// own expected value. The importance for that sum gives every bin about the same relative error
/// (Wagner, Peplow and Mosher 2014).
TimeFields response_of(const std::vector<Target>& targets, const Survey& survey,
                       const Matter& matter, const TimeSlices& slices, const TimeFields& fluence);

}  // namespace mcsim::importance
