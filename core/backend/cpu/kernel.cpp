// Built for each MCSIM_PROBLEM and MCSIM_INSTRUCTION_SET, with that set's compiler flags. Nothing
// here may call an inline function that is not MCSIM_INLINE: the linker would share this build of
// it.
#include "core/backend/cpu/kernel.hpp"

#include "core/backend/cpu/lane_stream.hpp"
#include "core/transport/history_loop.hpp"

#include "core/transport/walker.hpp"

namespace mcsim {
namespace {

#ifdef MCSIM_VECTOR_LANES
using Real = Floats;
#else
using Real = float;
std::int32_t lane_numbers() { return 0; }
std::uint32_t pack(unsigned /*bits*/, std::uint32_t value) { return value; }
#endif

class VectorTeam {
 public:
  static constexpr int width = lane_count<Real>;
  static constexpr int face_patience = width / 2, refill_patience = width * 3 / 4;

  explicit VectorTeam(HistoryQueue& queue) : queue_(queue) {}

  static void rejoin() {}
  static MCSIM_INLINE int count(Mask<Real> mask) { return __builtin_popcount(lane_bits(mask)); }
  [[nodiscard]] std::uint64_t first_history() const { return queue_.first_history(); }

  MCSIM_INLINE Tickets<Real> take(Mask<Real> idle) {
    Tickets<Real> tickets{};
    for (unsigned bits = lane_bits(idle); bits != 0; bits &= bits - 1) {
      if (piece_.first == piece_.end) piece_ = queue_.take();
      if (piece_.first == piece_.end) break;
      const Mask<Real> lane = lane_numbers() == __builtin_ctz(bits);
      tickets.granted = tickets.granted || lane;
      set(lane, tickets.index, piece_.first++);
      set(lane, tickets.batch_offset, piece_.batch_offset);
    }
    return tickets;
  }

 private:
  HistoryQueue& queue_;
  HistoryQueue::Piece piece_{};
};

class QueueSink {
 public:
  explicit QueueSink(ScoreBuffer& scores) : scores_(scores) {}

  MCSIM_INLINE void add(Mask<Real> mask, Word<Real> bin, Word<Real> quanta) {
    append(scores_.counts, lane_bits(mask), bin, quanta);
  }
  MCSIM_INLINE void add_floor(Mask<Real> mask, Word<Real> bin, Real quanta) {
    append(scores_.reals, lane_bits(mask), bin, bits_as<Word<Real>>(floor(quanta)));
  }
  void note_lost(Mask<Real> mask, Word<Real> index) {
    for_each_lane(mask, [&](int lane) { scores_.note_lost(lane_of(index, lane)); });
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
};

}  // namespace

template <InstructionSet Set, class Problem>
void run_cpu_kernel(const Problem& shared_problem, HistoryQueue& queue, ScoreBuffer& scores,
                    LaneEngines& engines) {
  Problem problem = shared_problem;  // No score can alias a local copy.
  problem.streams.states = &engines;
  Walker<Real, PortableMath, LaneStream<Real>, Problem> walker{};
  VectorTeam team(queue);
  QueueSink sink(scores);
  while (run_histories(problem, walker, team, sink, 1 << 30)) {
  }
}

template void run_cpu_kernel<InstructionSet::MCSIM_INSTRUCTION_SET>(const Problem<MCSIM_PROBLEM>&,
                                                                    HistoryQueue&, ScoreBuffer&,
                                                                    LaneEngines&);

}  // namespace mcsim
