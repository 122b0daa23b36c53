#include "app/commands/input.hpp"

#include <string>
#include <utility>

#include "app/log.hpp"

namespace mcsim::app {

std::vector<NamedScenario> read_runs(const ScenarioInput& input) {
  auto [runs, warnings] = read_input(input.file, input.overrides);
  for (const std::string& warning : warnings) log_warning(warning);
  return std::move(runs);
}

Scenario adopt_earlier_settings(const ScenarioInput& input, std::size_t index, Scenario scenario,
                                const EarlierSettings& earlier) {
  std::vector<Override> overrides = input.overrides;
  if (scenario.seed_was_drawn)
    overrides.push_back({"rng.seed", std::to_string(earlier.seed), "--resume"});
  if (!scenario.batch_size_was_given && scenario.batch_size != earlier.batch_size)
    overrides.push_back({"batch_size", std::to_string(earlier.batch_size), "--resume"});
  if (scenario.particle == Particle::xray && !scenario.doppler_was_given &&
      lacks_doppler(earlier.scenario_text)) {
    overrides.push_back({"doppler", "false", "--resume"});
    log_warning(
        "the result was begun without Doppler broadening, and goes on without it; write `doppler: "
        "false` to say so");
  }
  if (overrides.size() == input.overrides.size()) return scenario;

  // The input is read again, since the reader checks the values and hands them to a sweep's points.
  scenario = {};  // It may hold a large volume.
  return std::move(read_input(input.file, overrides).runs.at(index).scenario);
}

}  // namespace mcsim::app
