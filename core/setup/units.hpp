// What the numbers of a tally stand for.
#pragma once

#include <string>

#include "core/scenario/scenario.hpp"

namespace mcsim {

std::string axis_units(const Scenario& scenario, const AxisInfo& axis);

/// What a unit of a kernel's score stands for in a tally, before any bin's size or mass divides it.
double worth_of_score(const Scenario& scenario, const Tally& tally);

/// They are multiplied by a length to `length_power`.
std::string tally_units(const Scenario& scenario, const Tally& tally, int length_power = 0);

/// Such as "W/mm^2".
std::string times_length(const std::string& amount, const Scenario& scenario, int power);

}  // namespace mcsim
