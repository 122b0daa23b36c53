#pragma once

#include "core/model/scenario.hpp"

namespace mcsim {

/// Replaces `splitting: auto` with importances that keep the number of particles about even at all
/// depths. They come from short runs that each reach deeper than the last. Those run on the CPU, so
/// they depend on the scenario alone.
void resolve_splitting(Scenario& scenario);

}  // namespace mcsim
