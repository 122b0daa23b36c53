#pragma once

#include "core/scenario/scenario.hpp"

namespace mcsim::app {

/// Logs what can be told, before any history runs, about a scenario that is valid but unlikely to
/// give what its author expects. docs/warnings.md lists the checks.
void warn_of_setup(const Scenario& study);

}  // namespace mcsim::app
