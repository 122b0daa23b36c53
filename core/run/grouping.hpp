// Cases that run as one workload, and their way back to results of their own.
#pragma once

#include <memory>
#include <vector>

#include "core/backend/workload.hpp"
#include "core/results/ledger.hpp"

namespace mcsim {

/// With empty sums.
CaseResult start_case(std::uint64_t number, Scenario scenario);

/// The cases must share their launches, and have run the same histories. This makes any pilot runs
/// that are still due, as they are on every rank but the first.
std::shared_ptr<Workload> join_cases(std::vector<CaseResult> cases);

/// Empty sums for the workload.
Sums empty_sums(const std::vector<Outputs>& outputs, std::uint64_t batch_size);

/// Moves the sums out of a workload that no worker is using.
std::vector<CaseResult> split_cases(Workload& workload, const std::vector<std::uint64_t>& numbers);

/// A copy of one case's share of the sums.
Sums sums_of_case(const Workload& workload, std::size_t place);

}  // namespace mcsim
