// Decides when a case with `until` checks its errors, and how large they then are.
#pragma once

#include "core/results/result.hpp"

namespace mcsim {

/// Returns the first count of histories, from `done` on, at which the errors are checked. The
/// scenario alone fixes these counts, so a run ends at the same history however it was scheduled.
std::uint64_t next_check(const Scenario& scenario, std::uint64_t done);

/// Returns the first of those counts, whatever the cap on histories.
std::uint64_t first_check(const Scenario& scenario);

/// Returns the count at which a steered case is next checked. Such a case waits for its deepest
/// history at each check, so it skips to where the wanted error should be met. The last check was
/// at `done` histories, and found `excess` times that error.
std::uint64_t planned_check(const Scenario& scenario, std::uint64_t done, double excess);

/// Returns the largest relative error among the bins that `until` watches. It is infinite if
/// anything that is watched has no score, or if there are too few batches to tell.
double watched_error(const Scenario& scenario, const Outputs& outputs, const Sums& sums);

}  // namespace mcsim
