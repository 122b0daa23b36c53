// Sharing out work of uneven sizes among the threads of a warp.
#pragma once

#include "core/backend/gpu/device.hpp"
#include "core/kernel/math/lanes.hpp"

namespace mcsim::gpu {

/// Another lane's copy of a record of words. The compiler drops those that are not read.
template <class Record>
MCSIM_DEVICE Record record_from_lane(const Record& own, std::uint32_t lane) {
  struct Words {
    std::uint32_t of[sizeof(Record) / 4];
  };
  auto words = bits_as<Words>(own);
  for_each_constant<sizeof(Record) / 4>([&](auto word) MCSIM_LAMBDA {
    words.of[word.value] = from_lane(words.of[word.value], lane);
  });
  return bits_as<Record>(words);
}

/// Each lane has a `job` of `count` items. They are laid end to end and taken a warp's width at a
/// time, by `work(is_given, job, number of the item in that job)`. The whole warp must call this.
/// If no job is long enough for that to pay, it does nothing and returns false.
template <class Job, class Work>
MCSIM_DEVICE bool pool_in_warp(std::uint32_t count, const Job& job, Work work) {
  constexpr std::uint32_t few = 3;
  if (warp_ballot(count > few) == 0) return false;
  const std::uint32_t lane = threadIdx.x % warp_width;
  std::uint32_t end = count;
  for (std::uint32_t apart = 1; apart < warp_width; apart *= 2) {
    const std::uint32_t before = from_lane(end, lane - apart);
    if (lane >= apart) end += before;
  }
  const std::uint32_t start = end - count, total = from_lane(end, warp_width - 1);
  for (std::uint32_t item = lane; item - lane < total; item += warp_width) {
    // An item belongs to the last lane whose job starts at or before it.
    std::uint32_t owner = 0;
    for (std::uint32_t step = warp_width / 2; step > 0; step /= 2) {
      if (from_lane(start, owner + step) <= item) owner += step;
    }
    work(item < total, record_from_lane(job, owner), item - from_lane(start, owner));
  }
  return true;
}

}  // namespace mcsim::gpu
