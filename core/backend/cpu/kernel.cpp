// Built for each MCSIM_PROBLEM and MCSIM_INSTRUCTION_SET, with that set's compiler flags. Nothing
// here may call an inline function that is not MCSIM_INLINE: the linker would share this build of
// it.
#include "core/backend/cpu/kernel.hpp"

#include "core/backend/cpu/lane_stream.hpp"
#include "core/kernel/transport/history_loop.hpp"

namespace mcsim {
namespace {

#ifdef MCSIM_VECTOR_LANES
using Real = Floats;
#else
using Real = float;
std::int32_t lane_numbers() { return 0; }
std::uint32_t pack(unsigned /*bits*/, std::uint32_t value) { return value; }
#endif

/// How many lanes `bits` has, which comes from `lane_bits`.
MCSIM_INLINE int count_lanes(unsigned bits) {
#ifdef __aarch64__
  // Arm counts bits only in vector registers, so the 16 answers are the digits of a constant.
  return static_cast<int>(0x4332322132212110U >> 4 * bits & 7);
#else
  return __builtin_popcount(bits);
#endif
}

/// The lanes of a vector. They take histories from the queue or, in a replay, from the hits.
template <class Physics>
class VectorTeam {
 public:
  static constexpr bool lanes_leave = false, takes_clear_steps = false, searches_together = false;
  static constexpr int width = lane_count<Real>;
  static constexpr int face_patience = width * 5 / 4;
  // A collision with a nuclide costs several times a birth or a face, so it alone is waited for.
  static constexpr bool meets_nuclides = std::is_same_v<Physics, ContinuousNeutron>;
  static constexpr int refill_patience = meets_nuclides ? 0 : width;
  static constexpr int collision_patience = meets_nuclides ? width / 2 : 0;
#ifdef MCSIM_MAY_CALL
  static constexpr bool has_plain_loop = false;
#else
  static constexpr bool has_plain_loop = true;
#endif

  explicit VectorTeam(const CpuLaunch& launch)
      : queue_(launch.queue), hits_(launch.replay.hits), hit_count_(launch.hit_count) {}

  static void rejoin() {}
  static MCSIM_INLINE int count(Mask<Real> mask) { return count_lanes(lane_bits(mask)); }
  [[nodiscard]] std::uint64_t first_history() const { return queue_.launch().first_history; }
  template <class Problem>
  static MCSIM_INLINE const Problem& problem_of(const Problem& problem, Word<Real> /*label*/) {
    return problem;  // NOLINT(bugprone-return-const-ref-from-parameter): never a temporary
  }

  MCSIM_INLINE Assignments<Real> take(Mask<Real> idle) {
    Assignments<Real> all{};
    Assignments<float> one{};
    for (unsigned bits = lane_bits(idle); bits != 0 && next(one); bits &= bits - 1) {
      const Mask<Real> lane = lane_numbers() == __builtin_ctz(bits);
      all.lanes = all.lanes || lane;
      set(lane, all.turn, one.turn);
      set(lane, all.index, one.index);
      set(lane, all.batch_offset, one.batch_offset);
    }
    all.label = all.index;
    return all;
  }

 private:
  /// Returns false once there is none left.
  MCSIM_INLINE bool next(Assignments<float>& one) {
    if (hits_ != nullptr) {
      if (next_hit_ == hit_count_) return false;
      one = queue_.launch().assignment(next_hit_, hits_[next_hit_].label);
      ++next_hit_;
      return true;
    }
    if (piece_.first == piece_.end) piece_ = queue_.take();
    if (piece_.first == piece_.end) return false;
    one.index = piece_.first++;
    one.batch_offset = piece_.batch_offset;
    return true;
  }

  HistoryQueue& queue_;
  HistoryQueue::Piece piece_{};
  const Hit<float>* hits_;
  std::uint32_t hit_count_, next_hit_ = 0;
};

/// What a PageTable needs of the threads that share it.
struct HostAtomics {
  static MCSIM_INLINE std::uint32_t read(const std::uint32_t* word) {
    return __atomic_load_n(word, __ATOMIC_RELAXED);
  }
  // NOLINTBEGIN(readability-non-const-parameter): the builtins write through them.
  static MCSIM_INLINE std::uint32_t increment(std::uint32_t* word) {
    return __atomic_fetch_add(word, 1, __ATOMIC_RELAXED);
  }
  static MCSIM_INLINE std::uint32_t set_if_zero(std::uint32_t* word, std::uint32_t value) {
    const std::uint32_t old = __sync_val_compare_and_swap(word, 0, value);
    return old == 0 ? value : old;
  }
  // NOLINTEND(readability-non-const-parameter)
};

class QueueSink {
 public:
  explicit QueueSink(const CpuLaunch& launch)
      : scores_(launch.scores), replay_(launch.replay), stacks_(launch.stacks) {}

  [[nodiscard]] const Replay& replay() const { return replay_; }
  [[nodiscard]] const Bank& bank() const { return scores_.bank; }
  [[nodiscard]] const Stacks& stacks() const { return stacks_; }
  static std::uint32_t first_lane() { return 0; }
  static void note_runaway() { ScoreBuffer::note_runaway(); }

  MCSIM_INLINE void add(Mask<Real> mask, Word<Real> bin, Word<Real> quanta) {
    append(scores_.counts, lane_bits(mask), bin, quanta);
  }
  MCSIM_INLINE void add_floor(Mask<Real> mask, Word<Real> bin, Real quanta) {
    append(scores_.reals, lane_bits(mask), bin, bits_as<Word<Real>>(floor(quanta)));
  }
  void add_sparse(Mask<Real> mask, Word<Real> batch_offset, Word<Real> bin, Real quanta) {
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      set_lane(bin, lane, scores_.pages.claim<HostAtomics>(lane_of(bin, lane)));
    });
    add_floor(mask && bin != no_bin, batch_offset + bin, quanta);
  }
  void note_hit(Mask<Real> mask, const Hit<Real>& hit) {
    for_each_lane(mask, [&](int lane) { scores_.note_hit(record_in_lane<Hit<float>>(hit, lane)); });
  }
  float* keep_record(const Hit<float>& hit, const Departure<float>& ray, std::uint32_t materials) {
    return scores_.keep_record(hit, ray, materials);
  }
  void note_lost(Mask<Real> mask, Word<Real> label) {
    for_each_lane(mask, [&](int lane) { scores_.note_lost(lane_of(label, lane)); });
  }

 private:
  template <class Queue>
  MCSIM_INLINE void append(Queue& queue, unsigned bits, Word<Real> bin, Word<Real> quanta) {
    const int size = queue.size;
    bin = pack(bits, bin);
    quanta = pack(bits, quanta);
    __builtin_memcpy(queue.bins + size, &bin, sizeof(bin));
    __builtin_memcpy(queue.quanta + size, &quanta, sizeof(quanta));
    queue.size = size + count_lanes(bits);
    if (__builtin_expect(queue.size >= ScoreBuffer::queue_size, 0)) scores_.drain();
  }

  ScoreBuffer& scores_;
  Replay replay_;
  Stacks stacks_;
};

}  // namespace

template <InstructionSet Set, class Problem>
void run_cpu_kernel(const Problem& shared_problem, const CpuLaunch& launch) {
  Problem problem = shared_problem;  // No score can alias a copy.
  problem.streams.states = &launch.engines;
  // A branch that every lane takes alike is nearly free, so one general kernel serves a CPU.
  using Stream =
      LaneStream<Real, Problem::Physics::particle == Particle::optical && (lane_count<Real> > 4)>;
  using General = Description<Problem, PortableMath, Stream, ~feature::several_cases>;
  QueueSink sink(launch);
  VectorTeam<typename Problem::Physics> team(launch);
  const Kernel<General, QueueSink> kernel{
      problem, sink, {problem.features | (launch.replay.hits != nullptr ? feature::replay : 0)}};
  Track<Real, General> track{};
  while (run_histories(track, kernel, team, 1 << 30)) {
  }
}

}  // namespace mcsim

#define MCSIM_BUILD_KERNEL(...)                                                      \
  template void mcsim::run_cpu_kernel<mcsim::InstructionSet::MCSIM_INSTRUCTION_SET>( \
      const Problem<__VA_ARGS__>&, const CpuLaunch&)

// A source that holds several kernels names them itself.
#ifdef MCSIM_PROBLEM
MCSIM_BUILD_KERNEL(MCSIM_PROBLEM);
#endif
