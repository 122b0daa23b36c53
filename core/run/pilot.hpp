#pragma once

#include "core/model/scenario.hpp"

namespace mcsim {

/// Importances that keep the number of particles about even at all depths, from short runs that
/// each reach deeper than the last. They run on the CPU, so they depend on the scenario alone.
Splitting pilot_importances(const Scenario& scenario);

}  // namespace mcsim
