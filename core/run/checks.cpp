#include "core/run/checks.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

#include "core/kernel/tally/summary.hpp"
#include "core/results/statistics.hpp"
#include "core/scenario/errors.hpp"
#include "core/setup/footprint.hpp"
#include "core/setup/job_limits.hpp"

namespace mcsim {

void check_memory(const Scenario& scenario) {
  const double needed = estimate_footprint(scenario).memory_bytes;
  const double available = free_memory();
  if (needed <= available) return;
  throw InputError(memory_shortage(scenario, needed, available, "memory") + memory_limit_note());
}

void check_balance(const Scenario& scenario, const Outputs& outputs, const Sums& sums) {
  if (sums.done.empty()) return;
  double total = 0;
  for (unsigned term = 0; term < summary::balance_terms; ++term) {
    total += estimate_bin(sums, outputs.summary[term]).value;
  }
  const auto produced = std::ranges::find(outputs.summary, "produced", &Output::name);
  if (produced != outputs.summary.end()) total /= 1 + estimate_bin(sums, *produced).value;
  // Weights round in the 24th bit. Each collision's score also rounds at random, by up to a
  // quantum, which a few very long histories do not average out.
  const auto histories = static_cast<double>(sums.histories());
  const auto collisions = static_cast<double>(scenario.cutoff.collisions);
  const double tolerance = 1e-6 + collisions / summary::quanta_per_weight / std::sqrt(histories);
  if (!(std::abs(total - 1) <= tolerance)) {
    throw std::runtime_error("the balance is broken: the summary adds up to " +
                             std::to_string(total) + ", not 1");
  }
}

}  // namespace mcsim
