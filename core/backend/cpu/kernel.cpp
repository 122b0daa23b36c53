// Built for each MCSIM_PROBLEM and MCSIM_INSTRUCTION_SET, with that set's compiler flags. Nothing
// here may call an inline function that is not MCSIM_INLINE: the linker would share this build of
// it.
#include "core/backend/cpu/kernel.hpp"

#include "core/backend/cpu/lane_stream.hpp"
#include "core/kernel/tally/replay_scorer.hpp"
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

/// `Next` fills in the ticket of one history after another, until it returns false.
template <class Next>
class VectorTeam {
 public:
  static constexpr bool parts = false;
  static constexpr int width = lane_count<Real>;
  static constexpr int face_patience = width * 5 / 4, refill_patience = width;

  VectorTeam(const Launch& launch, Next next) : first_history_(launch.first_history), next_(next) {}

  static void rejoin() {}
  static MCSIM_INLINE int count(Mask<Real> mask) { return __builtin_popcount(lane_bits(mask)); }
  [[nodiscard]] std::uint64_t first_history() const { return first_history_; }
  template <class Problem>
  static MCSIM_INLINE const Problem& own(const Problem& problem, Word<Real> /*label*/) {
    return problem;  // NOLINT(bugprone-return-const-ref-from-parameter): never a temporary
  }

  MCSIM_INLINE Tickets<Real> take(Mask<Real> idle) {
    Tickets<Real> tickets{};
    Tickets<float> ticket{};
    for (unsigned bits = lane_bits(idle); bits != 0 && next_(ticket); bits &= bits - 1) {
      const Mask<Real> lane = lane_numbers() == __builtin_ctz(bits);
      tickets.granted = tickets.granted || lane;
      set(lane, tickets.turn, ticket.turn);
      set(lane, tickets.index, ticket.index);
      set(lane, tickets.batch_offset, ticket.batch_offset);
    }
    tickets.label = tickets.index;
    return tickets;
  }

 private:
  std::uint64_t first_history_;
  Next next_;
};

class QueueSink {
 public:
  QueueSink(ScoreBuffer& scores, const Replay& replay) : scores_(scores), replay_(replay) {}

  [[nodiscard]] const Replay& replay() const { return replay_; }
  [[nodiscard]] const Bank& bank() const { return scores_.bank; }
  static std::uint32_t first_lane() { return 0; }
  static void note_runaway() { ScoreBuffer::note_runaway(); }

  MCSIM_INLINE void add(Mask<Real> mask, Word<Real> bin, Word<Real> quanta) {
    append(scores_.counts, lane_bits(mask), bin, quanta);
  }
  MCSIM_INLINE void add_floor(Mask<Real> mask, Word<Real> bin, Real quanta) {
    append(scores_.reals, lane_bits(mask), bin, bits_as<Word<Real>>(floor(quanta)));
  }
  void note_hit(Mask<Real> mask, const Hit<Real>& hit) {
    for_each_lane(mask, [&](int lane) {
      scores_.note_hit(
          {lane_of(hit.label, lane), lane_of(hit.detector, lane), lane_of(hit.weight, lane)});
    });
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
    queue.size = size + __builtin_popcount(bits);
    if (__builtin_expect(queue.size >= ScoreBuffer::queue_size, 0)) scores_.drain();
  }

  ScoreBuffer& scores_;
  Replay replay_;
};

/// The problem is a copy, which no score can alias.
template <template <class, class, bool> class ScorerType, class Stream, class Problem, class Team>
MCSIM_INLINE void run_all(Problem problem, Team team, QueueSink sink, LaneEngines& engines) {
  problem.streams.states = &engines;
  Track<Real, PortableMath, Stream, Problem, ScorerType> track{};
  while (run_histories(problem, track, team, sink, 1 << 30)) {
  }
}

}  // namespace

template <InstructionSet Set, class Problem>
void run_cpu_kernel(const Problem& problem, HistoryQueue& queue, ScoreBuffer& scores,
                    LaneEngines& engines) {
  HistoryQueue::Piece piece{};
  const auto next = [&](Tickets<float>& ticket) MCSIM_LAMBDA {
    if (piece.first == piece.end) piece = queue.take();
    if (piece.first == piece.end) return false;
    ticket.index = piece.first++;
    ticket.batch_offset = piece.batch_offset;
    return true;
  };
  using Stream = LaneStream<Real, has_all_kernels<Problem> && (lane_count<Real> > 4)>;
  run_all<Scorer, Stream>(problem, VectorTeam(queue.launch(), next), QueueSink(scores, {}),
                          engines);
}

template <InstructionSet Set, class Problem>
void replay_on_cpu(const Problem& problem, const Launch& launch, const Replay& replay,
                   std::uint32_t count, ScoreBuffer& scores, LaneEngines& engines) {
  std::uint32_t turn = 0;
  [[maybe_unused]] const auto next = [&](Tickets<float>& ticket) MCSIM_LAMBDA {
    if (turn == count) return false;
    ticket = launch.ticket(turn, replay.hits[turn].label);
    ++turn;
    return true;
  };
  if constexpr (has_replay<Problem>) {
    run_all<ReplayScorer, LaneStream<Real>>(problem, VectorTeam(launch, next),
                                            QueueSink(scores, replay), engines);
  }
}

constexpr InstructionSet this_set = InstructionSet::MCSIM_INSTRUCTION_SET;
template void run_cpu_kernel<this_set>(const Problem<MCSIM_PROBLEM>&, HistoryQueue&, ScoreBuffer&,
                                       LaneEngines&);
#ifdef MCSIM_REPLAYS
template void replay_on_cpu<this_set>(const Problem<MCSIM_PROBLEM>&, const Launch&, const Replay&,
                                      std::uint32_t, ScoreBuffer&, LaneEngines&);
#endif

}  // namespace mcsim
