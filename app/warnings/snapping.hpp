// Reports where `snap` has put sources and detectors. A probe has notes and warnings of its own.
#pragma once

#include <string>
#include <vector>

#include "core/scenario/scenario.hpp"

namespace mcsim::app {

/// Returns a line for each of the first few that snapped, with its move and its new position. If
/// there is only one source, a detector's line also gives its distance from that.
std::vector<std::string> snapping_notes(const Scenario& study);

/// Returns a warning if one moved so far across a scanned body that its given position is likely a
/// mistake.
std::vector<std::string> long_snaps(const Scenario& study);

}  // namespace mcsim::app
