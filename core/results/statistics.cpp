#include "core/results/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <string>

#include "core/results/formulas.hpp"

namespace mcsim {
namespace {

/// This is the error of anything that rests on a single batch.
constexpr double unknown_error = std::numeric_limits<double>::quiet_NaN();

/// Returns batches * (sum of squares) - sum^2. The two cancel too far for any float, so they are
/// subtracted as integers of 192 bits.
double exact_spread(const Moments& moments, std::uint64_t batches) {
  constexpr double two_to_64 = 0x1p64;
  const Int128 signed_sum = moments.sum();
  const auto sum = static_cast<Uint128>(signed_sum < 0 ? -signed_sum : signed_sum);
  const Uint128 sum_low = static_cast<std::uint64_t>(sum);
  const Uint128 sum_high = sum >> 64;

  // Each side is upper * 2^64 + its lowest word.
  const Uint128 lowest = Uint128{moments.squares_low} * batches;
  const Uint128 upper =
      (Uint128{moments.squares_high} << 64 | moments.squares_middle) * batches + (lowest >> 64);
  const Uint128 square_lowest = sum_low * sum_low;
  const Uint128 square_upper =
      (sum_high * sum_high << 64) + 2 * sum_high * sum_low + (square_lowest >> 64);

  const auto word = static_cast<std::uint64_t>(lowest);
  const auto square_word = static_cast<std::uint64_t>(square_lowest);
  const Uint128 difference = upper - square_upper - (word < square_word ? 1 : 0);
  return static_cast<double>(difference) * two_to_64 + static_cast<double>(word - square_word);
}

/// For each two terms of an output's formula, where the sums of their products begin.
using TermProducts = std::array<std::array<std::uint64_t, max_formula_terms>, max_formula_terms>;

TermProducts products_of(const Sums& sums, const Output& output) {
  TermProducts firsts{};
  for (std::size_t one = 0; one < output.terms.size(); ++one) {
    for (std::size_t other = one + 1; other < output.terms.size(); ++other) {
      // They come after the ratios of Jacobians, which may be many.
      firsts[one][other] =
          std::find_if(sums.ratios.rbegin(), sums.ratios.rend(), [&](const Ratio& ratio) {
            return ratio.first_bin == output.terms[one].first_bin &&
                   ratio.denominator == output.terms[other].first_bin;
          })->first_product;
    }
  }
  return firsts;
}

/// Estimates a history's mean score and its error, in quanta. Batches are independent, and a batch
/// of n histories has n times one history's variance, so unequal ones count by their size.
class BatchStatistics {
 public:
  explicit BatchStatistics(const Sums& sums)
      : sums_(sums),
        whole_batches_(sums.whole_batches()),
        histories_(static_cast<double>(sums.histories())),
        in_whole_(static_cast<double>(whole_batches_ * sums.batch_size)),
        degrees_of_freedom_(static_cast<double>(whole_batches_ + sums.partial.size()) - 1) {}

  [[nodiscard]] Estimate mean_of(std::uint64_t bin) const {
    if (is_empty(bin)) return zero();
    const Moments& moments = sums_.moments[bin];
    const double mean = total(bin) / histories_;
    if (degrees_of_freedom_ < 1) return {mean, unknown_error};

    double scatter = 0;
    const auto add_group = [&](double sum, double size) {
      const double deviation = sum / size - mean;
      scatter += size * deviation * deviation;
    };
    if (whole_batches_ > 0) {
      if (moments != Moments{}) scatter = exact_spread(moments, whole_batches_) / in_whole_;
      add_group(static_cast<double>(moments.sum()), in_whole_);
    }
    for (const auto& [number, batch] : sums_.partial) {
      add_group(static_cast<double>(batch.scores[bin]), static_cast<double>(batch.histories));
    }
    return {mean, std::sqrt(scatter / (degrees_of_freedom_ * histories_))};
  }

  /// To first order, a ratio scatters as each batch's score less the ratio times its denominator.
  [[nodiscard]] Estimate ratio_of(std::uint64_t bin, const Ratio& ratio) const {
    if (is_empty(bin) || is_empty(ratio.denominator)) return zero();
    const double denominator = total(ratio.denominator);
    const double value = total(bin) / denominator;
    if (degrees_of_freedom_ < 1) return {value, unknown_error};

    // Hits in one batch alone show no scatter, and say little of the mean.
    if (is_from_one_batch(ratio.denominator)) return {value, value};

    const double residuals = squares(bin) -
                             2 * value * products(ratio.first_product + bin - ratio.first_bin) +
                             value * value * squares(ratio.denominator);
    double scatter = std::max(residuals, 0.0) / static_cast<double>(sums_.batch_size);
    for (const auto& [number, batch] : sums_.partial) {
      const double residual = static_cast<double>(batch.scores[bin]) -
                              value * static_cast<double>(batch.scores[ratio.denominator]);
      scatter += residual * residual / static_cast<double>(batch.histories);
    }
    return {value, std::sqrt(scatter * histories_ / degrees_of_freedom_) / denominator};
  }

  /// To first order, a formula scatters as the sum of its terms, each times the formula's slope.
  [[nodiscard]] Estimate formula_of(const Output& output, const TermProducts& firsts,
                                    std::uint64_t place) const {
    const std::size_t count = output.terms.size();
    std::array<std::uint64_t, max_formula_terms> bins{};
    TermValues means{};
    for (std::size_t term = 0; term < count; ++term) {
      bins[term] = output.terms[term].first_bin + place / output.terms[term].run;
      means[term] = total(bins[term]) / histories_;
    }
    const Linearised result = evaluate(output.formula, means);
    const TermValues& slopes = result.slopes;
    if (!std::isfinite(result.value + slopes[0])) return zero();
    if (degrees_of_freedom_ < 1) return {result.value, unknown_error};

    double mean = 0, sum_of_squares = 0;
    for (std::size_t one = 0; one < count; ++one) {
      mean += slopes[one] * means[one];
      sum_of_squares += slopes[one] * slopes[one] * squares(bins[one]);
      for (std::size_t other = one + 1; other < count; ++other) {
        sum_of_squares += 2 * slopes[one] * slopes[other] *
                          products(firsts[one][other] + place / output.terms[one].run);
      }
    }
    double scatter = squares_of_partial_batches(std::span(bins).first(count), slopes);
    scatter += sum_of_squares / static_cast<double>(sums_.batch_size) - histories_ * mean * mean;
    // The last term is a divisor, or one part of it.
    const std::uint64_t divisor = bins[output.formula == Formula::lag ? 0 : count - 1];
    if (!is_empty(divisor) && equals_one_batch(divisor))
      return {result.value, std::abs(result.value)};
    return {result.value, std::sqrt(std::max(scatter, 0.0) / (degrees_of_freedom_ * histories_))};
  }

 private:
  /// Adds up, over the partial batches, the square of this combination of bins for each history.
  [[nodiscard]] double squares_of_partial_batches(std::span<const std::uint64_t> bins,
                                                  const TermValues& slopes) const {
    double total_square = 0;
    for (const auto& [number, batch] : sums_.partial) {
      double sum = 0;
      for (std::size_t term = 0; term < bins.size(); ++term)
        sum += slopes[term] * static_cast<double>(batch.scores[bins[term]]);
      total_square += sum * sum / static_cast<double>(batch.histories);
    }
    return total_square;
  }
  [[nodiscard]] bool is_empty(std::uint64_t bin) const {
    return sums_.moments[bin].empty() && std::ranges::all_of(sums_.partial, [&](auto& entry) {
             return entry.second.scores[bin] == 0;
           });
  }
  [[nodiscard]] double squares_of_all(std::uint64_t bin) const {
    double sum = squares(bin);
    for (const auto& [number, batch] : sums_.partial)
      sum += static_cast<double>(batch.scores[bin]) * static_cast<double>(batch.scores[bin]);
    return sum;
  }
  /// Whether one batch holds nearly all of a bin whose scores are never negative.
  [[nodiscard]] bool is_from_one_batch(std::uint64_t bin) const {
    return squares_of_all(bin) > 0.999 * total(bin) * total(bin);
  }
  /// Asks the same of scores of either sign. Their total can also be small because they cancel.
  [[nodiscard]] bool equals_one_batch(std::uint64_t bin) const {
    return is_from_one_batch(bin) && squares_of_all(bin) < 1.001 * total(bin) * total(bin);
  }
  [[nodiscard]] Estimate zero() const { return {0, degrees_of_freedom_ < 1 ? unknown_error : 0}; }
  [[nodiscard]] double total(std::uint64_t bin) const {
    Int128 sum = sums_.moments[bin].sum();
    for (const auto& [number, batch] : sums_.partial) sum += batch.scores[bin];
    return static_cast<double>(sum);
  }
  [[nodiscard]] double squares(std::uint64_t index) const {
    const Moments& moments = sums_.moments[index];
    return moments.squares_high * 0x1p128 + static_cast<double>(moments.low_squares());
  }
  /// Unlike squares, these may be negative.
  [[nodiscard]] double products(std::uint64_t index) const {
    const Moments& moments = sums_.moments[index];
    if (moments.squares_high >> 31 == 0) return squares(index);
    return -(~moments.squares_high * 0x1p128 + static_cast<double>(~moments.low_squares()) + 1);
  }

  const Sums& sums_;
  std::uint64_t whole_batches_;
  double histories_, in_whole_, degrees_of_freedom_;
};

/// What a bin's score is divided by. It is 0 only for a dose in a bin with no mass.
double bin_size(const Output& output, std::uint64_t bin) {
  double size = 1;
  const bool is_weighed = output.masses && !output.is_image;
  std::uint64_t mass = 0, masses = 1;
  for (auto axis = output.axes.rbegin(); axis != output.axes.rend(); ++axis) {
    const std::uint64_t count = axis->sizes.size(), place = bin % count;
    bin /= count;
    if (is_weighed && axis->is_weighed) {
      mass += place * masses;
      masses *= count;
    } else {
      size *= axis->sizes[place];
    }
  }
  return is_weighed ? size * (*output.masses)[mass] : size;
}

/// Adds the unscattered part of an image, which is worked out and not scored. `primary` has a value
/// for each of the image's first bins, and then their errors.
void add_primary(const std::vector<double>& primary, std::uint64_t bin, Estimate& estimate) {
  const std::size_t pixels = primary.size() / 2;
  if (bin >= pixels) return;
  const double error = primary[pixels + bin];
  estimate = {estimate.value + primary[bin],
              std::sqrt(estimate.error * estimate.error + error * error)};
}

/// Drops the digits that are far below the error. They are noise, which a file cannot compress.
void drop_noisy_digits(double& value, double& error) {
  const auto rounded = [](double number, int bits) {
    const int exponent = std::ilogb(number) - bits;
    return std::ldexp(std::round(std::ldexp(number, -exponent)), exponent);
  };
  constexpr int error_bits = 8, least_value_bits = 12, all_bits = 52;
  if (value == 0 || !(error > 0) || !std::isfinite(value + error)) return;
  value = rounded(value, std::clamp(std::ilogb(value) - std::ilogb(error) + error_bits,
                                    least_value_bits, all_bits));
  error = rounded(error, error_bits);
}

}  // namespace

void estimate_bins(const Sums& sums, const Output& output, std::uint64_t first,
                   std::span<double> values, std::span<double> errors) {
  const BatchStatistics statistics(sums);
  if (values.empty()) return;
  const Ratio* ratio =
      output.ratios.empty() ? nullptr : &output.ratios[first / output.ratios[0].bins];
  const bool has_formula = output.formula != Formula::none;
  const TermProducts products = has_formula ? products_of(sums, output) : TermProducts{};
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::uint64_t bin = output.first_bin + first + i;
    if (ratio != nullptr && bin == ratio->first_bin + ratio->bins) ++ratio;
    Estimate estimate = has_formula        ? statistics.formula_of(output, products, first + i)
                        : ratio != nullptr ? statistics.ratio_of(bin, *ratio)
                                           : statistics.mean_of(bin);
    if (output.primary) add_primary(*output.primary, first + i, estimate);
    const bool empty = estimate.value == 0 && estimate.error == 0;
    const double size = empty ? 0 : bin_size(output, first + i);
    const double scale = size == 0 ? 0 : output.quantum / size;
    values[i] = estimate.value * scale;
    errors[i] = estimate.error * std::abs(scale);
    if (output.is_sparse) drop_noisy_digits(values[i], errors[i]);
  }
}

Estimate estimate_bin(const Sums& sums, const Output& output, std::uint64_t bin) {
  Estimate estimate;
  estimate_bins(sums, output, bin, {&estimate.value, 1}, {&estimate.error, 1});
  return estimate;
}

Estimate estimate_in_quanta(const Sums& sums, std::uint64_t bin) {
  return BatchStatistics(sums).mean_of(bin);
}

Estimate summary_value(const Result& result, std::string_view name) {
  const auto found = std::ranges::find(result.outputs.summary, name, &Output::name);
  if (found == result.outputs.summary.end()) {
    throw std::out_of_range("the summary has no value named " + std::string(name));
  }
  return estimate_bin(result.sums, *found);
}

}  // namespace mcsim
