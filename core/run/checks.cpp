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

namespace {

/// An error from fewer is too often small by chance.
constexpr std::uint64_t fewest_batches = 20;

template <class Visit>
void for_each_estimate(const Sums& sums, const Output& output, std::uint64_t begin,
                       std::uint64_t end, Visit visit) {
  constexpr std::uint64_t piece = 1024;
  std::array<double, piece> values{};
  std::array<double, piece> errors{};
  for (std::uint64_t first = begin; first < end; first += piece) {
    const std::size_t count = std::min(piece, end - first);
    estimate_bins(sums, output, first, std::span(values).first(count),
                  std::span(errors).first(count));
    for (std::size_t i = 0; i < count; ++i) visit(first + i, std::abs(values[i]), errors[i]);
  }
}

/// Rounding puts about one event in a million across the edge of its bin. So a bin just outside the
/// geometry is not quite empty, yet would never converge.
bool is_spill(const Sums& sums, const Output& output, std::uint64_t bin, double value) {
  const auto dwarfs = [&](std::uint64_t other) {
    return 1e-4 * estimate_bin(sums, output, other).value > value;
  };
  std::uint64_t stride = output.bins;
  for (const OutputAxis& axis : output.axes) {
    stride /= axis.sizes.size();
    const std::uint64_t place = bin / stride % axis.sizes.size();
    if (axis.edges.empty()) continue;
    if ((place > 0 && dwarfs(bin - stride)) ||
        (place + 1 < axis.sizes.size() && dwarfs(bin + stride)))
      return true;
  }
  return false;
}

double worst_error(const Watched& watched, double above, const Outputs& outputs, const Sums& sums) {
  const Output& output = *std::ranges::find(watched.in_summary ? outputs.summary : outputs.tallies,
                                            watched.name, &Output::name);
  if (output.bins == 0) return 0;  // A Jacobian in which this source has no pair.
  // The error of a ratio means little until its denominator has a few dozen hits.
  for (const Ratio& ratio : output.ratios) {
    const Estimate hits = estimate_bin(sums, {"", "", "", {}, ratio.denominator});
    if (hits.error > 0.2 * hits.value) return infinity;
  }
  const std::uint64_t begin = watched.detector.value_or(0);
  const std::uint64_t end = watched.detector ? begin + 1 : output.bins;
  double largest = 0;
  if (above > 0) {
    for_each_estimate(sums, output, begin, end, [&](std::uint64_t, double value, double) {
      largest = std::max(largest, value);
    });
  }
  double worst = -1;
  for_each_estimate(sums, output, begin, end, [&](std::uint64_t bin, double value, double error) {
    if (value == 0 || value < above * largest || error / value <= worst) return;
    if (!is_spill(sums, output, bin, value)) worst = error / value;
  });
  return worst < 0 ? infinity : worst;
}

}  // namespace

std::uint64_t next_check(const Scenario& scenario, std::uint64_t done) {
  // Each check costs a pass over the bins, so they thin out: a run overshoots by an eighth at most.
  std::uint64_t batches = fewest_batches;
  while (batches * scenario.batch_size < done) batches += batches / 8;
  return std::min(batches * scenario.batch_size, scenario.histories);
}

std::uint64_t first_check(const Scenario& scenario) { return fewest_batches * scenario.batch_size; }

std::uint64_t planned_check(const Scenario& scenario, std::uint64_t done, double excess) {
  const double needed = excess * excess;
  // An error from few histories is rough, and one that a single heavy history has made falls
  // faster than the root. So a long way is gone in steps.
  double growth =
      needed > 8 ? std::min(excess * std::sqrt(excess), 256.0) : std::max(1.03 * needed, 1.06);
  if (excess == infinity) growth = 4;
  const double batches =
      std::ceil(static_cast<double>(done) * growth / static_cast<double>(scenario.batch_size));
  return static_cast<std::uint64_t>(std::min(batches, static_cast<double>(max_batches))) *
         scenario.batch_size;
}

double watched_error(const Until& until, const Outputs& outputs, const Sums& sums) {
  if (sums.whole_batches() < fewest_batches / 2) return infinity;
  double worst = 0;
  for (const Watched& watched : until.of) {
    worst = std::max(worst, worst_error(watched, until.above, outputs, sums));
  }
  return worst;
}

}  // namespace mcsim
