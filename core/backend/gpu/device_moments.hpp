// The moments of whole batches, which stay on a device until the host collects them.
#pragma once

#include <vector>

#include "core/backend/gpu/kept_memory.hpp"
#include "core/backend/gpu/kernels.hpp"

namespace mcsim::gpu {

class DeviceMoments {
 public:
  /// Up to `threads` threads copy them out.
  DeviceMoments(std::size_t count, int device, int threads, KeptMemory& kept);

  [[nodiscard]] MomentPages pages() { return {moments_.data(), touched_.data()}; }

  /// Adds them to the host's `totals`, and clears them.
  void add_to(Moments* totals);

 private:
  // They are copied out in pieces, so that the host holds no second tally. Several threads do it,
  // since first touching the host's pages takes longer than the copy.
  static constexpr std::size_t piece_pages = 8, piece_size = piece_pages * MomentPages::size;
  static constexpr std::size_t most_copiers = 16;

  /// Adds the touched pages from `first` to before `last`, by way of `piece`.
  void add_pages(const std::vector<std::uint8_t>& touched, std::size_t first, std::size_t last,
                 Moments* piece, Moments* totals) const;

  std::size_t count_, page_count_, copiers_;
  int device_;
  KeptMemory& kept_;
  DeviceArray<Moments> moments_;
  DeviceArray<std::uint8_t> touched_;
};

}  // namespace mcsim::gpu
