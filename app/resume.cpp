#include "app/resume.hpp"

#include <utility>

#include "core/io/input_file.hpp"
#include "core/model/errors.hpp"

namespace mcsim::app {

Scenario adopt_seed_and_batch_size(const ScenarioInput& input, std::size_t index, Scenario scenario,
                                   std::uint64_t seed, std::uint64_t batch_size) {
  if (!scenario.seed_was_drawn) seed = scenario.seed;
  if (scenario.batch_size_was_given) batch_size = scenario.batch_size;
  if (seed == scenario.seed && batch_size == scenario.batch_size) return scenario;

  // Through the reader, which checks them and hands them to a sweep's points.
  std::vector<Override> overrides = input.overrides;
  if (scenario.seed_was_drawn) overrides.push_back({"rng.seed", std::to_string(seed), "--resume"});
  if (batch_size != scenario.batch_size)
    overrides.push_back({"batch_size", std::to_string(batch_size), "--resume"});
  scenario = {};  // It may hold a large volume.
  return std::move(read_input(input.file, overrides).runs.at(index).scenario);
}

void check_sequel(const std::filesystem::path& file, const ResumePoint& point,
                  const Scenario& scenario) {
  if (const auto change = difference(point.identity, identity_of(scenario))) {
    throw InputError(file.string(), "cannot resume, because the scenario has changed: " + *change +
                                        ". Undo that, or leave out --resume to start afresh");
  }
}

}  // namespace mcsim::app
