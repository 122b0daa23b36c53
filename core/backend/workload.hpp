#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "core/backend/resident_bank.hpp"
#include "core/results/result.hpp"
#include "core/setup/views.hpp"

namespace mcsim {

/// The cases that run together, with the sums that workers add to. It is usually one case. A GPU
/// runs many small cases of a sweep in each launch, and their bins then follow one another in one
/// set of sums. So do those of cases that share their paths. Workers lock `sums_mutex` while they
/// add to them.
class Workload {
 public:
  /// The cases of one walk are together, and all walks have as many. Each of several walks must
  /// `share_launches` with the first.
  Workload(std::vector<Scenario> cases, std::vector<Outputs> their_outputs, Sums totals)
      : scenarios(std::move(cases)), outputs(std::move(their_outputs)), sums(std::move(totals)) {
    while (sharers < scenarios.size() && share_walk(scenarios[0], scenarios[sharers])) ++sharers;
  }

  [[nodiscard]] std::span<const Scenario> walk(std::size_t number) const {
    return std::span(scenarios).subspan(number * sharers, sharers);
  }

  /// Returns the first walk's tables in the host's memory. All the CPU's workers share them.
  const AnyProblem& host_problem() {
    std::call_once(made_, [&] { problem_ = make_problem(walk(0), outputs[0], tables_); });
    return problem_;
  }

  std::vector<Scenario> scenarios;
  std::vector<Outputs> outputs;
  std::size_t sharers = 1;  ///< The cases of each walk.
  Sums sums;                ///< It has the bins of one case after another.
  std::mutex sums_mutex;
  /// A worker that is the only one may set `bank`. Its launches then return no fission sites.
  bool has_one_worker = false;
  std::shared_ptr<ResidentBank> bank;

 private:
  std::once_flag made_;
  HostTables tables_;
  AnyProblem problem_;
};

}  // namespace mcsim
