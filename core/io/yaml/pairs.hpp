// The pairs of a source and a detector that a Jacobian is scored for.
#pragma once

#include <vector>

#include "core/io/yaml/node.hpp"
#include "core/scenario/scenario.hpp"

namespace mcsim::scenario_io {

/// By source, and then by detector.
std::vector<OptodePair> all_pairs(const Scenario& scenario);

/// `scenario` has its sources and detectors already.
std::vector<OptodePair> read_pairs(const Node& node, const Scenario& scenario);

}  // namespace mcsim::scenario_io
