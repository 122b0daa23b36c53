#include "app/commands/input.hpp"

#include <spdlog/fmt/fmt.h>

#include <utility>

#include "app/log.hpp"
#include "core/io/input_file.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim::app {

Scenario adopt_earlier_settings(const ScenarioInput& input, std::size_t index, Scenario scenario,
                                std::uint64_t seed, std::uint64_t batch_size,
                                std::string_view text) {
  if (!scenario.seed_was_drawn) seed = scenario.seed;
  if (scenario.batch_size_was_given) batch_size = scenario.batch_size;
  const bool drops_doppler =
      scenario.particle == Particle::xray && !scenario.doppler_was_given && lacks_doppler(text);
  if (seed == scenario.seed && batch_size == scenario.batch_size && !drops_doppler) return scenario;

  // Through the reader, which checks them and hands them to a sweep's points.
  std::vector<Override> overrides = input.overrides;
  if (scenario.seed_was_drawn) overrides.push_back({"rng.seed", std::to_string(seed), "--resume"});
  if (batch_size != scenario.batch_size)
    overrides.push_back({"batch_size", std::to_string(batch_size), "--resume"});
  if (drops_doppler) {
    overrides.push_back({"doppler", "false", "--resume"});
    log_warning(
        "the result was begun without Doppler broadening, and goes on without it; write `doppler: "
        "false` to say so");
  }
  scenario = {};  // It may hold a large volume.
  return std::move(read_input(input.file, overrides).runs.at(index).scenario);
}

void check_resumable(const std::filesystem::path& file, const ResumePoint& point,
                     const Scenario& scenario) {
  const auto change = difference(point.identity, identity_of(scenario));
  // A correction may also have changed how the scenario is written, and is then the true cause.
  check_physics(file, change ? nullptr : &scenario);
  if (!change) return;
  throw InputError(file.string(), "cannot resume, because the scenario has changed: " + *change +
                                      ". Undo that, or leave out --resume to start afresh");
}

void warn_of_mixed_streams(int one, int other) {
  log_warning(fmt::format(
      "the bits of this result are mixed (stream versions {} and {}): it is statistically right, "
      "but no unbroken run repeats it; one version of mcsim for all its histories avoids this",
      one, other));
}

void warn_of_flaws(const std::filesystem::path& file, const ResultOverview& result) {
  if (const std::uint64_t lost = result.provenance.lost_records; lost > 0) {
    log_warning(fmt::format(
        "{} lacks {} records, which were lost with its parts; run it again if you need them",
        file.string(), lost));
  }
  try {
    const std::vector<Correction> corrections = corrections_to(result);
    if (corrections.empty()) return;
    log_warning(fmt::format(
        "{} has physics version {}, from before a correction that touches its scenario: {}. Run it "
        "again for the corrected result",
        file.string(), result.provenance.physics_version, describe_corrections(corrections)));
  } catch (const InputError& error) {
    log_warning(fmt::format("{} is from an earlier mcsim, and this one refuses its {}",
                            file.string(), error.what()));
  }
}

}  // namespace mcsim::app
