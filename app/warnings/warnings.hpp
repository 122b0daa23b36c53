// The warnings that come before a run and after it. docs/reference/warnings.md lists them all.
#pragma once

#include <filesystem>

#include "core/io/result_file.hpp"
#include "core/scenario/scenario.hpp"

namespace mcsim::app {

/// Logs what can be told, before any history runs, about a scenario that is valid but unlikely to
/// give what its author expects.
void warn_of_setup(const Scenario& study);

/// Logs the numbers in a result that rest on no or very few hits, and weight that went where
/// nothing scores it. It reads the file, so that it judges all the histories however they were
/// split among runs, and says nothing of one that is incomplete. `study` may be an outline.
void warn_of_result(const Scenario& study, const std::filesystem::path& file);

/// Warns if corrections made since have outdated the result in `file`, or if it has lost records.
void warn_of_flaws(const std::filesystem::path& file, const ResultOverview& result);

/// Warns that a result has histories of two stream versions.
void warn_of_mixed_streams(int one, int other);

}  // namespace mcsim::app
