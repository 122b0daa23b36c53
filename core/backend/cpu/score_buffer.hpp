#pragma once

#include <cstdint>
#include <vector>

#include "core/kernel/tally/detectors.hpp"
#include "core/kernel/transport/bank.hpp"
#include "core/setup/zeroed_array.hpp"

namespace mcsim {

/// One thread's way into the slots. The kernel queues scores, so that their cache misses overlap.
/// If the slots are shared, they then add up in a private cache of bounded size, so that threads
/// share a large tally without copying it, and do not fight over its hot bins.
class ScoreBuffer {
 public:
  static constexpr int queue_size = 512;
  static constexpr int widest_vector = 16;

  /// A kernel may write a whole vector at `size`, and drains the queue once it has `queue_size`.
  /// Prefetching reads a vector further still.
  template <class Quanta>
  struct Queue {
    std::uint32_t bins[queue_size + 2 * widest_vector];
    Quanta quanta[queue_size + widest_vector];
    int size;
  };

  static constexpr std::size_t page_bins = 512;

  /// Sets the flag in `touched`, unless that is null, of each page of bins that it adds to.
  ScoreBuffer(std::int64_t* slots, std::uint32_t bins_per_slot, bool shared, std::uint8_t* touched);

  void drain();
  /// Passes everything on to the slots. Throws ScoreOverflow if any sum has overflowed.
  void flush();
  [[noreturn]] static void note_runaway();
  void note_hit(const Hit<float>& hit);
  float* keep_record(const Hit<float>& hit, const Departure<float>& ray, std::uint32_t materials);
  void note_lost(std::uint32_t label);

  Queue<std::uint32_t> counts{};
  Queue<float> reals{};  ///< Whole numbers.
  Bank bank{};
  PageTable pages{};
  std::vector<Hit<float>> hits;
  // A steered run lists only the hits that it records, with these as in Replay.
  std::vector<Departure<float>> departures;
  std::vector<float> paths;
  std::vector<std::uint32_t> lost;

 private:
  struct Entry {
    std::int64_t sum;
    std::uint32_t bin;
  };
  struct Eviction {
    std::int64_t* target;
    std::int64_t sum;
  };

  template <class Quanta>
  void drain_to_slots(Queue<Quanta>& queue);
  template <class Quanta>
  void drain_to_cache(Queue<Quanta>& queue);
  void add_shared(const Eviction& eviction);

  std::int64_t* slots_;
  std::uint8_t* touched_;
  ZeroedArray<Entry> cache_;  ///< Empty if the slots are not shared.
  std::uint32_t scatter_;     ///< 0 if a whole slot fits the cache.
  bool overflowed_ = false;
};

}  // namespace mcsim
