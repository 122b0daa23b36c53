// Statistical assertions. Tests are seeded, so each passes or fails for good; the limits are those
// that a correct program passes for all but about one seed in 10,000.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <vector>

#include "core/results/statistics.hpp"

namespace mcsim::test {

inline Estimate scaled(Estimate estimate, double factor) {
  return {estimate.value * factor, estimate.error * factor};
}

/// Passes within 4.5 joint standard errors (plus float rounding), if our error is at most
/// `largest_error`.
testing::AssertionResult agrees(Estimate ours, Estimate expected, double largest_error);

/// The chi-square over the bins that both sides know to 20% is not too large, no such bin is far
/// out, and they are at least `fewest_bins`.
testing::AssertionResult profiles_agree(const std::vector<Estimate>& ours,
                                        const std::vector<Estimate>& expected,
                                        std::size_t fewest_bins);

/// Makes Pearson's test, on 200,000 draws in 50 equally likely bins. `cumulative` is the
/// distribution function of the values that `sample` draws from two uniforms.
testing::AssertionResult follows(const std::function<double(float, float)>& sample,
                                 const std::function<double(double)>& cumulative);

}  // namespace mcsim::test
