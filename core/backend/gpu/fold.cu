#include "core/backend/gpu/kernels.hpp"
#include "mcsim/rng/gpu/runtime.hpp"

namespace mcsim::gpu {
namespace {

__global__ void fold_kernel(std::int64_t* slots, std::uint32_t bins, std::uint32_t count,
                            Moments* moments) {
  const std::size_t bin = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (bin >= bins) return;
  Moments folded{};
  for (std::size_t slot = 0; slot < count; ++slot) {
    std::int64_t& score = slots[slot * bins + bin];
    if (score == 0) continue;
    folded.add_batch(score);
    score = 0;
  }
  if (folded.low_squares() != 0 || folded.squares_high != 0) moments[bin].add(folded);
}

}  // namespace

void fold_slots(std::int64_t* slots, std::uint32_t bins, std::uint32_t count, Moments* moments) {
  constexpr std::uint32_t threads = 256;
  fold_kernel<<<bins / threads + 1, threads>>>(slots, bins, count, moments);
  rng::gpu::finish_launch("folding batches");
}

}  // namespace mcsim::gpu
