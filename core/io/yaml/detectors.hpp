#pragma once

#include <vector>

#include "core/io/yaml/node.hpp"
#include "core/io/yaml/snap.hpp"
#include "core/scenario/scenario.hpp"

namespace mcsim::scenario_io {

std::vector<Detector> read_detectors(const Node& node, const Scenario& scenario,
                                     const Snapper& snapper);

}  // namespace mcsim::scenario_io
