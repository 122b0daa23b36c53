// The layout of a worker's slots in a case with sparse Jacobians. PageTable says how they work.
#pragma once

#include <cstdint>
#include <vector>

#include "core/setup/outputs.hpp"

namespace mcsim {

bool has_sparse_tally(const Outputs& outputs);

/// Whether the weights of hits are rounded, so that the sums compress. They are in a steered case
/// with a sparse tally.
bool rounds_hits(const Scenario& scenario, const Outputs& outputs);

/// Where a bin that is not sparse lies in a slot. Those come first, and keep their order.
std::uint64_t place_in_slot(const Outputs& outputs, std::uint64_t bin);

/// The outputs as kernels see them: each that is not sparse begins at its place in a slot.
Outputs in_slots(Outputs outputs);

/// The pages of a case's bins that a slot holds from the start, in their order there.
std::vector<std::uint32_t> fixed_pages(const Outputs& outputs);

}  // namespace mcsim
