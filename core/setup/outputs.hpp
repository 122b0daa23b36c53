// Where each summary value and tally lies among a run's bins, and what its numbers mean.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/kernel/tally/moments.hpp"
#include "core/scenario/study.hpp"
#include "core/setup/output_axes.hpp"

namespace mcsim {

/// The masses of a dose tally's bins, which the cases of a study may share.
using Masses = std::shared_ptr<const std::vector<double>>;
/// The arrays that a case keeps beside its sums. The key of a tally's masses is its number, and the
/// other keys follow.
using CaseArrays = std::map<std::uint64_t, Masses>;
inline constexpr std::uint64_t region_volumes = 1U << 30, region_masses = region_volumes + 1;
/// The key of an image's primary is this plus the number of its tally.
inline constexpr std::uint64_t first_primary = 1U << 29;

/// A function of the mean scores of several bins, which are its terms. C and S are the sums of a
/// modulated weight times the cosine and the sine of its lag, and dC and dS are their derivatives.
enum class Formula {
  none,
  quotient,   ///< The first term over the second.
  variance,   ///< Its terms are the weight times a late square, the value, 1, an early square.
  amplitude,  ///< Its terms are C and S, as are those of `lag`.
  lag,        ///< It is in radians, from 0 up to a whole turn.
  amplitude_slope,  ///< Its terms are dC, dS, C and S, as are those of the next two.
  relative_slope,   ///< The amplitude's slope over the amplitude.
  lag_slope
};

/// Bin i of an output takes this term from bin `first_bin + i / run` of the sums.
struct FormulaTerm {
  std::uint64_t first_bin, run = 1;
};

/// One summary value or tally: where its bins lie among the sums, and how they become values with
/// units. It is an array in C order, or a scalar if it has no axes.
struct Output {
  std::string name;
  std::string quantity;  ///< The score's word, or a summary value's description.
  std::string units;
  std::vector<OutputAxis> axes;
  std::uint64_t first_bin = 0;
  std::uint64_t bins = 1;
  double quantum = 1;  ///< The score that one unit of the integer sums stands for.
  /// If its values are ratios, each index of its first axis has an entry here.
  std::vector<Ratio> ratios{};
  /// A Jacobian's first axis holds the pairs of this case's source, and may be empty. These are
  /// their places in Tally::pairs.
  std::vector<std::uint64_t> pairs{};

  /// A dose that needs masses scores plain energy. `add_masses` then sets `masses`. For other
  /// scores by element they are volumes.
  bool needs_masses = false;
  Masses masses{};
  std::string mass_units{};  ///< Empty unless it can have `masses`.

  /// The first term is at `first_bin`. No run is shorter than the one before, and each divides the
  /// next.
  Formula formula = Formula::none;
  std::vector<FormulaTerm> terms{};
  /// Further arrays of a tally, such as `lag`. They have its axes, and a derivative has one more.
  std::vector<Output> companions{};

  std::string mass_name = "volume";  ///< A result gives this name to `masses`.
  /// An image's `masses` divide nothing. They are the energy that a photon gives in each pixel,
  /// from which its quantum noise follows.
  bool is_image = false;
  /// An image's unscattered signal, which is added to its first bins, and then the errors of that.
  /// Both are in quanta for each history.
  Masses primary{};

  bool is_sparse = false;  ///< See pages.hpp.
  /// This many sums are sparse, from `first_bin` on. A companion has none of its own.
  std::uint64_t sparse_bins = 0;
};

/// Everything that one case scores, laid out one after another in a single array of bins.
struct Outputs {
  /// The terms of the balance come first, in the order of their bins.
  std::vector<Output> summary;
  /// In the order of Scenario::tallies, and then any `detectors`, `detector_times`,
  /// `detector_paths` and `detector_moments`. The bins of `detectors` come right after the
  /// summary's, and those of the moments last of all.
  std::vector<Output> tallies;
  std::uint64_t bins = 0;     ///< This counts the summary and the tallies together.
  std::vector<Ratio> ratios;  ///< The tallies' own, and then the products of their terms.
  std::size_t regions = 0;
  Masses region_volumes{}, region_masses{};  ///< `add_masses` sets them. Only X-rays have masses.
};

CaseArrays masses_of(const Outputs& outputs);
/// Gives each output its arrays from `masses`, or none if they are not there.
void set_masses(Outputs& outputs, const CaseArrays& masses);
/// The axes that an output's masses run along.
std::vector<OutputAxis> weighed_axes(const Output& output);
/// Returns null if no tally has that name.
const Output* find_tally(const Outputs& outputs, std::string_view name);

/// The tally that kernels score for this output, which for a dose may be plain energy.
Tally as_scored(Tally tally, const Output& output);

/// Lays out the bins of one case. Dose tallies do not have their masses yet.
Outputs describe_outputs(const Scenario& scenario);

}  // namespace mcsim
