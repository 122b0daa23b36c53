// Converts sums to finer quanta. Earlier versions ran `splitting: auto` with coarser ones, and
// their results must still resume and merge.
#pragma once

#include <vector>

#include "core/results/sums.hpp"
#include "core/setup/outputs.hpp"

namespace mcsim {

/// `sums` are in the quanta of `outputs`, and are put exactly into `quanta`, which has one for each
/// summary value and then for each tally. Returns false unless each is finer by a power of two, and
/// the sums still fit.
bool refine_quanta(Sums& sums, const Outputs& outputs, const std::vector<double>& quanta);

}  // namespace mcsim
