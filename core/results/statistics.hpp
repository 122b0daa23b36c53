// Means and standard errors from the exact sums.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/results/result.hpp"

namespace mcsim {

/// A mean over histories, with its uncertainty.
struct Estimate {
  double value = 0;
  double error = 0;  ///< One standard error; NaN if there are fewer than two batches.
};

/// Fills `values` and `errors`, of equal size, with the bins of `output` from number `first` on,
/// per launched history and divided by their sizes or masses. Threads may call it at the same
/// time.
void estimate_bins(const Sums& sums, const Output& output, std::uint64_t first,
                   std::span<double> values, std::span<double> errors);

Estimate estimate_bin(const Sums& sums, const Output& output, std::uint64_t bin = 0);

/// Returns a history's mean score in one bin of the sums, with no unit or size applied.
Estimate estimate_in_quanta(const Sums& sums, std::uint64_t bin);

/// Throws std::out_of_range if the summary has no such value.
Estimate summary_value(const Result& result, std::string_view name);

}  // namespace mcsim
