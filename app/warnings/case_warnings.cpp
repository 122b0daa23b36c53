#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>

#include "app/log.hpp"
#include "app/text.hpp"
#include "app/warnings/warnings.hpp"
#include "core/kernel/tally/summary.hpp"
#include "core/results/statistics.hpp"
#include "core/run/convergence.hpp"
#include "core/scenario/steering.hpp"
#include "core/scenario/study.hpp"
#include "core/setup/gaps.hpp"

namespace mcsim::app {
namespace {

/// How many read nothing, if `until` watches them all at once.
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
    look_for_gain(result);
  }
  if (result.converged) {
    ++converged_;
    dark_.add(result.number, dark_detectors(result));
  } else if (result.scenario.until) {
    unconverged_.add(result.number, watched_error(result.scenario, result.outputs, result.sums));
  }
}

void CaseWarnings::look_at_splitting(const CaseResult& result, const Splitting& splitting) {
  capped_splits_.add(result.number, estimate_bin(result.sums, result.outputs.summary.back()).value);
  const double span =
      std::ranges::max(splitting.importance) / std::ranges::min(splitting.importance);
  importance_.add(result.number, span);
  // A score of 1 / span for each history would come to fewer than this many quanta.
  constexpr double fewest_quanta = 1000;
  const auto histories = static_cast<double>(result.sums.histories());
  if (histories * summary::quanta_per_weight < fewest_quanta * span)
    too_faint_.add(result.number, span);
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
  if (importance_.cases > 0)
    log_note(fmt::format("the importances span a factor of {:.3g}{}", importance_.amount,
                         where(importance_)));
  if (too_faint_.cases > 0) {
    log_warning(
        fmt::format("scores are rounded at random to 1e-9 of a history, which is coarse beside the "
                    "deepest ones here{}; those are unbiased, but may be noisy or 0 with fewer "
                    "than {:.1g} histories",
                    where(too_faint_), 1e-6 * too_faint_.amount));
  }
  if (capped_splits_.cases > 0) {
    log_warning(
        fmt::format("{:.3g} splits a history were capped{}; the result is unbiased, but noisier. "
                    "Use more zones, with smaller steps of importance",
                    capped_splits_.amount, where(capped_splits_)));
  }
}

void CaseWarnings::log_convergence() const {
  if (converged_ > 0) {
    log_note(case_count(study_) == 1
                 ? "converged to the precision of `until`"
                 : format_count(converged_) + " cases converged to the precision of `until`");
  }
  if (dark_.cases > 0) {
    log_warning(
        fmt::format("{} of the detectors had no hits{}, and did not hold up `until`; name one, as "
                    "detectors.NAME, to wait for it",
                    dark_.amount, where(dark_)));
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
