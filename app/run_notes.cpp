#include "app/run_notes.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "app/log.hpp"
#include "app/text.hpp"
#include "core/run/convergence.hpp"
#include "core/run/statistics.hpp"
#include "core/tally/summary.hpp"

namespace mcsim::app {

namespace {

/// How many read nothing, if `until` watches them all at once.
double dark_detectors(const CaseResult& result) {
  const auto is_all = [](const Watched& watched) {
    return watched.name == "detectors" && !watched.detector;
  };
  if (std::ranges::none_of(result.scenario.until.value().of, is_all)) return 0;
  const Output& readings = result.outputs.tallies[result.scenario.tallies.size()];
  double dark = 0;
  for (std::uint64_t bin = 0; bin < readings.bins; ++bin)
    dark += estimate_bin(result.sums, readings, bin).value == 0 ? 1 : 0;
  return dark;
}

}  // namespace

void announce(const Scenario& study, const Hardware& hardware,
              const std::vector<std::string>& earlier) {
  constexpr std::uint64_t min_reliable_batches = 10;
  log_note(fmt::format("back end {} ({}), {} math", word_for(hardware.backend), hardware.device,
                       word_for(hardware.math)));
  std::string histories = (study.until ? "at most " : "") + format_count(study.histories);
  if (study.eigenvalue) {
    histories = format_count(study.batch_size) + " in each of " +
                format_count(study.eigenvalue->generations) + " generations";
  }
  if (case_count(study) > 1)
    histories += " in each of " + format_count(case_count(study)) + " cases";
  log_note(fmt::format("histories {}, engine {}, seed {}", histories, study.engine, study.seed));
  if (study.histories / study.batch_size < min_reliable_batches) {
    log_warning(fmt::format(
        "with fewer than {} batches the standard errors are unreliable; run more histories, or "
        "{}",
        min_reliable_batches,
        study.eigenvalue ? "rather more active generations"
                         : fmt::format("set a smaller batch_size (it is {})", study.batch_size)));
  }
  std::set<std::string> kinds(earlier.begin(), earlier.end());
  kinds.insert(hardware.arithmetic.begin(), hardware.arithmetic.end());
  if (kinds.size() > 1) {
    log_warning("the bits of this result are mixed (" +
                join({kinds.begin(), kinds.end()}, " and ") +
                "): it is statistically right, but no unbroken run repeats it; --math portable "
                "avoids this");
  }
}

void CaseWarnings::Worst::add(std::uint64_t case_number, double its_amount) {
  if (its_amount <= 0) return;
  ++cases;
  if (its_amount <= amount) return;
  amount = its_amount;
  number = case_number;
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
  if (result.scenario.splitting)
    capped_splits_.add(result.number,
                       estimate_bin(result.sums, result.outputs.summary.back()).value);
  if (result.converged) {
    ++converged_;
    dark_.add(result.number, dark_detectors(result));
  } else if (const std::optional<Until>& until = result.scenario.until) {
    capped_.add(result.number, watched_error(*until, result.outputs, result.sums));
  }
}

void CaseWarnings::log(const std::vector<LostHistory>& lost) const {
  if (cut_off_.cases > 0) {
    log_warning(fmt::format(
        "{:.3g} of the weight is in cut_off{}: histories reached cutoff.collisions ({}) or "
        "cutoff.reflections ({}). Raise these limits, unless the light is trapped for good",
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
  }
  if (capped_splits_.cases > 0) {
    log_warning(
        fmt::format("{:.3g} splits a history were capped{}; the result is unbiased, but noisier. "
                    "Use more zones, with smaller steps of importance",
                    capped_splits_.amount, where(capped_splits_)));
  }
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
  if (capped_.cases > 0) {
    log_warning(fmt::format(
        "not converged: the cap on histories was reached {}{}; --resume with a larger -n goes on",
        std::isinf(capped_.amount) ? "with no hits in what `until` watches, or too few batches"
                                   : fmt::format("at a relative error of {:.3g}", capped_.amount),
        where(capped_)));
  }
}

}  // namespace mcsim::app
