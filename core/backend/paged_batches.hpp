// Folds batches whose slots are in pages, on the CPU or a GPU.
#pragma once

#include "core/kernel/tally/moments.hpp"
#include "core/kernel/tally/pages.hpp"

namespace mcsim {

/// A Ratio in a list that rises by `first_bin`. Those of a formula overlap.
struct SortedRatio {
  Ratio ratio;
  std::uint64_t reach;  ///< Neither it nor any before it has a bin from here on.
};

/// Whole batches, in consecutive slots.
struct PagedBatches {
  PageTable pages;
  const std::int64_t* slots;
  std::uint64_t bins, count;  ///< The size of a slot, and the number of slots.
  const SortedRatio* ratios;
  std::uint32_t ratio_count;

  /// Calls `add(entry, moments)` for the entries of Sums::moments that one place in the slots adds
  /// to: its bin, and that bin's products. No other place adds to those.
  template <class Add>
  MCSIM_INLINE void fold(std::uint64_t place, Add add) const {
    Moments own{};
    for_each_score(place,
                   [&](const std::int64_t* slot) MCSIM_LAMBDA { own.add_batch(slot[place]); });
    if (own.empty()) return;
    const std::uint64_t bin = pages.bin_at(place);
    add(bin, own);
    for (std::uint32_t i = ratios_up_to(bin); i > 0 && ratios[i - 1].reach > bin; --i) {
      const Ratio& ratio = ratios[i - 1].ratio;
      const std::uint64_t within = bin - ratio.first_bin;
      const std::uint32_t divisor =
          within < ratio.bins ? pages.place_of(ratio.denominator_of(within)) : no_bin;
      if (divisor == no_bin) continue;
      Moments products{};
      for_each_score(place, [&](const std::int64_t* slot)
                                MCSIM_LAMBDA { products.add_product(slot[place], slot[divisor]); });
      if (!products.empty()) add(ratio.first_product + within, products);
    }
  }

 private:
  template <class Work>
  MCSIM_INLINE void for_each_score(std::uint64_t place, Work work) const {
    for (std::uint64_t slot = 0; slot < count; ++slot) {
      if (slots[slot * bins + place] != 0) work(slots + slot * bins);
    }
  }

  /// How many begin at or before the bin.
  [[nodiscard]] MCSIM_INLINE std::uint32_t ratios_up_to(std::uint64_t bin) const {
    return count_passing(ratio_count, [&](std::uint32_t i) MCSIM_LAMBDA {
      return ratios[i].ratio.first_bin <= bin;
    });
  }
};

}  // namespace mcsim
