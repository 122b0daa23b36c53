// The two keys that name results: `until`, which watches their errors, and `splitting`, which
// steers histories toward them.
#pragma once

#include <string>

#include "core/io/yaml/fields.hpp"

namespace mcsim::scenario_io {

/// `scenario` has its geometry, detectors and tallies already.
Until read_until(const Node& node, const Scenario& scenario, Context& context);
std::string until_text(const Until& until, const Scenario& scenario);

/// `scenario` has any `until` too.
Splitting read_splitting(const Node& node, const Scenario& scenario, Context& context);
std::string splitting_text(const Splitting& splitting, const Scenario& scenario);

}  // namespace mcsim::scenario_io
