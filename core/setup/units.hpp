// What the numbers of a tally stand for.
#pragma once

#include <string>

#include "core/scenario/scenario.hpp"

namespace mcsim {

std::string axis_units(const Scenario& scenario, const AxisInfo& axis);

/// Returns what a response of 1 in a kernel's table stands for. For a dose by volume that is so
/// many pGy or pSv for each particle in a cm2. It is 1 for a tally with no response.
double response_unit(const Scenario& scenario, const Tally& tally);

/// Returns what a unit of a kernel's score stands for in a tally, before any bin's size or mass
/// divides it.
double worth_of_score(const Scenario& scenario, const Tally& tally);

/// Returns the units of a tally's values, times a length to the power `length_power`.
std::string tally_units(const Scenario& scenario, const Tally& tally, int length_power = 0);

/// Returns the units of an amount times a power of length, such as "W/mm^2".
std::string times_length(const std::string& amount, const Scenario& scenario, int power);

}  // namespace mcsim
