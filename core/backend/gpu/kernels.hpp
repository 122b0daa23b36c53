// The kernels that are built into the program, as the host calls them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/backend/gpu/kernel_arguments.hpp"
#include "core/backend/paged_batches.hpp"
#include "core/kernel/transport/comb.hpp"

namespace mcsim::gpu {

/// A transport kernel that reads its description at run time.
struct GeneralKernel {
  const void* function;  ///< For the runtime's calls that take any kernel.
  int block_threads;
  std::size_t track_bytes;
};

/// The quickest of them that has these features. kernels.cu defines this for each problem.
template <class Problem>
GeneralKernel general_kernel(const Problem& problem, std::uint32_t features, bool fast_math);

/// The moments on a device, which flags the pages of them that it has added to.
struct MomentPages {
  static constexpr std::size_t size = 4096;

  Moments* moments;
  std::uint8_t* touched;
};

/// Adds the products of `count` slots of whole batches to the moments.
void fold_products(const std::int64_t* slots, std::uint32_t bins, std::uint32_t count,
                   const Ratio* ratios, std::uint32_t ratio_count, std::uint64_t widest,
                   MomentPages to);

/// Adds those slots themselves, and clears them.
void fold_slots(std::int64_t* slots, std::uint32_t bins, std::uint32_t count, MomentPages to);

/// What some batches add to one entry of Sums::moments.
struct FoldedEntry {
  std::uint64_t entry;
  Moments moments;
};

/// Lists what the first `places` of the slots add, as far as `room` allows, and adds the whole
/// length of that list to `count`.
void fold_pages(const PagedBatches& batches, std::uint64_t places, FoldedEntry* list,
                std::uint64_t room, unsigned long long* count);

/// A generation's fission sites, in tiles that a block of threads each adds up.
struct SiteTiles {
  static constexpr std::uint32_t width = 1024;

  const FissionSite<float>* sites;
  std::uint32_t size, count;  ///< The number of sites, and of tiles.
  std::uint64_t* ends;        ///< The quanta within its tile, up to each site's end.
  std::uint64_t* starts;      ///< The quanta before each tile.
};

/// Fills `ends`, and puts each tile's own quanta in `starts`. `most` and `census` start as zeros.
void count_sites(const SiteTiles& tiles, const EntropyMesh& mesh, std::uint32_t* most,
                 std::uint64_t* census);

/// Copies the site that each tooth falls on.
void draw_sites(const SiteTiles& tiles, const Comb& comb, FissionSite<float>* drawn);

/// A kernel that loads quickly. A card that can load it can load them all.
const void* small_kernel();

/// The size of the engine's state in kernels, which may differ from that on the host.
std::size_t state_bytes(std::uint32_t engine);

/// Fills `streams.states` with the first state of each history of the launch.
void start_streams(const Streams& streams, const Launch& launch);

}  // namespace mcsim::gpu
