#include "app/warnings/case_warnings.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>

#include "app/log.hpp"
#include "app/text.hpp"
#include "app/warnings/result_review.hpp"
#include "core/kernel/tally/summary.hpp"
#include "core/results/statistics.hpp"
#include "core/run/convergence.hpp"
#include "core/scenario/probe.hpp"
#include "core/scenario/steering.hpp"
#include "core/scenario/study.hpp"
#include "core/setup/gaps.hpp"

namespace mcsim::app {
namespace {

/// Counts the detectors that read nothing, if `until` watches all the detectors at once.
double dark_detectors(const CaseResult& result) {
  const auto is_all = [](const Watched& watched) {
    return watched.name == "detectors" && !watched.detector;
  };
  if (std::ranges::none_of(until_of_case(result.scenario).of, is_all)) return 0;
  const Output& readings = result.outputs.tallies[result.scenario.tallies.size()];
  double dark = 0;
  for (std::uint64_t bin = 0; bin < readings.bins; ++bin)
    dark += estimate_bin(result.sums, readings, bin).value == 0 ? 1 : 0;
  return dark;
}

/// The number with the largest relative error among some results.
struct Noisiest {
  std::string key;
  double hits = infinity;    ///< This many equal hits would give that error.
  double quanta = infinity;  ///< This is its integer sum.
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
               estimate_in_quanta(result.sums, output->first_bin + bin).value *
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

void CaseWarnings::Worst::add(std::uint64_t case_number, double its_amount,
                              const std::string& its_detail) {
  if (its_amount <= 0) return;
  ++cases;
  if (its_amount <= amount) return;
  amount = its_amount;
  number = case_number;
  detail = its_detail;
}

std::string CaseWarnings::where(const Worst& worst) const {
  if (case_count(study_) == 1) return "";
  return fmt::format(
      " (at {}{})", case_name(study_, worst.number),
      worst.cases > 1 ? fmt::format(", the worst of {} such cases", worst.cases) : "");
}

void CaseWarnings::look_at(const CaseResult& result) {
  const auto weight_in = [&](std::uint32_t bin) {
    return estimate_bin(result.sums, result.outputs.summary[bin]).value;
  };
  if (std::isinf(result.scenario.cutoff.time))
    cut_off_.add(result.number, weight_in(summary::cut_off));
  lost_.add(result.number, weight_in(summary::lost));
  if (is_steered(result.scenario)) {
    look_at_steering(result);
  } else if (const auto& splitting = result.scenario.splitting) {
    look_at_splitting(result, *splitting);
  } else if (!result.scenario.eigenvalue) {
    look_at_plain_run(result);
  }
  if (result.converged) {
    ++converged_;
    dark_detectors_.add(result.number, dark_detectors(result));
  } else if (result.scenario.until) {
    unconverged_.add(result.number, watched_error(result.scenario, result.outputs, result.sums));
  }
}

void CaseWarnings::look_at_splitting(const CaseResult& result, const Splitting& splitting) {
  capped_splits_.add(result.number, estimate_bin(result.sums, result.outputs.summary.back()).value);
  const double span =
      std::ranges::max(splitting.importance) / std::ranges::min(splitting.importance);
  importance_span_.add(result.number, span);
  // A score of 1 / span for each history would come to fewer than this many quanta.
  constexpr double fewest_quanta = 1000;
  const auto histories = static_cast<double>(result.sums.histories());
  if (histories * summary::quanta_per_weight < fewest_quanta * span)
    below_quantum_.add(result.number, span);
}

void CaseWarnings::look_at_steering(const CaseResult& result) {
  if (const auto& map = result.scenario.splitting.value().map)
    importance_span_.add(result.number, map->span());
  const double held_back = estimate_bin(result.sums, result.outputs.summary.back()).value;
  if (held_back > 0.01) held_back_.add(result.number, held_back);
  if (adjoint_detector(result.scenario)) return;  // Its targets are no results of the user's.

  std::vector<Watched> targets = targets_of(result.scenario);
  if (targets.empty() && !result.scenario.until) targets = all_results(result.scenario);
  const auto [key, hits, quanta] = noisiest_of(targets, result);
  if (quanta < 3 * hits + 10 && hits < 1e8) coarse_rounding_.add(result.number, 1 / quanta, key);
  // `warn_of_result` reports a tally or a detector that has fewer still.
  if (hits < 100 && (hits >= enough_hits || key.starts_with("summary.")))
    carried_by_few_.add(result.number, 1 / hits, key);
}

void CaseWarnings::look_at_plain_run(const CaseResult& result) {
  // A steered run needs from ten to a few hundred histories to do the work of one plain hit. So
  // steering is worth suggesting where a plain hit takes far more histories than that.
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

void CaseWarnings::log(const std::vector<LostHistory>& lost) const {
  log_endings(lost);
  log_splitting();
  log_steering();
  log_convergence();
}

void CaseWarnings::log_endings(const std::vector<LostHistory>& lost) const {
  if (cut_off_.cases > 0) {
    log_warning(fmt::format(
        "{:.3g} of the weight is in cut_off{}: histories reached cutoff.collisions ({}) or "
        "cutoff.reflections ({}). Raise these limits, unless they are trapped for good. A ray "
        "along a clear layer never ends",
        cut_off_.amount, where(cut_off_), study_.cutoff.collisions, study_.cutoff.reflections));
  }
  if (!lost.empty()) {
    std::vector<std::string> numbers;
    for (const auto& [number, history] : lost) {
      const std::string name = case_name(study_, number);
      numbers.push_back(std::to_string(history) + (name.empty() ? "" : " (" + name + ")"));
    }
    log_warning(fmt::format(
        "{:.3g} of the weight was lost{}, in histories that include {}; see `mcsim trace`",
        lost_.amount, where(lost_), join(numbers, ", ")));
    // Reading the scenario made a shorter search, which a small gap can escape.
    constexpr std::uint64_t faces = 30'000'000;
    const Scenario worst = case_of(study_, lost_.number);
    const bool has_cells = std::holds_alternative<CellSet>(worst.geometry.shape);
    if (const std::optional<Gap> gap = has_cells ? find_gap(worst, faces) : std::nullopt)
      log_warning(describe_gap(worst, *gap));
  }
}

void CaseWarnings::log_splitting() const {
  if (importance_span_.cases > 0)
    log_note(fmt::format("the importances span a factor of {:.3g}{}", importance_span_.amount,
                         where(importance_span_)));
  if (below_quantum_.cases > 0) {
    log_warning(
        fmt::format("scores are rounded at random to 1e-9 of a history, which is coarse beside the "
                    "deepest ones here{}; those are unbiased, but may be noisy or 0 with fewer "
                    "than {:.1g} histories",
                    where(below_quantum_), 1e-6 * below_quantum_.amount));
  }
  if (capped_splits_.cases > 0) {
    log_warning(
        fmt::format("{:.3g} splits a history were capped{}; the result is unbiased, but noisier. "
                    "Use more zones, with smaller steps of importance",
                    capped_splits_.amount, where(capped_splits_)));
  }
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
  if (coarse_rounding_.cases > 0) {
    log_warning(fmt::format(
        "{}: it is so faint that the rounding of its scores makes much of its error{}. That is "
        "unbiased; a smaller `batch_size` rounds more finely, down to about 1e-15 of the source",
        coarse_rounding_.detail, where(coarse_rounding_)));
  }
  if (held_back_.cases > 0) {
    log_warning(fmt::format(
        "{:.2g}% of the histories grew so large that their splitting was held back{}; the result "
        "is unbiased, but slower to come. Name fewer results in `splitting.toward`, or try without "
        "`splitting`",
        100 * held_back_.amount, where(held_back_)));
  }
}

void CaseWarnings::log_convergence() const {
  if (converged_ > 0) {
    log_note(case_count(study_) == 1
                 ? "converged to the precision of `until`"
                 : format_count(converged_) + " cases converged to the precision of `until`");
  }
  if (dark_detectors_.cases > 0) {
    log_warning(
        fmt::format("{} of the detectors had no hits{}, and did not hold up `until`; name one, as "
                    "detectors.NAME, to wait for it",
                    dark_detectors_.amount, where(dark_detectors_)));
  }
  if (unconverged_.cases > 0) {
    log_warning(fmt::format(
        "not converged: the cap on histories was reached {}{}; --resume with a larger -n goes on",
        std::isinf(unconverged_.amount)
            ? "with no hits in what `until` watches, or too few batches"
            : fmt::format("at a relative error of {:.3g}", unconverged_.amount),
        where(unconverged_)));
  }
}

}  // namespace mcsim::app
