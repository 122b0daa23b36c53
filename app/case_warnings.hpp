#pragma once

#include <string>
#include <vector>

#include "core/backend/worker.hpp"
#include "core/results/ledger.hpp"

namespace mcsim::app {

/// Gathers the warnings of a study's cases, so that 10,000 of them give a few lines.
class CaseWarnings {
 public:
  explicit CaseWarnings(const Scenario& study) : study_(study) {}

  void look_at(const CaseResult& result);
  void log(const std::vector<LostHistory>& lost) const;

 private:
  /// The worst of the cases that have some fault.
  struct Worst {
    std::uint64_t cases = 0, number = 0;
    double amount = 0;

    void add(std::uint64_t case_number, double its_amount);
  };
  [[nodiscard]] std::string where(const Worst& worst) const;

  void look_at_splitting(const CaseResult& result, const Splitting& splitting);
  void log_endings(const std::vector<LostHistory>& lost) const;
  void log_splitting() const;
  void log_convergence() const;

  const Scenario& study_;
  Worst cut_off_, lost_;
  Worst capped_splits_, importance_, too_faint_;
  Worst unconverged_, dark_;
  std::uint64_t converged_ = 0;
};

}  // namespace mcsim::app
