#pragma once

#include <filesystem>

#include "core/scenario/scenario.hpp"

namespace mcsim::app {

/// Logs the numbers in a result that rest on no or very few hits, and weight that went where
/// nothing scores it. It reads the file, so that it judges all the histories however they were
/// split among runs, and says nothing of one that is incomplete. `study` may be an outline.
void warn_of_result(const Scenario& study, const std::filesystem::path& file);

}  // namespace mcsim::app
