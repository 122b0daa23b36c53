#pragma once

#include <string>

#include "core/io/yaml/node.hpp"
#include "core/scenario/scenario.hpp"

namespace mcsim::scenario_io {

/// `scenario` has its geometry, detectors and tallies already.
Splitting read_splitting(const Node& node, const Scenario& scenario);

/// The YAML value that reads back as `splitting`.
std::string splitting_text(const Splitting& splitting);

}  // namespace mcsim::scenario_io
