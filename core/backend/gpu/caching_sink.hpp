// A block's way into the slots in device memory.
#pragma once

#include "core/backend/gpu/kernel_arguments.hpp"
#include "core/backend/gpu/warp_pool.hpp"

namespace mcsim::gpu {

/// What a PageTable needs of the threads that share it.
struct DeviceAtomics {
  static MCSIM_DEVICE std::uint32_t read(const volatile std::uint32_t* word) { return *word; }
  static MCSIM_DEVICE std::uint32_t increment(std::uint32_t* word) { return atomicAdd(word, 1U); }
  static MCSIM_DEVICE std::uint32_t set_if_zero(std::uint32_t* word, std::uint32_t value) {
    const std::uint32_t old = atomicCAS(word, 0U, value);
    return old == 0 ? value : old;
  }
};

/// One address in device memory takes about 1e9 atomic additions a second, and a source's bin needs
/// far more, so the low words of bins are cached in shared memory. An entry goes to the first bin
/// that asks for it, which is nearly always the hottest, and stays for the kernel.
///
/// A tag is a bin plus `shift`, which falls by one slot as each batch begins. The new batch thus
/// takes over the hot entries of the old one, and need not win them from its last histories.
class CachingSink {
 public:
  MCSIM_DEVICE CachingSink(const KernelArguments& arguments, std::uint32_t* cache)
      : arguments_(arguments),
        slots_(arguments.slots),
        status_(arguments.status),
        cache_(cache),
        first_tag_(SharedWord::at(cache)),
        cache_bytes_(arguments.cache_bytes) {}

  [[nodiscard]] MCSIM_DEVICE const Replay& replay() const { return arguments_.replay; }
  [[nodiscard]] MCSIM_DEVICE const Bank& bank() const { return arguments_.bank; }
  [[nodiscard]] MCSIM_DEVICE const Stacks& stacks() const { return arguments_.stacks; }
  static MCSIM_DEVICE std::uint32_t first_lane() { return blockIdx.x * blockDim.x + threadIdx.x; }
  MCSIM_DEVICE void note_runaway() { status_->ran_away = 1; }

  static constexpr bool pools_work = true;
  template <class Job, class Work>
  static MCSIM_DEVICE bool pool(std::uint32_t count, const Job& job, Work work) {
    return pool_in_warp(count, job, work);
  }

  MCSIM_DEVICE void add(bool mask, std::uint32_t bin, std::uint32_t quanta) {
    if (!mask) return;
    const std::uint32_t key = bin + shift_;
    const SharedWord tag = first_tag_ + tag_offset(key, cache_bytes_);
    const std::uint32_t owner = tag.read();
    if (owner == key) {
      const bool carries = (tag + row_bytes / 2).add(quanta) > ~quanta;
      if (__builtin_expect(carries, 0)) add_large(bin, std::int64_t{1} << 32);
    } else {
      add_small(bin, quanta);
      if (__builtin_expect(owner == vacant, 0)) tag.replace(vacant, key);
    }
  }

  MCSIM_DEVICE void add_floor(bool mask, std::uint32_t bin, float quanta) {
    if (!mask) return;
    if (__builtin_expect(!fits_word(quanta), 0)) return add_signed(bin, __float2ll_rd(quanta));
    add(true, bin, static_cast<std::uint32_t>(quanta));
  }

  /// None of these bins is hot, so they stay out of the cache.
  MCSIM_DEVICE void add_sparse(bool mask, std::uint32_t batch_offset, std::uint32_t bin,
                               float quanta) {
    const std::uint32_t place = mask ? arguments_.pages.claim<DeviceAtomics>(bin) : no_bin;
    if (place == no_bin) return;
    if (!fits_word(quanta)) return add_large(batch_offset + place, __float2ll_rd(quanta));
    add_small(batch_offset + place, static_cast<std::uint32_t>(quanta));
  }

  MCSIM_DEVICE void note_hit(bool mask, const Hit<float>& hit) {
    if (mask) arguments_.hits[atomicAdd(&status_->hit_count, 1U)] = hit;
  }

  MCSIM_DEVICE float* keep_record(const Hit<float>& hit, const Departure<float>& ray,
                                  std::uint32_t width) {
    const std::uint64_t entry = atomicAdd(&status_->hit_count, 1U);
    arguments_.hits[entry] = hit;
    arguments_.replay.departures[entry] = ray;
    return arguments_.replay.paths + entry * width;
  }

  [[nodiscard]] MCSIM_DEVICE bool has_most_hits() const {
    return *static_cast<volatile std::uint32_t*>(&status_->hit_count) > arguments_.most_hits;
  }

  MCSIM_DEVICE void note_lost(bool mask, std::uint32_t label) {
    if (!mask) return;
    const std::uint32_t place = atomicAdd(&status_->lost_count, 1U);
    if (place < max_lost_reported) status_->lost[place] = label;
  }

  /// The whole block calls these three, between barriers.
  MCSIM_DEVICE void load(const std::uint32_t* contents) {
    for (std::uint32_t word = threadIdx.x; word < cache_bytes_ / 4; word += blockDim.x)
      cache_[word] = contents[word];
  }
  MCSIM_DEVICE void flush() {
    for (std::uint32_t entry = threadIdx.x; entry < cache_bytes_ / 8; entry += blockDim.x) {
      std::uint32_t* const tag = cache_ + entry + entry / row_entries * row_entries;
      if (tag[row_entries] != 0) add_small(*tag - shift_, tag[row_entries]);
      tag[row_entries] = 0;
    }
  }
  /// Only while all sums are zero.
  MCSIM_DEVICE void set_shift(std::uint32_t shift) { shift_ = shift; }

 private:
  /// A negative number does not.
  static MCSIM_DEVICE bool fits_word(float quanta) {
    return __float_as_uint(quanta) < __float_as_uint(0x1p32F);
  }

  MCSIM_DEVICE unsigned long long* slot(std::uint32_t bin) const {
    return reinterpret_cast<unsigned long long*>(slots_ + bin);
  }

  MCSIM_DEVICE void add_small(std::uint32_t bin, std::uint32_t quanta) {
    add_and_keep_cached(slot(bin), quanta);
  }

  /// Half the scores of a Stokes parameter are negative. A cached word takes one as its complement,
  /// and the bin itself is touched only if that word has to borrow.
  MCSIM_DEVICE void add_signed(std::uint32_t bin, std::int64_t quanta) {
    const std::uint32_t key = bin + shift_;
    const SharedWord tag = first_tag_ + tag_offset(key, cache_bytes_);
    if (quanta >> 32 == -1 && tag.read() == key) {
      const auto complement = static_cast<std::uint32_t>(quanta);
      if ((tag + row_bytes / 2).add(complement) > ~complement) return;
      quanta = -(std::int64_t{1} << 32);
    }
    add_large(bin, quanta);
  }

  /// A bin cannot come near overflow without passing here, so this is where it is checked.
  MCSIM_DEVICE void add_large(std::uint32_t bin, std::int64_t quanta) {
    const auto old = static_cast<std::int64_t>(atomicAdd(slot(bin), quanta));
    constexpr std::int64_t largest_half = std::int64_t{1} << 61;
    const std::int64_t half = old / 2 + quanta / 2;
    if (half >= largest_half || half <= -largest_half) status_->overflowed = 1;
  }

  const KernelArguments& arguments_;
  std::int64_t* slots_;
  LaunchStatus* status_;
  std::uint32_t* cache_;
  SharedWord first_tag_;
  std::uint32_t cache_bytes_;
  std::uint32_t shift_ = 0;
};

}  // namespace mcsim::gpu
