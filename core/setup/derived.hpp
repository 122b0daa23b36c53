// Outputs that are worked out from several sums: amplitudes and lags, derivatives, and moments.
#pragma once

#include "core/setup/outputs.hpp"

namespace mcsim {

/// A tally with frequencies, delays or derivatives has further sums after those of its values.
/// These are their offsets from its first bin, or 0 for any that it lacks.
struct FurtherSums {
  /// The tally has `bins` values.
  FurtherSums(const Tally& tally, std::uint64_t bins, std::size_t materials);

  std::uint64_t sines = 0;      ///< The first bins are then the cosines.
  std::uint64_t undelayed = 0;  ///< `g1` is divided by these.
  /// A derivative has a bin for each value and material, and its own sines follow it.
  std::uint64_t by_mua = 0, by_mus = 0;
  /// A Jacobian with gates or frequencies is divided by readings of its own, one for each `run` of
  /// bins.
  std::uint64_t divisors = 0, divisors_sines = 0, run = 1;
  std::uint64_t end;
};

inline bool has_own_divisors(const Tally& tally) {
  return tally.score == Score::jacobian && (tally.arrival || !tally.frequencies.empty());
}

/// The quantum of a tally's derivatives over that of its values, which is a length.
double derivative_quantum(const Scenario& scenario);

/// Adds the further sums, the formula and the companions of an output, whose bins must be the last
/// of `outputs` so far. `slope_units` are those of its derivatives.
void add_derived(const Scenario& scenario, const Tally& tally, const std::string& slope_units,
                 Output& output, Outputs& outputs);

/// Describes `detector_moments`, and gives it the next free bins.
Output describe_moments(const Scenario& scenario, Outputs& outputs);

/// Appends the products that the errors of the output and of its companions need, where `ratios`
/// lacks them. Their `first_product` is not yet set.
void add_term_products(const Output& output, std::vector<Ratio>& ratios);

}  // namespace mcsim
