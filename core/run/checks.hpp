// What a run checks: its memory before it starts, and its balance at the end.
#pragma once

#include "core/results/result.hpp"

namespace mcsim {

/// Throws InputError, with the bytes needed and free, if the scenario cannot fit this machine or
/// the limits of the job.
void check_memory(const Scenario& scenario);

/// Throws std::runtime_error unless the summary accounts for all the launched weight.
void check_balance(const Scenario& scenario, const Outputs& outputs, const Sums& sums);

}  // namespace mcsim
