// Finds the importance that steers a case toward its targets.
#pragma once

#include <functional>

#include "core/scenario/scenario.hpp"

namespace mcsim {

/// Gives a steered case its ImportanceMap, unless it has one. The map depends on the scenario
/// alone, and not on its seed, the threads or the processor. Returns false, with nothing changed,
/// if it was stopped.
bool resolve_splitting(Scenario& scenario, const std::function<bool()>& wants_stop = {},
                       int threads = 1);

}  // namespace mcsim
