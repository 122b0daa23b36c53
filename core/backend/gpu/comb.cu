#include "core/backend/gpu/kernels.hpp"
#include "mcsim/rng/gpu/runtime.hpp"

namespace mcsim::gpu {
namespace {

constexpr std::uint32_t width = SiteTiles::width;

__device__ void add_to(std::uint64_t& sum, std::uint64_t more) {
  if (more != 0) atomicAdd(reinterpret_cast<unsigned long long*>(&sum), more);
}

/// Floats that are not negative are in the order of their bits.
__global__ void most_kernel(SiteTiles tiles, std::uint32_t* most) {
  const std::uint32_t site = blockIdx.x * width + threadIdx.x;
  if (site >= tiles.size) return;
  const auto bits = bits_as<std::uint32_t>(tiles.sites[site].neutrons);
  if (bits > *most) atomicMax(most, bits);
}

__global__ void count_kernel(SiteTiles tiles, EntropyMesh mesh, const std::uint32_t* most,
                             std::uint64_t* census) {
  __shared__ std::uint64_t ends[width], cells[EntropyMesh::cells];
  const std::uint32_t own = threadIdx.x, site = blockIdx.x * width + own;
  if (own < EntropyMesh::cells) cells[own] = 0;
  __syncthreads();
  std::uint64_t end = 0;
  if (site < tiles.size && tiles.sites[site].neutrons > 0) {
    end = quanta_of(tiles.sites[site], bits_as<float>(*most));
    add_to(cells[mesh.cell_of(tiles.sites[site].point)], end);
  }
  for (std::uint32_t stride = 1; stride < width; stride *= 2) {
    ends[own] = end;
    __syncthreads();
    if (own >= stride) end += ends[own - stride];
    __syncthreads();
  }
  if (site < tiles.size) tiles.ends[site] = end;
  if (own == width - 1) tiles.starts[blockIdx.x] = end;
  if (own < EntropyMesh::cells) add_to(census[own], cells[own]);
}

/// How many of some ascending values are no more than `place`.
__device__ std::uint32_t count_up_to(const std::uint64_t* values, std::uint32_t size,
                                     std::uint64_t place) {
  return count_passing(size, [=](std::uint32_t i) MCSIM_LAMBDA { return values[i] <= place; });
}

__global__ void draw_kernel(SiteTiles tiles, Comb comb, FissionSite<float>* drawn) {
  const std::uint32_t tooth = blockIdx.x * width + threadIdx.x;
  if (tooth >= tiles.size) return;
  const std::uint64_t place = comb.place_of(tooth);
  const std::uint32_t tile = count_up_to(tiles.starts, tiles.count, place) - 1;
  const std::uint32_t first = tile * width;
  drawn[tooth] =
      tiles.sites[first + count_up_to(tiles.ends + first, lesser(width, tiles.size - first),
                                      place - tiles.starts[tile])];
}

}  // namespace

void count_sites(const SiteTiles& tiles, const EntropyMesh& mesh, std::uint32_t* most,
                 std::uint64_t* census) {
  static_assert(EntropyMesh::cells <= width);
  most_kernel<<<tiles.count, width>>>(tiles, most);
  count_kernel<<<tiles.count, width>>>(tiles, mesh, most, census);
  rng::gpu::finish_launch("counting fission sites");
}

void draw_sites(const SiteTiles& tiles, const Comb& comb, FissionSite<float>* drawn) {
  draw_kernel<<<tiles.count, width>>>(tiles, comb, drawn);
  rng::gpu::finish_launch("combing fission sites");
}

}  // namespace mcsim::gpu
