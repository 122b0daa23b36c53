// Making sure that two runs are one: a checkpoint and its sequel, or two ranks. And saying so
// where an earlier version has had a hand in a result.
#pragma once

#include <cstdint>

#include "app/commands.hpp"
#include "core/io/result_file.hpp"

namespace mcsim::app {

/// Run number `index` of the input, with another run's seed if its own was drawn, and its batch
/// size if its own is a default.
Scenario adopt_seed_and_batch_size(const ScenarioInput& input, std::size_t index, Scenario scenario,
                                   std::uint64_t seed, std::uint64_t batch_size);

/// Throws InputError, naming the difference or the correction, unless `scenario` continues the
/// result in `file`.
void check_sequel(const std::filesystem::path& file, const ResumePoint& point,
                  const Scenario& scenario);

/// Warns that a result has histories of two stream versions.
void warn_of_mixed_streams(int one, int other);

/// Warns if corrections made since have outdated the result in `file`, or if it has lost records.
void warn_of_flaws(const std::filesystem::path& file, const ResultOverview& result);

}  // namespace mcsim::app
