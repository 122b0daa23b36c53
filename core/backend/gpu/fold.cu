#include "core/backend/gpu/kernels.hpp"
#include "mcsim/rng/gpu/runtime.hpp"

namespace mcsim::gpu {
namespace {

constexpr std::uint32_t block_threads = 256;

__device__ void add(MomentPages to, std::size_t index, const Moments& folded) {
  if (folded.empty()) return;
  to.moments[index].add(folded);
  to.touched[index / MomentPages::size] = 1;
}

__global__ void products_kernel(const std::int64_t* slots, std::uint32_t bins, std::uint32_t count,
                                const Ratio* ratios, std::uint32_t ratio_count, MomentPages to) {
  const std::size_t bin = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  for (std::uint32_t number = blockIdx.y; number < ratio_count; number += gridDim.y) {
    const Ratio ratio = ratios[number];
    if (bin >= ratio.bins) continue;
    Moments folded{};
    for (std::size_t slot = 0; slot < count; ++slot) {
      const std::int64_t score = slots[slot * bins + ratio.first_bin + bin];
      if (score != 0) folded.add_product(score, slots[slot * bins + ratio.denominator_of(bin)]);
    }
    add(to, ratio.first_product + bin, folded);
  }
}

__global__ void fold_kernel(std::int64_t* slots, std::uint32_t bins, std::uint32_t count,
                            MomentPages to) {
  const std::size_t bin = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (bin >= bins) return;
  Moments folded{};
  for (std::size_t slot = 0; slot < count; ++slot) {
    std::int64_t& score = slots[slot * bins + bin];
    if (score == 0) continue;
    folded.add_batch(score);
    score = 0;
  }
  add(to, bin, folded);
}

__global__ void pages_kernel(PagedBatches batches, std::uint64_t places, FoldedEntry* list,
                             std::uint64_t room, unsigned long long* count) {
  const std::size_t place = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (place >= places) return;
  batches.fold(place, [&](std::uint64_t entry, const Moments& moments) MCSIM_LAMBDA {
    const std::uint64_t row = atomicAdd(count, 1ULL);
    if (row < room) list[row] = {entry, moments};
  });
}

}  // namespace

const void* small_kernel() { return reinterpret_cast<const void*>(fold_kernel); }

void fold_products(const std::int64_t* slots, std::uint32_t bins, std::uint32_t count,
                   const Ratio* ratios, std::uint32_t ratio_count, std::uint64_t widest,
                   MomentPages to) {
  constexpr std::uint32_t most_rows = 1024;
  const dim3 blocks(static_cast<std::uint32_t>(widest / block_threads + 1),
                    lesser(ratio_count, most_rows));
  products_kernel<<<blocks, block_threads>>>(slots, bins, count, ratios, ratio_count, to);
  rng::gpu::finish_launch("folding batches");
}

void fold_slots(std::int64_t* slots, std::uint32_t bins, std::uint32_t count, MomentPages to) {
  fold_kernel<<<bins / block_threads + 1, block_threads>>>(slots, bins, count, to);
  rng::gpu::finish_launch("folding batches");
}

void fold_pages(const PagedBatches& batches, std::uint64_t places, FoldedEntry* list,
                std::uint64_t room, unsigned long long* count) {
  const auto blocks = static_cast<std::uint32_t>(places / block_threads + 1);
  pages_kernel<<<blocks, block_threads>>>(batches, places, list, room, count);
  rng::gpu::finish_launch("folding batches");
}

}  // namespace mcsim::gpu
