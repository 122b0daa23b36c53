// Tallies and their bins.
#pragma once

#include <string>

#include "core/io/yaml/fields.hpp"

namespace mcsim::scenario_io {

/// Sets the tallies of `scenario`, which has its geometry, sources and detectors already.
void read_tallies(const Node& node, Scenario& scenario, Context& context);
std::string tallies_text(const Scenario& scenario);

/// Sets the bins of the detectors' times.
void read_detector_times(const Node& node, Scenario& scenario);
std::string axis_text(const Axis& axis, const Scenario& scenario);

}  // namespace mcsim::scenario_io
