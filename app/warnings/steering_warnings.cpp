// What a run says of steering: how well it went or, in a plain run, where it would help.
#include <spdlog/fmt/fmt.h>

#include <algorithm>

#include "app/log.hpp"
#include "app/warnings/tally_hits.hpp"
#include "app/warnings/warnings.hpp"
#include "core/results/statistics.hpp"
#include "core/run/convergence.hpp"
#include "core/scenario/probe.hpp"
#include "core/scenario/steering.hpp"

namespace mcsim::app {
namespace {

/// The number with the largest relative error among some results.
struct Noisiest {
  std::string key;
  double hits = infinity;    ///< As many equal ones would give that error.
  double quanta = infinity;  ///< In its sum.
};

/// A map or a spectrum has faint bins however good the run, so only plain totals are judged.
bool has_only_totals(const Output& output) {
  return output.ratios.empty() && std::ranges::all_of(output.axes, [](const OutputAxis& axis) {
           return axis.name == "detector" || axis.name == "material" || axis.name == "at" ||
                  axis.name == "band";
         });
}

Noisiest noisiest_of(const std::vector<Watched>& results, const CaseResult& result) {
  Noisiest worst;
  for (const Watched& watched : results) {
    const auto& list = watched.in_summary ? result.outputs.summary : result.outputs.tallies;
    const auto output = std::ranges::find(list, watched.name, &Output::name);
    if (output == list.end() || !has_only_totals(*output)) continue;
    for (std::uint64_t bin = 0; bin < output->bins; ++bin) {
      const auto [value, error] = estimate_bin(result.sums, *output, bin);
      const double hits = hits_behind(value, error);
      if (watched.detector.value_or(bin) != bin || hits == 0 || hits >= worst.hits) continue;
      const bool is_reading = watched.name == "detectors" && !watched.in_summary;
      worst = {is_reading ? "detectors." + result.scenario.detectors[bin].name
                          : (watched.in_summary ? "summary." : "tallies.") + watched.name,
               hits,
               estimate_bin(result.sums, {"", "", "", {}, output->first_bin + bin}).value *
                   static_cast<double>(result.sums.histories())};
    }
  }
  return worst;
}

std::vector<Watched> all_results(const Scenario& scenario) {
  std::vector<Watched> results{{true, "transmitted", {}}};
  for (const Tally& tally : scenario.tallies) results.push_back({false, tally.name, {}});
  return results;
}

}  // namespace

void CaseWarnings::look_at_steering(const CaseResult& result) {
  if (const auto& map = result.scenario.splitting.value().map)
    importance_.add(result.number, map->span());
  const double held_back = estimate_bin(result.sums, result.outputs.summary.back()).value;
  if (held_back > 0.01) held_back_.add(result.number, held_back);
  if (adjoint_detector(result.scenario)) return;  // Its targets are no results of the user's.

  std::vector<Watched> targets = targets_of(result.scenario);
  if (targets.empty() && !result.scenario.until) targets = all_results(result.scenario);
  const auto [key, hits, quanta] = noisiest_of(targets, result);
  if (quanta < 3 * hits + 10 && hits < 1e8) coarse_.add(result.number, 1 / quanta, key);
  // Of a tally or a detector with still fewer, the review of the whole result speaks.
  if (hits < 100 && (hits >= enough_hits || key.starts_with("summary.")))
    carried_by_few_.add(result.number, 1 / hits, key);
}

void CaseWarnings::look_for_gain(const CaseResult& result) {
  // Steered, it takes from ten to a few hundred histories to do the work of one hit.
  constexpr double worthwhile = 20'000;
  const Scenario& scenario = result.scenario;
  if (adjoint_detector(scenario)) return;
  const auto histories = static_cast<double>(result.sums.histories());
  const std::vector<Watched> targets = targets_of(scenario);
  Noisiest worst = noisiest_of(targets.empty() ? all_results(scenario) : targets, result);
  if (scenario.until && worst.key.empty()) {
    const double error = watched_error(scenario, result.outputs, result.sums);
    if (error < infinity) worst = {"what `until` watches", 1 / (error * error)};
  }
  if (histories < worthwhile * worst.hits) return;
  const std::string key = targets.empty() ? "{toward: [" + worst.key + "]}" : "auto";
  rarely_reached_.add(result.number, histories / worst.hits,
                      worst.key + ". Add `splitting: " + key + "`");
}

void CaseWarnings::log_steering() const {
  if (rarely_reached_.cases > 0) {
    log_note(
        fmt::format("only about 1 history in {:.0e}{} counts toward {} to steer them there, for "
                    "the same error far sooner",
                    rarely_reached_.amount, where(rarely_reached_), rarely_reached_.detail));
  }
  if (carried_by_few_.cases > 0) {
    log_warning(fmt::format(
        "{}: in effect only {:.0f} histories contribute{}, so rare heavy ones may be missing from "
        "both its value and its error. Run more `histories`, until its error is below 10%",
        carried_by_few_.detail, 1 / carried_by_few_.amount, where(carried_by_few_)));
  }
  if (coarse_.cases > 0) {
    log_warning(fmt::format(
        "{}: it is so faint that the rounding of its scores makes much of its error{}. That is "
        "unbiased; a smaller `batch_size` rounds more finely, down to about 1e-15 of the source",
        coarse_.detail, where(coarse_)));
  }
  if (held_back_.cases > 0) {
    log_warning(fmt::format(
        "{:.2g}% of the histories grew so large that their splitting was held back{}; the result "
        "is unbiased, but slower to come. Name fewer results in `splitting.toward`, or try without "
        "`splitting`",
        100 * held_back_.amount, where(held_back_)));
  }
}

}  // namespace mcsim::app
