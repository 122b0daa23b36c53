// Short trial runs that choose the importances for `splitting: auto`.
#pragma once

#include <functional>

#include "core/scenario/scenario.hpp"

namespace mcsim {

/// Replaces `splitting: auto` with importances that keep the number of particles about even at all
/// depths. They come from short runs that each reach deeper than the last. Those run on the CPU, so
/// they depend on the scenario alone. Returns false, with nothing changed, if it was stopped.
bool resolve_splitting(Scenario& scenario, const std::function<bool()>& wants_stop = {});

}  // namespace mcsim
