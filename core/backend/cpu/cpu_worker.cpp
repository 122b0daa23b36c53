#include "core/backend/cpu/cpu_worker.hpp"

#include <algorithm>

#include <string>
#include <utility>

#include "core/backend/cpu/kernel.hpp"
#include "core/backend/threads.hpp"
#include "core/model/errors.hpp"
#include "core/model/views/views.hpp"

namespace mcsim {
namespace {

template <class Problem>
auto kernel_for([[maybe_unused]] InstructionSet set) {
#ifdef __x86_64__
  if (set == InstructionSet::avx512) return run_cpu_kernel<InstructionSet::avx512, Problem>;
  if (set == InstructionSet::avx2) return run_cpu_kernel<InstructionSet::avx2, Problem>;
#endif
  if (set == InstructionSet::scalar) return run_cpu_kernel<InstructionSet::scalar, Problem>;
  return run_cpu_kernel<InstructionSet::portable, Problem>;
}

InstructionSet choose_instruction_set(std::optional<InstructionSet> wanted) {
  const std::vector<InstructionSet> usable = usable_instruction_sets();
  if (wanted && std::ranges::count(usable, *wanted) == 0) {
    throw InputError("--isa", "this processor lacks " + std::string(word_for(*wanted)));
  }
  return wanted.value_or(usable.back());
}

class CpuWorker final : public Worker {
 public:
  static constexpr std::uint64_t slot_bytes = 16'000'000;

  CpuWorker(const Scenario& scenario, const Outputs& outputs, Sums& totals,
            const RunOptions& options)
      : Worker(scenario, totals, slot_bytes),
        threads_(options.threads > 0 ? options.threads : usable_cores()),
        instruction_set_(choose_instruction_set(options.instruction_set)),
        problem_(make_problem(scenario, outputs, tables_)),
        slots_(std::size_t{slots()} * bins()) {
    for (int thread = 0; thread < threads_; ++thread) buffers_.emplace_back(slots_.data(), bins());
  }

  [[nodiscard]] Hardware hardware() const override {
    return {Backend::cpu, MathMode::portable,
            std::to_string(threads_) + (threads_ == 1 ? " thread, " : " threads, ") +
                std::string(word_for(instruction_set_))};
  }

  [[nodiscard]] std::uint64_t first_launch_size() const override { return 256ULL * threads_; }

 private:
  std::vector<std::uint32_t> transport(const Launch& launch) override {
    const int threads = static_cast<int>(std::min<std::uint32_t>(threads_, launch.count));
    HistoryQueue queue(launch, threads);
    on_threads(threads, [&](int thread) {
      std::visit(
          [&]<class Problem>(const Problem& problem) {
            LaneEngines engines(rng::engines()[problem.streams.engine], problem.streams.key);
            kernel_for<Problem>(instruction_set_)(problem, queue, buffers_[thread], engines);
          },
          problem_);
      buffers_[thread].flush();
    });
    std::vector<std::uint32_t> lost;
    for (ScoreBuffer& buffer : buffers_) {
      lost.insert(lost.end(), buffer.lost.begin(), buffer.lost.end());
      buffer.lost.clear();
    }
    return lost;
  }

  void fold(std::uint32_t first_slot, std::uint32_t count) override {
    constexpr std::size_t bins_per_thread = 16'384;
    const std::size_t total = bins();
    const std::size_t threads = std::min<std::size_t>(threads_, 1 + total / bins_per_thread);
    Moments* const moments = sums().moments.data();
    on_threads(static_cast<int>(threads), [&](std::size_t thread) {
      const std::size_t first = total * thread / threads;
      const std::size_t end = total * (thread + 1) / threads;
      for (std::size_t slot = first_slot; slot < first_slot + count; ++slot) {
        std::int64_t* const scores = slots_.data() + slot * total;
        for (std::size_t bin = first; bin < end; ++bin) {
          if (scores[bin] != 0) moments[bin].add_batch(std::exchange(scores[bin], 0));
        }
      }
    });
  }

  ZeroedArray<std::int64_t> take(std::uint32_t slot) override {
    ZeroedArray<std::int64_t> taken(bins());
    std::int64_t* const scores = slots_.data() + std::size_t{slot} * bins();
    for (std::size_t bin = 0; bin < taken.size(); ++bin) {
      if (scores[bin] != 0) taken[bin] = std::exchange(scores[bin], 0);
    }
    return taken;
  }

  int threads_;
  InstructionSet instruction_set_;
  HostTables tables_;
  AnyProblem problem_;
  ZeroedArray<std::int64_t> slots_;
  std::vector<ScoreBuffer> buffers_;
};

}  // namespace

std::unique_ptr<Worker> make_cpu_worker(const Scenario& scenario, const Outputs& outputs,
                                        Sums& sums, const RunOptions& options) {
  return std::make_unique<CpuWorker>(scenario, outputs, sums, options);
}

}  // namespace mcsim
