// Reads the scenarios that a command is given.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

#include "core/io/input_file.hpp"

namespace mcsim::app {

/// A file of any kind that mcsim runs, with the changes that options make to it.
struct ScenarioInput {
  std::filesystem::path file;
  std::vector<Override> overrides;
};

/// Reads the runs of the input, and logs the reader's warnings.
std::vector<NamedScenario> read_runs(const ScenarioInput& input);

/// What a run must take over from another that it joins: a checkpoint's, or that of rank 0.
struct EarlierSettings {
  std::uint64_t seed, batch_size;
  std::string_view scenario_text;
};

/// `scenario` is run number `index` of the input. This returns it with the earlier seed if its own
/// was drawn at random, and with the earlier batch size and `doppler` if its own are defaults.
Scenario adopt_earlier_settings(const ScenarioInput& input, std::size_t index, Scenario scenario,
                                const EarlierSettings& earlier);

}  // namespace mcsim::app
