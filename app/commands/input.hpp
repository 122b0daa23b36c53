// Checks that two runs are of one scenario: a checkpoint and the run that resumes it, or two ranks.
// It also warns of results that an earlier version has had a part in.
#pragma once

#include <cstdint>

#include "app/commands/commands.hpp"
#include "core/io/result_file.hpp"

namespace mcsim::app {

/// Returns run number `index` of the input. It takes another run's seed if its own was drawn at
/// random, and that run's batch size and `doppler` if its own are defaults. `text` is that run's
/// resolved scenario.
Scenario adopt_earlier_settings(const ScenarioInput& input, std::size_t index, Scenario scenario,
                                std::uint64_t seed, std::uint64_t batch_size,
                                std::string_view text);

/// Throws InputError, naming the difference or the correction, unless `scenario` continues the
/// result in `file`.
void check_resumable(const std::filesystem::path& file, const ResumePoint& point,
                     const Scenario& scenario);

/// Warns that a result has histories of two stream versions.
void warn_of_mixed_streams(int one, int other);

/// Warns if corrections made since have outdated the result in `file`, or if it has lost records.
void warn_of_flaws(const std::filesystem::path& file, const ResultOverview& result);

}  // namespace mcsim::app
