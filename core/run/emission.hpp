// Chooses the weight of the photons that dyes emit.
#pragma once

#include "core/scenario/scenario.hpp"

namespace mcsim {

/// Sets Scenario::emitted_weight to what a history emits on average, so that it emits about one
/// photon however weak or small the dye is. A short run of the exciting light on the CPU finds
/// that, with the same bits on every machine. A steered case needs none, since its windows choose.
void resolve_emission(Scenario& scenario);

}  // namespace mcsim
