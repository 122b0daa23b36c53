// What a run checks: its memory before it starts, its errors as it goes, and its balance at the
// end.
#pragma once

#include "core/results/result.hpp"

namespace mcsim {

/// Throws InputError, with the bytes needed and free, if the scenario cannot fit this machine or
/// the limits of the job.
void check_memory(const Scenario& scenario);

/// Throws std::runtime_error unless the summary accounts for all the launched weight.
void check_balance(const Scenario& scenario, const Outputs& outputs, const Sums& sums);

/// Returns the first count of histories, from `done` on, at which the errors of a case with `until`
/// are checked. The scenario alone fixes these counts, so a run ends at the same history however it
/// was scheduled.
std::uint64_t next_check(const Scenario& scenario, std::uint64_t done);

/// The first of those counts, whatever the cap on histories.
std::uint64_t first_check(const Scenario& scenario);

/// A steered case waits for its deepest history at each check, so it makes few: each where the last
/// says that the error will be met. That one was at `done` histories, and found `excess` times the
/// error that is wanted.
std::uint64_t planned_check(const Scenario& scenario, std::uint64_t done, double excess);

/// The largest relative error among the bins that a case's `until` watches; infinite if anything
/// that it watches has no score, or there are too few batches to tell.
double watched_error(const Scenario& scenario, const Outputs& outputs, const Sums& sums);

}  // namespace mcsim
