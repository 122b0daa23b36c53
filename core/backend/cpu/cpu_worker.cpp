#include "core/backend/cpu/cpu_worker.hpp"

#include <algorithm>
#include <utility>

#include "core/backend/cpu/kernel.hpp"
#include "core/scenario/parallel.hpp"

namespace mcsim {
namespace {

/// Only light has the narrowest and the widest kernel, to keep the build short. Other particles
/// take the nearest that they have, which gives the same bits.
template <class Problem>
auto kernel_for(InstructionSet set) {
  using enum InstructionSet;
  constexpr bool is_light = Problem::Physics::particle == Particle::optical;
  if constexpr (is_light) {
    if (set == scalar) return &run_cpu_kernel<scalar, Problem>;
  }
#ifdef __x86_64__
  if constexpr (is_light) {
    if (set == avx512) return &run_cpu_kernel<avx512, Problem>;
  }
  if (set >= avx2) return &run_cpu_kernel<avx2, Problem>;
#endif
  return &run_cpu_kernel<portable, Problem>;
}

template <class T>
void append(std::vector<T>& all, const std::vector<T>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

class CpuWorker final : public Worker {
 public:
  CpuWorker(Workload& shared, const Device& device)
      : Worker(shared, device.threads == 1 ? 4'000'000 : 16'000'000),
        threads_(device.threads),
        instruction_set_(device.instruction_set),
        problem_(shared.host_problem()),
        stack_depth_(stack_depth_wanted(scenario())),
        stacks_(threads_ * stack_words()),
        trail_words_(ScoreBuffer::widest_vector * trail_words(problem_, stack_depth_)),
        trails_(threads_ * trail_words_),
        slots_(std::size_t{slots()} * bins()),
        touched_(slots() == 1 && bins() > 2'000'000 ? bins() / ScoreBuffer::page_bins + 1 : 0) {
    for (int thread = 0; thread < threads_; ++thread)
      buffers_.emplace_back(slots_.data(), bins(), threads_ > 1, touched_.data());
    // Bounds the list of hits.
    if (!scenario().detectors.empty())
      limit_launches(16'000'000 / most_hits_per_history(scenario()));
  }

  [[nodiscard]] std::uint64_t least_launch_size() const override {
    return 256ULL * threads_ * workload().sharers;
  }

 private:
  [[nodiscard]] std::size_t stack_words() const {
    return std::size_t{ScoreBuffer::widest_vector} * stack_depth_ * stack_level_words_of(problem_);
  }

  Transported transport(const Launch& launch, const Bank& bank) override {
    for (ScoreBuffer& buffer : buffers_) buffer.bank = bank;
    std::vector<Transported> shares(std::min<std::uint32_t>(threads_, launch.count));
    HistoryQueue queue(launch, static_cast<int>(shares.size()));
    parallel_for(shares.size(), threads_, [&](int thread) {
      shares[thread] = std::visit(
          [&](const auto& problem) { return run_share(problem, queue, thread); }, problem_);
    });
    Transported all = std::move(shares.front());
    all.count = queue.handed_out();
    for (const Transported& share : std::span(shares).subspan(1)) {
      append(all.lost_labels, share.lost_labels);
      append(all.hits, share.hits);
      append(all.departures, share.departures);
      append(all.paths, share.paths);
    }
    return all;
  }

  template <class Problem>
  Transported run_share(const Problem& problem, HistoryQueue& queue, std::size_t thread) {
    ScoreBuffer& buffer = buffers_[thread];
    const auto kernel = kernel_for<Problem>(instruction_set_);
    LaneEngines engines(rng::engines()[problem.streams.engine], problem.streams.key);
    const Stacks stacks{stacks_.data() + thread * stack_words(), stack_depth_,
                        trails_.data() + thread * trail_words_};
    CpuLaunch launch{queue, buffer, engines, stacks};
    kernel(problem, launch);

    Transported share;
    std::vector<Hit<float>> hits = std::exchange(buffer.hits, {});
    if ((problem.features & feature::no_replay) != 0) {
      share.hits = std::move(hits);
      share.departures = std::exchange(buffer.departures, {});
      share.paths = std::exchange(buffer.paths, {});
    } else if (!hits.empty()) {
      launch.replay.hits = hits.data();
      launch.hit_count = static_cast<std::uint32_t>(hits.size());
      if (scenario().records) {
        share.departures.resize(hits.size());
        share.paths.resize(hits.size() * record_width(scenario()));
        launch.replay = {hits.data(), share.departures.data(), share.paths.data()};
      }
      kernel(problem, launch);
      if (scenario().records) share.hits = std::move(hits);
    }
    buffer.flush();
    share.lost_labels = std::exchange(buffer.lost, {});
    return share;
  }

  /// Calls `work(first, end)` for each run of a slot's bins that may hold a score.
  template <class Work>
  void for_touched(std::size_t first_page, std::size_t page_step, Work work) const {
    constexpr std::size_t page = ScoreBuffer::page_bins;
    for (std::size_t first = first_page * page; first < bins(); first += page_step * page) {
      const std::size_t end = std::min<std::size_t>(first + page, bins());
      if (touched_.empty() || touched_[first / page] != 0) work(first, end);
    }
  }

  void fold(std::uint32_t first_slot, std::uint32_t count) override {
    Sums& sums = workload().sums;
    const std::scoped_lock lock(workload().sums_mutex);
    const auto in_parallel = [&](auto work) {
      parallel_for(threads_, threads_, [&](int thread) {
        for (std::size_t slot = first_slot; slot < first_slot + count; ++slot) {
          std::int64_t* const scores = slots_.data() + slot * bins();
          for_touched(thread, threads_,
                      [&](std::size_t first, std::size_t end) { work(scores, first, end); });
        }
      });
    };
    if (!sums.ratios.empty()) {
      in_parallel([&](const std::int64_t* scores, std::size_t first, std::size_t end) {
        sums.add_products(scores, first, end);
      });
    }
    in_parallel(
        [moments = sums.moments.data()](std::int64_t* scores, std::size_t first, std::size_t end) {
          for (std::size_t bin = first; bin < end; ++bin) {
            if (scores[bin] != 0) moments[bin].add_batch(std::exchange(scores[bin], 0));
          }
        });
    std::ranges::fill(touched_, 0);
  }

  ZeroedArray<std::int64_t> take(std::uint32_t slot) override {
    ZeroedArray<std::int64_t> taken(bins());
    std::int64_t* const scores = slots_.data() + std::size_t{slot} * bins();
    for_touched(0, 1, [&](std::size_t first, std::size_t end) {
      for (std::size_t bin = first; bin < end; ++bin) {
        if (scores[bin] != 0) taken[bin] = std::exchange(scores[bin], 0);
      }
    });
    return taken;
  }

  int threads_;
  InstructionSet instruction_set_;
  const AnyProblem& problem_;
  std::uint32_t stack_depth_;
  ZeroedArray<std::uint32_t> stacks_;
  std::size_t trail_words_;  ///< For one thread.
  ZeroedArray<std::uint32_t> trails_;
  ZeroedArray<std::int64_t> slots_;
  /// Only for a tally so large that there is one slot, most of which a batch may leave empty.
  std::vector<std::uint8_t> touched_;
  std::vector<ScoreBuffer> buffers_;
};

}  // namespace

std::unique_ptr<Worker> make_cpu_worker(Workload& workload, const Device& device) {
  return std::make_unique<CpuWorker>(workload, device);
}

}  // namespace mcsim
