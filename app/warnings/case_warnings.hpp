// The warnings that need a case's sums, and so are gathered while the run goes on.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/backend/worker.hpp"
#include "core/results/case_store.hpp"

namespace mcsim::app {

/// Gathers the warnings of a study's cases as they finish. For each fault it counts the cases and
/// remembers the worst, so that 10,000 cases give a few lines.
class CaseWarnings {
 public:
  explicit CaseWarnings(const Scenario& study) : study_(study) {}

  void look_at(const CaseResult& result);
  void log(const std::vector<LostHistory>& lost) const;

 private:
  /// The worst of the cases that have some fault, which is the one with the largest amount.
  struct Worst {
    std::uint64_t cases = 0, number = 0;
    double amount = 0;
    std::string detail;

    /// An amount of 0 means that the case does not have the fault.
    void add(std::uint64_t case_number, double its_amount, const std::string& its_detail = {});
  };
  [[nodiscard]] std::string where(const Worst& worst) const;

  void look_at_splitting(const CaseResult& result, const Splitting& splitting);
  void look_at_steering(const CaseResult& result);
  /// Looks for a result of a plain run that steering would find much sooner.
  void look_at_plain_run(const CaseResult& result);
  void log_endings(const std::vector<LostHistory>& lost) const;
  void log_splitting() const;
  void log_steering() const;
  void log_convergence() const;

  const Scenario& study_;
  // The comment on each says what its amount is.
  Worst cut_off_, lost_;   ///< The weight that ended so.
  Worst capped_splits_;    ///< The splits in a history that were capped.
  Worst importance_span_;  ///< The largest importance over the smallest.
  Worst below_quantum_;    ///< That span, where the deepest scores are near the rounding.
  Worst held_back_;        ///< The share of the histories whose splitting was held back.
  Worst carried_by_few_;   ///< One over the histories that in effect make a result.
  Worst coarse_rounding_;  ///< One over the quanta in a result's sum.
  Worst rarely_reached_;   ///< The histories for each one that counts.
  Worst unconverged_;      ///< The relative error at the cap on histories.
  Worst dark_detectors_;   ///< The detectors that `until` did not wait for.
  std::uint64_t converged_ = 0;
};

}  // namespace mcsim::app
