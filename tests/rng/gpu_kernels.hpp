// The kernels of the GPU tests, behind plain C++: Debian 12's hipcc crashes on GoogleTest.
#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

#include "tests/rng/support.hpp"

namespace mcsim::rng::test {

struct Grid {
  unsigned blocks = 4;
  unsigned threads = 64;
};

/// A `gpu::States` of any engine.
class AnyStates {
 public:
  virtual ~AnyStates() = default;

  /// `each` words from the first state, then `each` from the second, and so on.
  virtual Words draw(std::size_t each, Grid grid) = 0;
  /// The word with which each state's thread leaves a loop that runs until a uniform passes 0.5.
  virtual Words draw_until_past_half() = 0;

  /// Keeps a copy on the host, which the next three use.
  virtual void save() = 0;
  /// Restores from the first `count` saved states.
  virtual void restore(std::size_t count) = 0;
  [[nodiscard]] virtual std::unique_ptr<AnyStates> make_from_saved() const = 0;
  virtual Words draw_from_saved(std::size_t number, std::size_t count) = 0;
};

struct GpuEngine {
  std::string_view name;
  bool jumps;
  std::size_t states_per_launch;  ///< In a set-up at offset 1.
  std::unique_ptr<AnyStates> (*start)(std::size_t count, Position first);
  Words (*draw_two_blocks)(Position);  ///< Null if the engine has no blocks.
};

bool has_gpu();

/// Lists the engines of the registry that this build has.
std::vector<GpuEngine> registered_engines();
/// The portable code for the vendors' streams.
std::vector<GpuEngine> portable_engines();
GpuEngine toy_engine();

/// The size of each state in the registry, as `Registry::visit` finds it.
Words state_bytes_by_kernel();
Words state_bytes_by_host();

struct BlockShape {
  unsigned x, y;
};

/// Two blocks each advance a `BlockMt19937`, in one launch for each shape, with several calls in a
/// launch. Each block's words end with one that the host draws from the state left over.
std::vector<Words> draw_from_block_twisters(Position first, const std::vector<BlockShape>& shapes);

/// 1280 words from each of cuRAND's 200 MTGP32 blocks, or none if the GPU's compiler lacks cuRAND.
Words draw_from_curand_mtgp32(std::uint64_t seed);

}  // namespace mcsim::rng::test
