// The functions of energy that doses and users' responses weigh a fluence by.
#pragma once

#include "core/scenario/scenario.hpp"

namespace mcsim {

/// What a response of 1 stands for in a kernel's table. For a dose by volume that is so many pGy or
/// pSv for each particle in a cm2. It is 1 for a tally with no response.
double response_unit(const Scenario& scenario, const Tally& tally);

}  // namespace mcsim
