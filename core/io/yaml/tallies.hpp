#pragma once

#include "core/io/yaml/node.hpp"
#include "core/scenario/scenario.hpp"

namespace mcsim::scenario_io {

/// Whether a tally of X-rays has a choice of `counts`.
bool can_count_particles(Score score);

/// Sets the tallies of `scenario`, which has its geometry, sources and detectors already.
void read_tallies(const Node& node, Scenario& scenario);

/// The same for the bins of the detectors' times.
void read_detector_times(const Node& node, Scenario& scenario);

}  // namespace mcsim::scenario_io
