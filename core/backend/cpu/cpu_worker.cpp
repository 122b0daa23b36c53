#include "core/backend/cpu/cpu_worker.hpp"

#include <algorithm>
#include <utility>

#include "core/backend/cpu/built_kernels.hpp"
#include "core/backend/cpu/kernel.hpp"
#include "core/scenario/parallel.hpp"
#include "core/setup/pages.hpp"

namespace mcsim {
namespace {

/// Only light has the narrowest and the widest kernel, to keep the build short. Other particles
/// take the nearest that they have, which gives the same bits.
template <class Problem>
auto kernel_for([[maybe_unused]] InstructionSet set) {
  using enum InstructionSet;
  constexpr bool is_light = Problem::Physics::particle == Particle::optical;
  constexpr InstructionSet widest = is_light ? widest_built : std::min(widest_built, avx2);
  if constexpr (has_older_kernels) {
    if constexpr (is_light) {
      if (set == scalar) return &run_cpu_kernel<scalar, Problem>;
    }
    if (set <= portable) return &run_cpu_kernel<portable, Problem>;
    if (set == avx2) return &run_cpu_kernel<std::min(widest, avx2), Problem>;
  }
  return &run_cpu_kernel<widest, Problem>;
}

template <class T>
void append(std::vector<T>& all, const std::vector<T>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

/// Slots in pages are large, and a launch needs several batches to keep many threads busy.
std::uint64_t slot_bytes_for(const Workload& workload, int threads) {
  if (has_sparse_tally(workload.outputs.front())) return 32'000'000ULL * std::min(threads, 16);
  return threads == 1 ? 4'000'000 : 16'000'000;
}

class CpuWorker final : public Worker {
 public:
  CpuWorker(Workload& shared, const Device& device, std::uint64_t free_pages)
      : Worker(shared, slot_bytes_for(shared, device.threads), free_pages),
        threads_(device.threads),
        instruction_set_(device.instruction_set),
        problem_(shared.host_problem()),
        stack_depth_(stack_depth_wanted(scenario())),
        stacks_(threads_ * stack_words()),
        trail_words_(ScoreBuffer::widest_vector * trail_words(problem_, stack_depth_)),
        trails_(threads_ * trail_words_),
        slots_(std::size_t{slots()} * bins()),
        touched_(slots() == 1 && bins() > 2'000'000 && !is_paged()
                     ? bins() / ScoreBuffer::page_bins + 1
                     : 0),
        ratios_(sorted_ratios()) {
    if (is_paged()) set_up_pages();
    for (int thread = 0; thread < threads_; ++thread)
      buffers_.emplace_back(slots_.data(), bins(), threads_ > 1, touched_.data()).pages = pages_;
    // Bounds the list of hits.
    if (!scenario().detectors.empty())
      limit_launches(16'000'000 / most_hits_per_history(scenario()));
  }

  [[nodiscard]] std::uint64_t least_launch_size() const override {
    return 256ULL * threads_ * workload().sharers;
  }

 private:
  void set_up_pages() {
    rooms_ = ZeroedArray<std::uint32_t>(PageTable::pages_for(workload().sums.bins));
    for (const std::uint32_t page : fixed_pages()) rooms_[page] = ++pages_used_;
    owners_ = fixed_pages();
    owners_.resize(bins() / PageTable::page_bins);
    pages_ = {rooms_.data(), owners_.data(), &pages_used_, bins() / PageTable::page_bins};
  }

  [[nodiscard]] std::uint32_t pages_used() const override { return pages_used_; }
  [[nodiscard]] std::vector<std::uint32_t> page_owners() const override {
    return {owners_.begin(), owners_.begin() + pages_used_};
  }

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
                        trails_.data() + thread * trail_words_, light_words_of(problem_)};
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

  void fold_pages(std::int64_t* slot, Sums& sums) const {
    constexpr std::uint64_t job_bins = 4096;
    const std::uint64_t end = std::uint64_t{pages_used_} * PageTable::page_bins;
    const PagedBatches batch{pages_, slot,           bins(),
                             1,      ratios_.data(), static_cast<std::uint32_t>(ratios_.size())};
    parallel_for(end / job_bins + 1, threads_, [&](std::uint64_t job) {
      for (std::uint64_t place = job * job_bins; place < std::min(end, (job + 1) * job_bins);
           ++place) {
        if (slot[place] == 0) continue;
        batch.fold(place, [&](std::uint64_t entry, const Moments& more) {
          sums.moments[entry].add(more);
        });
      }
    });
    std::fill_n(slot, end, 0);
  }

  void fold(std::uint32_t first_slot, std::uint32_t count) override {
    Sums& sums = workload().sums;
    const std::scoped_lock lock(workload().sums_mutex);
    if (is_paged()) {
      for (std::size_t slot = first_slot; slot < first_slot + count; ++slot)
        fold_pages(slots_.data() + slot * bins(), sums);
      return;
    }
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

  std::vector<SortedRatio> ratios_;
  ZeroedArray<std::uint32_t> rooms_;
  std::vector<std::uint32_t> owners_;
  std::uint32_t pages_used_ = 0;
  PageTable pages_{};  ///< It points to those three.
};

}  // namespace

std::unique_ptr<Worker> make_cpu_worker(Workload& workload, const Device& device,
                                        std::uint64_t free_pages) {
  return std::make_unique<CpuWorker>(workload, device, free_pages);
}

}  // namespace mcsim
