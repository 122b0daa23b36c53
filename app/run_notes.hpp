// What a run says of itself in the log.
#pragma once

#include "core/run/scheduler.hpp"

namespace mcsim::app {

/// `earlier` is the arithmetic of the result that the run continues.
void announce(const Scenario& study, const Hardware& hardware,
              const std::vector<std::string>& earlier);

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

  const Scenario& study_;
  Worst cut_off_, lost_, capped_, capped_splits_, dark_, importance_, too_faint_;
  std::uint64_t converged_ = 0;
};

}  // namespace mcsim::app
