// Making sure that two runs are one: a checkpoint and its sequel, or two ranks.
#pragma once

#include <cstdint>

#include "app/commands.hpp"
#include "core/io/result_file.hpp"

namespace mcsim::app {

/// Run number `index` of the input, with another run's seed if its own was drawn, and its batch
/// size if its own is a default.
Scenario adopt_seed_and_batch_size(const ScenarioInput& input, std::size_t index, Scenario scenario,
                                   std::uint64_t seed, std::uint64_t batch_size);

/// Throws InputError, naming the difference, unless `scenario` continues the result in `file`.
void check_sequel(const std::filesystem::path& file, const ResumePoint& point,
                  const Scenario& scenario);

}  // namespace mcsim::app
