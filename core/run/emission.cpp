#include "core/run/emission.hpp"

#include <algorithm>

#include "core/results/statistics.hpp"
#include "core/run/simulate.hpp"
#include "core/scenario/steering.hpp"

namespace mcsim {

void resolve_emission(Scenario& scenario) {
  if (!is_fluorescent(scenario) || is_steered(scenario) || scenario.emitted_weight > 0) return;
  // The pilot run follows only the exciting light, and scores only the summary.
  Scenario pilot = scenario;
  pilot.emitted_weight = endless;
  pilot.histories = pilot.batch_size = 1024;
  pilot.engine = Scenario{}.engine;
  pilot.seed = Scenario{}.seed;
  pilot.cutoff.collisions = std::min<std::uint64_t>(pilot.cutoff.collisions, 100'000);
  pilot.sources.clear();
  pilot.detectors.clear();
  pilot.tallies.clear();
  pilot.records = pilot.adjoint = false;
  pilot.until.reset();
  pilot.splitting.reset();
  pilot.sweep.reset();
  RunOptions options;
  options.backend = Backend::cpu;
  options.threads = 1;
  scenario.emitted_weight = summary_value(simulate(pilot, options), "produced").value;
}

}  // namespace mcsim
