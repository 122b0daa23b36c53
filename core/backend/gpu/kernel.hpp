// The transport kernel. Blocks stay resident, and their threads take new histories as theirs end.
#pragma once

#include "core/backend/gpu/caching_sink.hpp"
#include "core/kernel/transport/history_loop.hpp"

namespace mcsim::gpu {

/// What a kernel's turns stand for.
enum class Turns { one_case, any_cases, hits };

template <Turns Kind, bool Parts>
class WarpTeam {
 public:
  static constexpr bool parts = Parts;
  static constexpr int width = warp_width;
  static constexpr int face_patience = width * 5 / 4, refill_patience = width * 3 / 2;

  __device__ explicit WarpTeam(const KernelArguments& arguments) : arguments_(arguments) {}

  static __device__ void rejoin() { rejoin_warp(); }
  static __device__ int count(bool mask) { return count_bits(warp_ballot(mask)); }
  static __device__ int count_present() { return count_bits(present_lanes()); }
  [[nodiscard]] __device__ std::uint64_t first_history() const {
    return arguments_.launch.first_history;
  }

  template <class Problem>
  __device__ const Problem& own(const Problem& problem, std::uint32_t label) const {
    if constexpr (Kind == Turns::one_case) {
      return problem;
    } else {
      return static_cast<const Problem*>(arguments_.problems)[arguments_.launch.case_of(label)];
    }
  }

  __device__ Tickets<float> take(bool idle) {
    const Launch& launch = arguments_.launch;
    if (seen_ >= arguments_.turns) return {};
    const WarpBits wanting = warp_ballot(idle);
    const unsigned lane = threadIdx.x % width;
    std::uint32_t first = 0;
    if (lane == 0) first = atomicAdd(&arguments_.status->next_turn, count_bits(wanting));
    seen_ = from_first_lane(first);
    const std::uint32_t turn = seen_ + count_bits(wanting & ((WarpBits{1} << lane) - 1));
    const bool granted = idle && turn < arguments_.turns;
    if constexpr (Kind == Turns::one_case) {
      return {granted, turn, turn, turn, launch.batch_of(turn) * launch.bins};
    } else {
      if (!granted) return {};
      return launch.ticket(
          turn, Kind == Turns::hits ? arguments_.replay.hits[turn].label : launch.label_of(turn));
    }
  }

  /// How far the launch had come when this warp last took histories.
  [[nodiscard]] __device__ std::uint32_t seen() const { return seen_; }

 private:
  const KernelArguments& arguments_;
  std::uint32_t seen_ = 0;
};

/// `Shape` says what the compiler may assume of the problem; see shapes.hpp.
template <class Track, class Shape, Turns Kind, int Threads>
__global__ void __launch_bounds__(Threads, 1)
    transport_kernel(MCSIM_KERNEL_CONSTANT typename Track::Problem any_problem,
                     MCSIM_KERNEL_CONSTANT KernelArguments arguments) {
  extern __shared__ std::uint32_t cache[];
  __shared__ std::uint32_t flush_at, shift;
  __shared__ std::int64_t deadline;
  constexpr int rounds_between_looks = 16;
  const auto& problem = Shape::pinned(any_problem);

  Track* const parked = static_cast<Track*>(arguments.parked);
  const auto thread = [] { return blockIdx.x * Threads + threadIdx.x; };
  Track track = arguments.resumes ? parked[thread()] : Track{};
  WarpTeam<Kind, Shape::steps_are_straight> team(arguments);
  CachingSink sink(arguments, cache);
  if (threadIdx.x == 0) deadline = cycle_count() + arguments.most_cycles;

  sink.load(arguments.first_cache);

  for (bool goes_on = true; goes_on;) {
    if (threadIdx.x == 0) {
      const Launch& launch = arguments.launch;
      const std::uint32_t last = arguments.turns - 1;
      const std::uint32_t now = min(atomicAdd(&arguments.status->next_turn, 0U), last);
      const bool in_order = Kind != Turns::hits && launch.cases == 1;
      shift = in_order ? (arguments.last_slot - launch.batch_of(now)) * launch.bins : 0;
      flush_at = launch.next_batch(now + arguments.histories_between_flushes);
      if (flush_at > last || !in_order) flush_at = ~0U;
    }
    __syncthreads();
    sink.set_shift(shift);
    bool busy = true;
    bool late = false;
    while (busy && !late && team.seen() < flush_at) {
      busy = run_histories(problem, track, team, sink, rounds_between_looks);
      late = warp_ballot(cycle_count() > deadline) != 0;
    }
    const bool block_is_busy = __syncthreads_or(busy) != 0;
    sink.flush();
    goes_on = __syncthreads_or(late) == 0 && block_is_busy;
    if (!goes_on && block_is_busy) arguments.status->unfinished = 1;
  }
  parked[thread()] = track;
}

}  // namespace mcsim::gpu
