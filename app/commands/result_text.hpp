// Lays out a result as text for people to read.
#pragma once

#include <string>
#include <vector>

#include "core/io/result_file.hpp"

namespace mcsim::app {

/// A line for each entry, with as many digits as its standard error supports.
std::string format_summary(const std::vector<SummaryEntry>& summary);

/// The summary, the detectors' readings, the number of records and the outcome of `until`. The
/// tables of a study end after their first rows.
std::string format_results(const ResultOverview& overview);

}  // namespace mcsim::app
