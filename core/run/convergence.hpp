// When `until` ends a case.
#pragma once

#include "core/results/result.hpp"

namespace mcsim {

/// The first count of histories, from `done` on, at which a case is looked at. These are ends of
/// batches that the scenario alone fixes, and at last its cap.
std::uint64_t next_look(const Scenario& scenario, std::uint64_t done);

/// The largest relative error among the bins that `until` watches; infinite if anything that it
/// watches has no score, or there are too few batches to tell.
double watched_error(const Until& until, const Outputs& outputs, const Sums& sums);

}  // namespace mcsim
