// The transport kernel. Blocks stay resident, and their threads take new histories as theirs end.
#pragma once

#include "core/backend/gpu/caching_sink.hpp"
#include "core/kernel/transport/history_loop.hpp"

namespace mcsim::gpu {

/// Whether a flight and a collision hold no loop whose length differs between lanes. Threads come
/// back into step after such a loop only if the whole warp is there to wait for them.
template <class Description>
constexpr bool has_straight_steps() {
  using Known = typename Description::Tallies;
  const std::uint32_t flight_tallies = Known::count(EventKind::flight);
  for (std::uint32_t number = 0; number != flight_tallies; ++number) {
    if (number >= Tallies::held_count || !Known::form(EventKind::flight, number).is_by_region)
      return false;
  }
  return (Known::are_known || !Description::may_use(feature::step_tallies)) &&
         Description::particle == Particle::optical && Description::Geometry::is_stack &&
         !Description::may_use(feature::splitting | feature::windows | feature::measured_flights) &&
         !Description::may_trail;
}

/// Whether the kernel is one of plain light that can `take_clear_steps`.
template <class Description>
constexpr bool has_clear_steps() {
  return Description::Tallies::are_known && ChecksFlights<typename Description::Geometry> &&
         TallyPlan<Description>::allows_dense_runs &&
         !Description::may_use(feature::at_every_step | feature::light_state);
}

/// An X-ray among cells crosses several faces for each collision, which is dear, and far dearer
/// with rays to a panel. By Woodcock's method nearly every flight ends in one, so waiting would not
/// pay.
template <class Description>
constexpr int patience_at_collisions() {
  if (Description::particle != Particle::xray || Description::may_use(feature::woodcock)) return 0;
  if (Description::may_use(feature::panels)) return 12 * warp_width;
  const bool is_steered = Description::may_use(feature::splitting | feature::windows);
  using Geometry = typename Description::Geometry;
  const bool has_cells = !Geometry::is_stack && !KeepsRoom<Geometry>;
  return has_cells && !is_steered ? warp_width : 0;
}

/// The threads of a warp, which take histories by their turns from a counter in device memory.
template <class Description>
class WarpTeam {
 public:
  static constexpr bool lanes_leave = has_straight_steps<Description>();
  static constexpr bool takes_clear_steps = has_clear_steps<Description>();
  static constexpr int width = warp_width;
  // A collision with a nuclide is so dear that lanes should not miss many.
  static constexpr bool meets_nuclides =
      std::is_same_v<typename Description::Physics, ContinuousNeutron>;
  // Steered lanes also wait at stops, which are dearer than faces.
  static constexpr int face_patience = (Description::certain & feature::windows) != 0
                                           ? width * 5 / 2
                                           : (meets_nuclides ? width * 3 / 4 : width * 5 / 4);
  static constexpr int clear_patience = width * 9 / 4;
  static constexpr bool searches_together = true;
  static constexpr bool has_plain_loop = false;  // Plain launches get kernels of their own.
  static constexpr int search_patience = width * 3;
  static constexpr int refill_patience =
      meets_nuclides ? width / 2 : (takes_clear_steps ? width * 3 / 4 : width * 3 / 2);
  static constexpr int collision_patience = patience_at_collisions<Description>();
  // A round is then only one flight. The room for detectors' hits goes by the usual number.
  static constexpr int rounds = collision_patience > 0 && !Description::may_use(feature::detectors)
                                    ? 4 * rounds_between_looks
                                    : rounds_between_looks;

  MCSIM_DEVICE explicit WarpTeam(const KernelArguments& arguments) : arguments_(arguments) {}

  static MCSIM_DEVICE void rejoin() { rejoin_warp(); }
  static MCSIM_DEVICE int count(bool mask) { return count_bits(warp_ballot(mask)); }
  static MCSIM_DEVICE int count_present() { return count_bits(present_lanes()); }
  [[nodiscard]] MCSIM_DEVICE std::uint64_t first_history() const {
    return arguments_.launch.first_history;
  }

  /// This does not ask whether the launch has several cases, since choosing between two addresses
  /// at run time makes a GPU spill its registers.
  template <class Problem>
  MCSIM_DEVICE const Problem& problem_of(const Problem& first, std::uint32_t label) const {
    if constexpr (may_share) {
      return static_cast<const Problem*>(arguments_.problems)[arguments_.launch.case_of(label)];
    } else {
      return first;
    }
  }

  MCSIM_DEVICE Assignments<float> take(bool idle) {
    const Launch& launch = arguments_.launch;
    if (seen_ >= arguments_.turns) return {};
    const WarpBits wanting = warp_ballot(idle);
    const unsigned lane = threadIdx.x % width;
    std::uint32_t first = 0;
    if (lane == 0) first = atomicAdd(&arguments_.status->next_turn, count_bits(wanting));
    seen_ = from_lane(first, 0);
    const std::uint32_t turn = seen_ + count_bits(wanting & ((WarpBits{1} << lane) - 1));
    const bool granted = idle && turn < arguments_.turns;
    if constexpr (may_share || may_replay) {
      if (!granted) return {};
      const bool replays = typename Description::Features{arguments_.features}.has(feature::replay);
      return launch.assignment(
          turn, replays ? arguments_.replay.hits[turn].label : launch.label_of(turn));
    } else {
      return {granted, turn, turn, turn, launch.batch_of(turn) * launch.bins};
    }
  }

  /// How far the launch had come when this warp last took histories.
  [[nodiscard]] MCSIM_DEVICE std::uint32_t seen() const { return seen_; }

 private:
  static constexpr bool may_share = Description::may_use(feature::several_cases);
  static constexpr bool may_replay = Description::may_use(feature::replay);

  const KernelArguments& arguments_;
  std::uint32_t seen_ = 0;
};

/// The body of every transport kernel, for a block of `Threads`.
template <class Description, int Threads>
MCSIM_DEVICE void run_block(const typename Description::Problem& problem,
                            const KernelArguments& arguments) {
  extern __shared__ std::uint32_t cache[];
  __shared__ std::uint32_t flush_at, shift;
  __shared__ std::int64_t deadline;
  using OwnTrack = Track<float, Description>;

  OwnTrack* const parked = static_cast<OwnTrack*>(arguments.parked);
  const auto thread = [] { return blockIdx.x * Threads + threadIdx.x; };
  OwnTrack track = arguments.resumes ? parked[thread()] : OwnTrack{};
  WarpTeam<Description> team(arguments);
  CachingSink sink(arguments, cache);
  const Kernel<Description, CachingSink> kernel{problem, sink, {arguments.features}};
  if (threadIdx.x == 0) deadline = cycle_count() + arguments.most_cycles;

  sink.load(arguments.first_cache);

  for (bool goes_on = true; goes_on;) {
    if (threadIdx.x == 0) {
      const Launch& launch = arguments.launch;
      const std::uint32_t last = arguments.turns - 1;
      const std::uint32_t now = min(atomicAdd(&arguments.status->next_turn, 0U), last);
      const bool in_order = !kernel.uses(feature::replay | feature::several_cases);
      shift = in_order ? (arguments.last_slot - launch.batch_of(now)) * launch.bins : 0;
      flush_at = launch.next_batch(now + arguments.histories_between_flushes);
      if (flush_at > last || !in_order) flush_at = ~0U;
    }
    __syncthreads();
    sink.set_shift(shift);
    bool busy = true;
    bool must_park = false;
    while (busy && !must_park && team.seen() < flush_at) {
      busy = run_histories(track, kernel, team, WarpTeam<Description>::rounds);
      const bool is_full = kernel.uses(feature::detectors) &&
                           kernel.uses(feature::branching | feature::ledger) &&
                           sink.has_most_hits();
      must_park = warp_ballot(cycle_count() > deadline || is_full) != 0;
    }
    const bool block_is_busy = __syncthreads_or(busy) != 0;
    sink.flush();
    goes_on = __syncthreads_or(must_park) == 0 && block_is_busy;
    if (!goes_on && block_is_busy) arguments.status->unfinished = 1;
  }
  parked[thread()] = track;
}

}  // namespace mcsim::gpu
