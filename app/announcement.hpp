#pragma once

#include <string>
#include <vector>

#include "core/results/result.hpp"

namespace mcsim::app {

/// Logs what is about to run, and any doubts about it. `earlier` is the arithmetic of the result
/// that the run continues.
void announce(const Scenario& study, const Hardware& hardware,
              const std::vector<std::string>& earlier);

}  // namespace mcsim::app
