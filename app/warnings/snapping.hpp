// Where `snap` has put the sources and detectors of a scenario that has no probe.
#pragma once

#include <string>
#include <vector>

#include "core/scenario/scenario.hpp"

namespace mcsim::app {

/// Says where the first few went, and how far a detector then is from a lone source.
std::vector<std::string> describe_snapping(const Scenario& study);

/// Names those that moved so far across a scanned body that their given place is likely a mistake.
std::vector<std::string> warnings_of_snapping(const Scenario& study);

}  // namespace mcsim::app
