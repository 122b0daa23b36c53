#pragma once

#include <string>

#include "core/io/yaml/context.hpp"
#include "core/io/yaml/node.hpp"
#include "core/scenario/scenario.hpp"

namespace mcsim::scenario_io {

/// `scenario` has its geometry, detectors and tallies already.
Until read_until(const Node& node, const Scenario& scenario, Context& context);

/// Such as "summary.transmitted".
std::string watched_name(const Watched& watched, const Scenario& scenario);

}  // namespace mcsim::scenario_io
