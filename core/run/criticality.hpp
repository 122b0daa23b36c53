// Power iteration: the fission sites of one generation are the source of the next.
#pragma once

#include <span>

#include "core/results/result.hpp"

namespace mcsim {

/// The active generations have the numbers from 0 on. The inactive ones lie beyond any run's.
HistoryRange generation_range(const Scenario& scenario, std::uint64_t generation);

/// The sum of `k_eff` so far.
Int128 k_sum(const Sums& sums);

/// Adds the generation that has just run, and left one of `children` for each history, to the
/// chain. `k_sum_before` is from before it. An inactive generation's scores are dropped.
void end_generation(const Scenario& scenario, std::span<const FissionSite<float>> children,
                    Int128 k_sum_before, FissionChain& chain, Sums& sums);

/// Forgets the scores of a generation that has not run in full.
void drop_generation(const Scenario& scenario, const FissionChain& chain, Sums& sums);

}  // namespace mcsim
