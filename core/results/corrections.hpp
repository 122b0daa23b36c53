// The wrong results of earlier versions that have been put right. Sums from before a correction
// must not be joined with sums from after it, in any scenario that it touches.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/scenario/scenario.hpp"

namespace mcsim {

/// Rises with each release that corrects a result. Files that do not state it have version 1.
inline constexpr int physics_version = 2;

/// The summary values of one case by name, as a file holds them. They are NaN if it has not run.
using StoredSummary = std::map<std::string, double>;

/// One wrong result that has been put right, and how to tell which scenarios it touches.
struct Correction {
  int version;              ///< The first physics version that has it.
  std::string_view change;  ///< A clause for the user, which names the key.
  /// Whether earlier sums of this case are wrong. The scenario may be an outline.
  bool (*touches)(const Scenario& scenario, const StoredSummary& summary);
  /// Values are now made from sums in another way, so earlier sums cannot even join one another.
  bool changes_estimates = false;
};

/// The corrections after physics version `version` that touch any case of the study.
std::vector<Correction> corrections_since(
    int version, const Scenario& study,
    const std::function<StoredSummary(std::uint64_t case_number)>& summary_of);

/// Their changes, joined into one clause.
std::string describe_corrections(const std::vector<Correction>& corrections);

}  // namespace mcsim
