#include "core/results/refine.hpp"

#include <cmath>

namespace mcsim {
namespace {

/// In the entries from `first` up to `end`, doubles the sum `sum_bits` times, and the squares or
/// products `square_bits` times, which is no fewer.
void scale_up(Sums& sums, std::uint64_t first, std::uint64_t end, int sum_bits, int square_bits) {
  sums.moments.for_each(first, end, [&](std::size_t entry, const Moments& /*unscaled*/) {
    Moments& moments = sums.moments[entry];
    for (int bit = 0; bit < square_bits; ++bit) {
      Moments same = moments;
      if (bit >= sum_bits) same.sum_low = same.sum_high = 0;
      moments.add(same);
    }
  });
}

bool scale_up(Sums& sums, const Output& output, int bits) {
  const std::uint64_t first = output.first_bin, end = first + output.bins;
  scale_up(sums, first, end, bits, 2 * bits);
  bool overflowed = false;
  for (auto& entry : sums.partial) {
    BinArray<std::int64_t>& scores = entry.second.scores;
    scores.for_each(first, end, [&](std::size_t bin, std::int64_t score) {
      overflowed |= __builtin_mul_overflow(score, std::int64_t{1} << bits, &scores[bin]);
    });
  }
  return !overflowed;
}

}  // namespace

bool refine_quanta(Sums& sums, const Outputs& outputs, const std::vector<double>& quanta) {
  constexpr int most_bits = 32;
  // A ratio's quantum is its own score's over that of a reading, which changes as a weight's does.
  const double weights = outputs.summary.front().quantum / quanta.front();
  auto quantum = quanta.begin();
  for (const auto* list : {&outputs.summary, &outputs.tallies}) {
    for (const Output& output : *list) {
      const double factor = output.quantum / *quantum++ * (output.ratios.empty() ? 1 : weights);
      // Sums with coarser quanta are from before there were formulas.
      if (output.bins == 0 || output.formula != Formula::none) continue;
      if (!(factor >= 1 && factor <= std::ldexp(1.0, most_bits))) return false;
      const int bits = std::ilogb(factor);
      if (factor != std::ldexp(1.0, bits) || !scale_up(sums, output, bits)) return false;
      for (const Ratio& ratio : output.ratios) {
        scale_up(sums, ratio.first_product, ratio.first_product + ratio.bins, 0,
                 bits + std::ilogb(weights));
      }
    }
  }
  return true;
}

}  // namespace mcsim
