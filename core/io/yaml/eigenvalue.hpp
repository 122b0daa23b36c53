#pragma once

#include "core/io/yaml/context.hpp"
#include "core/io/yaml/maps.hpp"
#include "core/scenario/scenario.hpp"

namespace mcsim::scenario_io {

/// Makes `scenario`, which has its geometry already, a criticality run, and sets its histories and
/// batch size. `root` holds `node`.
void read_eigenvalue(const Node& node, const Fields& root, Scenario& scenario,
                     const Context& context);

}  // namespace mcsim::scenario_io
