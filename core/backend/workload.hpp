#pragma once

#include <mutex>
#include <vector>

#include "core/results/result.hpp"
#include "core/setup/views.hpp"

namespace mcsim {

/// One case, or several that share their launches, with the sums that workers add to.
class Workload {
 public:
  /// Each of several cases must `share_launches` with the first.
  Workload(std::vector<Scenario> cases, std::vector<Outputs> their_outputs, Sums totals)
      : scenarios(std::move(cases)), outputs(std::move(their_outputs)), sums(std::move(totals)) {}

  /// The first case's, made once for all the CPU's workers.
  const AnyProblem& host_problem() {
    std::call_once(made_, [&] { problem_ = make_problem(scenarios[0], outputs[0], tables_); });
    return problem_;
  }

  std::vector<Scenario> scenarios;
  std::vector<Outputs> outputs;
  Sums sums;  ///< With the bins of one case after another.
  std::mutex sums_mutex;

 private:
  std::once_flag made_;
  HostTables tables_;
  AnyProblem problem_;
};

}  // namespace mcsim
