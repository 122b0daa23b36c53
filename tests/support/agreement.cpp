#include "tests/support/agreement.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "mcsim/rng/uniform.hpp"

namespace mcsim::test {
namespace {

double distance_in_errors(Estimate a, Estimate b) {
  const double rounding = 1e-7 * std::abs(b.value) + 1e-30;
  return (a.value - b.value) / std::hypot(a.error, b.error, rounding);
}

}  // namespace

testing::AssertionResult agrees(Estimate ours, Estimate expected, double largest_error) {
  const double distance = distance_in_errors(ours, expected);
  if (std::abs(distance) <= 4.5 && ours.error <= largest_error) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << ours.value << " +- " << ours.error << " is " << distance << " standard errors from "
         << expected.value << " +- " << expected.error << "; its error may be " << largest_error;
}

testing::AssertionResult profiles_agree(const std::vector<Estimate>& ours,
                                        const std::vector<Estimate>& expected,
                                        std::size_t fewest_bins) {
  if (ours.size() != expected.size()) return testing::AssertionFailure() << "the sizes differ";
  // Rounding puts about 1e-7 of the events next to an edge into the bin beyond it.
  const double spill = 1e-5 * std::ranges::max(expected, {}, &Estimate::value).value;
  double chi_square = 0;
  std::size_t bins = 0;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    const bool thin = std::max(ours[i].error, expected[i].error) > 0.2 * expected[i].value;
    if (thin && expected[i].value != 0) continue;
    const double distance =
        distance_in_errors(ours[i], expected[i].value == 0 ? Estimate{0, spill} : expected[i]);
    if (!(std::abs(distance) < 6)) return agrees(ours[i], expected[i], infinity) << " in bin " << i;
    chi_square += distance * distance;
    ++bins;
  }
  // Bins share histories and errors are themselves estimates, so the limit is above the textbook's.
  const double limit = 2.0 * static_cast<double>(bins) + 20;
  if (bins >= fewest_bins && chi_square <= limit) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "chi-square is " << chi_square << " over " << bins << " bins";
}

testing::AssertionResult follows(const std::function<double(float, float)>& sample,
                                 const std::function<double(double)>& cumulative) {
  constexpr int draws = 200'000;
  constexpr int bins = 50;
  std::mt19937 words(1);
  std::vector<double> counts(bins);
  for (int i = 0; i < draws; ++i) {
    const float first = rng::uniform(words());
    const double share = cumulative(sample(first, rng::uniform(words())));
    if (!(share > -1e-4 && share < 1 + 1e-4))
      return testing::AssertionFailure() << "drew " << share;
    ++counts[std::clamp(static_cast<int>(share * bins), 0, bins - 1)];
  }
  const double mean = 1.0 * draws / bins;
  double chi_square = 0;
  for (const double count : counts) chi_square += (count - mean) * (count - mean) / mean;
  if (chi_square < 95) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "chi-square is " << chi_square << " for 49 degrees of freedom";
}

}  // namespace mcsim::test
