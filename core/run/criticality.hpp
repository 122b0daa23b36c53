// Power iteration: the fission sites of one generation are the source of the next.
#pragma once

#include <span>

#include "core/backend/resident_bank.hpp"
#include "core/results/result.hpp"

namespace mcsim {

/// Returns a generation's history numbers. Active generations are numbered from 0, and inactive
/// ones use numbers beyond those of any run.
HistoryRange generation_range(const Scenario& scenario, std::uint64_t generation);

/// Returns the integer sum behind `k_eff`, over the generations so far.
Int128 k_sum(const Sums& sums);

/// Adds the generation that has just run to the chain, and draws the next one's source from
/// `children`, which has a site for each history. `k_sum_before` is `k_sum` at the generation's
/// start. An inactive generation's scores are dropped.
void end_generation(const Scenario& scenario, std::span<const FissionSite<float>> children,
                    Int128 k_sum_before, FissionChain& chain, Sums& sums);

/// Does the same for sites that stay on a device. The chain is left without any.
void end_generation(const Scenario& scenario, ResidentBank& bank, Int128 k_sum_before,
                    FissionChain& chain, Sums& sums);

/// Forgets the scores of a generation that has not run in full.
void drop_generation(const Scenario& scenario, const FissionChain& chain, Sums& sums);

}  // namespace mcsim
