// How kernels find the bins of a sparse tally.
#pragma once

#include "core/kernel/tally/tally.hpp"

namespace mcsim {

/// The paths of one pair reach under 1% of a head's voxels, and nobody knows which beforehand. So a
/// large Jacobian's bins are cut into pages, and a page gets room in all of a worker's slots when
/// it is first scored. Which room it gets depends on timing, and changes no sum.
struct PageTable {
  static constexpr std::uint32_t page_bins = 16;

  /// For each page of the case's bins: 1 plus its number within a slot, or 0 if it has no room.
  std::uint32_t* rooms;
  std::uint32_t* owners;  ///< The other way: for each page of a slot, the case's page in it.
  std::uint32_t* used;    ///< If this passes `capacity`, scores have been dropped.
  std::uint32_t capacity;

  static constexpr MCSIM_INLINE std::uint64_t pages_for(std::uint64_t bins) {
    return (bins + page_bins - 1) / page_bins;
  }

  /// The place of a bin within a slot, or `no_bin` if the slots are full.
  template <class Atomics>
  [[nodiscard]] MCSIM_INLINE std::uint32_t claim(std::uint32_t bin) const {
    std::uint32_t* const entry = rooms + bin / page_bins;
    std::uint32_t room = Atomics::read(entry);
    if (room == 0) {
      if (Atomics::read(used) > capacity) return no_bin;
      const std::uint32_t fresh = Atomics::increment(used);
      if (fresh >= capacity) return no_bin;
      owners[fresh] = bin / page_bins;
      // If another thread was quicker, this room stays empty.
      room = Atomics::set_if_zero(entry, fresh + 1);
    }
    return (room - 1) * page_bins + bin % page_bins;
  }

  /// These two are for when no kernel is scoring. The first gives `no_bin` if it has no place.
  [[nodiscard]] MCSIM_INLINE std::uint32_t place_of(std::uint64_t bin) const {
    const std::uint32_t room = rooms[bin / page_bins];
    return room == 0 ? no_bin
                     : (room - 1) * page_bins + static_cast<std::uint32_t>(bin % page_bins);
  }
  [[nodiscard]] MCSIM_INLINE std::uint64_t bin_at(std::uint64_t place) const {
    return std::uint64_t{owners[place / page_bins]} * page_bins + place % page_bins;
  }
};

}  // namespace mcsim
