#pragma once

#include <vector>

#include "core/io/scenario/node.hpp"
#include "core/io/scenario/snap.hpp"
#include "core/model/scenario.hpp"

namespace mcsim::scenario_io {

std::vector<Detector> read_detectors(const Node& node, const Scenario& scenario,
                                     const Snapper& snapper);

}  // namespace mcsim::scenario_io
