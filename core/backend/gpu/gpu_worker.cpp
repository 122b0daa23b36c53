#include "core/backend/gpu/gpu_worker.hpp"

#include <algorithm>
#include <chrono>
#include <optional>
#include <vector>

#include "core/backend/compiler/kernel_compiler.hpp"
#include "core/backend/compiler/kernel_source.hpp"
#include "core/backend/gpu/device_bank.hpp"
#include "core/backend/gpu/device_moments.hpp"
#include "core/backend/gpu/device_pages.hpp"
#include "core/backend/gpu/grid.hpp"
#include "core/backend/gpu/kept_memory.hpp"
#include "core/scenario/errors.hpp"
#include "core/scenario/steering.hpp"
#include "core/setup/footprint.hpp"
#include "core/setup/pages.hpp"

namespace mcsim::gpu {
namespace {

std::size_t free_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(MCSIM_GPU_API(MemGetInfo)(&free, &total), "starting");
  return free;
}

/// The memory for one slot, and for the moments or else for the list that a fold of pages makes.
std::size_t least_bytes(const Workload& workload, std::uint64_t free_pages) {
  const Sums& sums = workload.sums;
  const Outputs& outputs = workload.outputs.front();
  if (!has_sparse_tally(outputs))
    return sums.moments.size() * sizeof(Moments) + sums.bins * sizeof(std::int64_t);
  const std::uint64_t bins = place_in_slot(outputs, sums.bins) + free_pages * PageTable::page_bins;
  return bins * (sizeof(std::int64_t) + 2 * sizeof(FoldedEntry)) +
         PageTable::pages_for(sums.bins) * sizeof(std::uint32_t);
}

template <class T>
std::vector<T> copy_out(const DeviceArray<T>& array, std::size_t count) {
  std::vector<T> copy(count);
  array.read(0, count, copy.data());
  return copy;
}

/// Makes room for `size` entries, and keeps the first `kept`.
template <class T>
void grow(DeviceArray<T>& array, std::size_t kept, std::size_t size) {
  const std::vector<T> copy = copy_out(array, kept);
  array = DeviceArray<T>(size);
  array.write(0, kept, copy.data());
}

/// Starts on a general kernel, and changes to the scenario's own between two launches, once that
/// has been compiled.
class GpuWorker final : public Worker {
 public:
  /// The slots, the streams' states and the hits may each take `spare_bytes`.
  GpuWorker(Workload& shared, Device device, std::uint64_t spare_bytes,
            std::shared_ptr<KeptMemory> kept, std::uint64_t free_pages)
      : Worker(shared, spare_bytes, free_pages),
        device_(std::move(device)),
        spare_bytes_(spare_bytes),
        kept_(std::move(kept)),
        tables_(kept_->tables),
        slots_(kept_->slots),
        ratios_(tables_.keep(shared.sums.ratios)) {
    slots_.resize(std::size_t{slots()} * bins());
    slots_.clear(0, slots_.size());
    if (is_paged()) {
      paged_.emplace(shared.sums.bins, bins(), fixed_pages(), sorted_ratios());
    } else {
      moments_.emplace(shared.sums.moments.size(), device_.gpu.index, device_.threads, *kept_);
    }
    std::vector<AnyProblem> problems;
    problems.reserve(cases());
    TallyLists tallies;
    for (std::uint32_t number = 0; number < cases(); ++number) {
      problems.push_back(make_problem(shared.walk(number), shared.outputs[number * shared.sharers],
                                      tables_, &tallies));
    }
    problem_ = problems.front();
    features_ = std::visit([](const auto& first) { return first.features; }, problem_) |
                (cases() > 1 ? feature::several_cases : 0);
    if (device_.compiler) exact_ = kernel_source(problem_, tallies, features_, device_.math);
    for (const Scenario& one : shared.scenarios)
      hits_per_exit_ = std::max<std::uint64_t>(hits_per_exit_, most_hits_per_history(one));
    if (!change_to_compiled_kernel()) transport_.emplace(general_grid(features_));
    if ((features_ & feature::detectors) != 0 && (features_ & feature::no_replay) == 0) {
      replay_.emplace(general_grid(features_ | feature::replay));
      make_room_for_hits();
    }
    make_room_for_streams();
    make_room_for_bank();
    stacks();
    std::visit(
        [&]<class Problem>(const Problem& first) {
          std::vector<Problem> all{first};
          for (const AnyProblem& other : std::span(problems).subspan(1))
            all.push_back(std::get<Problem>(other));
          problems_ = tables_.keep(all);
        },
        problem_);
    tables_.upload();
  }

  [[nodiscard]] std::uint64_t least_launch_size() const override {
    return 16 * transport_->threads() * workload().sharers;
  }

 private:
  [[nodiscard]] std::uint32_t pages_used() const override { return paged_.value().used(); }
  [[nodiscard]] std::vector<std::uint32_t> page_owners() const override {
    return paged_.value().owners();
  }

  [[nodiscard]] std::uint64_t most_threads() const {
    return std::max(transport_->threads(), replay_ ? replay_->threads() : 0);
  }

  [[nodiscard]] Grid grid_of(std::unique_ptr<TransportKernel> kernel) const {
    std::optional<Outputs> placed;
    if (paged_) placed.emplace(in_slots(workload().outputs.front())).bins = bins();
    return {std::move(kernel), device_.gpu.index, placed ? *placed : workload().outputs.front(),
            static_cast<std::uint32_t>(workload().outputs.size()), slots()};
  }

  [[nodiscard]] Grid general_grid(std::uint32_t features) const {
    const auto choose = [&](const auto& first) {
      return general_kernel(first, features, device_.math == MathMode::fast);
    };
    return grid_of(load_kernel(std::visit(choose, problem_)));
  }

  /// Returns whether it did so just now.
  bool change_to_compiled_kernel() {
    if (!exact_) return false;
    using enum KernelCompiler::Need;
    const bool has_lasted = std::chrono::steady_clock::now() - start_ > std::chrono::seconds(1);
    const bool waits = device_.kernel_policy == KernelPolicy::compiled;
    const auto code = device_.compiler->code_for({device_.gpu.architecture, exact_->text},
                                                 waits ? now : (has_lasted ? lasting : unknown));
    if (!code) return false;
    std::unique_ptr<TransportKernel> kernel = load_kernel(*code, exact_->block_threads);
    exact_.reset();
    if (!kernel && waits)
      throw std::runtime_error("the driver cannot load the kernel that NVRTC made");
    if (!kernel) return false;
    transport_.reset();  // Its memory may be needed.
    transport_.emplace(grid_of(std::move(kernel)));
    kernel_kind_ = KernelKind::compiled;
    return true;
  }

  Streams& streams() {
    return std::visit([](auto& problem) -> Streams& { return problem.streams; }, problem_);
  }
  void* problem() {
    return std::visit([](auto& problem) -> void* { return &problem; }, problem_);
  }

  void make_room_for_streams() {
    if (streams().engine == xoshiro_engine || streams().engine == philox_engine) return;
    constexpr std::uint64_t most_bytes = 2'000'000'000;
    const std::size_t each = state_bytes(streams().engine);
    const std::uint64_t count = std::clamp<std::uint64_t>(std::min(spare_bytes_, most_bytes) / each,
                                                          1, scenario().histories);
    limit_launches(count);
    const std::uint64_t copies = replay_ ? most_threads() : 0;
    states_ = DeviceArray<std::byte>((count + copies) * each);
    streams().states = states_.data();
    if (replay_) streams().scratch = states_.data() + count * each;
  }

  void make_room_for_bank() {
    if (!scenario().eigenvalue) return;
    const std::uint64_t count =
        std::min(scenario().batch_size, spare_bytes_ / DeviceBank::bytes_per_site);
    limit_launches(count);
    bank_ = std::make_shared<DeviceBank>(device_.gpu.index, count);
    if (workload().has_one_worker && count == scenario().batch_size) workload().bank = bank_;
  }

  /// There is a stack for each thread, so they are made again if the kernel has changed.
  Stacks stacks() {
    if (stack_threads_ != most_threads()) {
      stack_threads_ = most_threads();
      const std::uint64_t level_words =
          stack_level_words_of(problem_) + trail_words(problem_, 1) - trail_words(problem_, 0);
      stack_depth_ = static_cast<std::uint32_t>(std::min<std::uint64_t>(
          stack_depth_wanted(scenario()),
          std::max<std::uint64_t>(spare_bytes_ / (4 * stack_threads_ * level_words),
                                  WeightWindows::deepest_split + 1)));
      make_room_for_stacks(stack_threads_ * stack_depth_ * stack_level_words_of(problem_),
                           stack_threads_ * trail_words(problem_, stack_depth_));
    }
    return {kept_->stacks.data(), stack_depth_, kept_->trails.data(), light_words_of(problem_)};
  }

  void make_room_for_stacks(std::uint64_t stack_words, std::uint64_t words_of_trails) {
    if (stack_words == kept_->stacks.size() && words_of_trails == kept_->trails.size()) return;
    kept_->free_stacks();
    if (const std::uint64_t needed = 4 * (stack_words + words_of_trails); needed > free_bytes()) {
      throw InputError("the histories under way need " + std::to_string(needed >> 20) +
                       " MiB of GPU memory, which is more than is free. That grows with the "
                       "number of materials, so use fewer, or `--backend cpu`");
    }
    kept_->stacks.resize(stack_words);
    kept_->trails.resize(words_of_trails);
  }

  /// Launches are kept so small that the list could hold a hit of every history.
  void make_room_for_hits() {
    constexpr std::uint64_t most_hits = 128'000'000;
    const std::uint64_t count = std::clamp<std::uint64_t>(
        std::min(spare_bytes_ / sizeof(Hit<float>), most_hits) / hits_per_exit_, cases(),
        scenario().histories * cases());
    limit_launches(count);
    hit_room_ = count * hits_per_exit_;
    hits_ = DeviceArray<Hit<float>>(hit_room_);
  }

  /// Histories that branch may make more hits than that, so the list grows, keeping those it has.
  void make_room_for_branches_hits(KernelArguments& arguments, std::uint32_t hit_count) {
    arguments.most_hits = ~0U;
    const bool records_at_once = (features_ & feature::no_replay) != 0 && scenario().records;
    if (!records_at_once && (!replay_ || (features_ & feature::branching) == 0)) return;
    const std::uint64_t between_looks =
        transport_->threads() * rounds_between_looks * hits_per_exit_;
    if (hit_count + 2 * between_looks > hit_room_) {
      hit_room_ = 2 * (hit_count + between_looks);
      if (hit_room_ > max_launch_size)
        throw std::runtime_error(
            "one launch has too many detector hits; set a smaller --launch-size");
      grow(hits_, hit_count, hit_room_);
      if (records_at_once) {
        const std::size_t width = record_width(scenario());
        grow(departures_, hit_count, hit_room_);
        grow(paths_, hit_count * width, hit_room_ * width);
      }
    }
    arguments.hits = hits_.data();
    arguments.replay = {nullptr, departures_.data(), paths_.data()};
    arguments.most_hits = static_cast<std::uint32_t>(hit_room_ - between_looks);
  }

  Transported transport(const Launch& launch, const Bank& bank) override {
    change_to_compiled_kernel();
    if (streams().states != nullptr) start_streams(streams(), launch);
    KernelArguments arguments{};
    arguments.launch = launch;
    arguments.features = features_;
    arguments.turns = launch.count * cases();
    arguments.problems = problems_;
    arguments.hits = hits_.data();
    arguments.stacks = stacks();
    arguments.slots = slots_.data();
    if (paged_) arguments.pages = paged_->table();
    if (bank_) {
      arguments.bank =
          bank_->for_launch(workload().bank ? launch.into_batch : 0, launch.count, bank.parents);
      arguments.bank.last_k = bank.last_k;
    }
    LaunchStatus status{};
    make_room_for_branches_hits(arguments, 0);
    transport_->run(problem(), arguments, status);
    // A steered launch is worth more time, since each ends with a wait for its deepest history.
    const int kernels = is_steered(scenario()) ? 3 : 1;
    arguments.resumes = true;
    for (int run = 1; status.unfinished != 0 && status.ran_away == 0; ++run) {
      if (run == kernels) {
        // It has had its time, and ends with the stripe that it has begun.
        const std::uint32_t stripes = (status.next_turn - 1) / (Launch::stripe * cases()) + 1;
        arguments.launch.count = std::min(launch.count, stripes * Launch::stripe);
        arguments.turns = arguments.launch.count * cases();
      }
      make_room_for_branches_hits(arguments, status.hit_count);
      transport_->run(problem(), arguments, status);
    }

    if (status.ran_away != 0) throw RunawayFission();
    if (bank.children != nullptr) bank_->read_children(arguments.launch.count, bank.children);
    Transported transported;
    transported.kernel = kernel_kind_;
    transported.count = arguments.launch.count;
    transported.lost_labels.assign(status.lost,
                                   status.lost + std::min(status.lost_count, max_lost_reported));
    if (replay_ && status.hit_count > 0) replay(arguments, status);
    if (scenario().records) {
      transported.hits = copy_out(hits_, status.hit_count);
      transported.departures = copy_out(departures_, status.hit_count);
      transported.paths = copy_out(paths_, status.hit_count * record_width(scenario()));
    }
    if (status.overflowed != 0) throw ScoreOverflow();
    return transported;
  }

  void replay(KernelArguments arguments, LaunchStatus& status) {
    const std::size_t kept = scenario().records ? status.hit_count : 0;
    departures_ = DeviceArray<Departure<float>>(kept);
    paths_ = DeviceArray<float>(kept * record_width(scenario()));
    arguments.replay = {hits_.data(), departures_.data(), paths_.data()};
    arguments.turns = status.hit_count;
    status.next_turn = 0;
    arguments.features |= feature::replay;
    arguments.most_hits = ~0U;
    arguments.resumes = false;
    do {
      replay_->run(problem(), arguments, status);
      arguments.resumes = true;
    } while (status.unfinished != 0 && status.ran_away == 0);
  }

  void fold(std::uint32_t first_slot, std::uint32_t count) override {
    std::int64_t* const first = slots_.data() + std::size_t{first_slot} * bins();
    if (paged_) {
      const std::scoped_lock lock(workload().sums_mutex);
      paged_->fold(first, count, workload().sums, device_.threads);
      return slots_.clear(std::size_t{first_slot} * bins(), std::size_t{count} * bins());
    }
    const MomentPages to = moments_.value().pages();
    if (const std::vector<Ratio>& ratios = workload().outputs.front().ratios; !ratios.empty()) {
      fold_products(first, bins(), count, ratios_,
                    static_cast<std::uint32_t>(workload().sums.ratios.size()),
                    std::ranges::max(ratios, {}, &Ratio::bins).bins, to);
    }
    fold_slots(first, bins(), count, to);
  }

  ZeroedArray<std::int64_t> take(std::uint32_t slot) override {
    const std::size_t start = std::size_t{slot} * bins();
    ZeroedArray<std::int64_t> scores(bins());
    slots_.read(start, bins(), scores.data());
    slots_.clear(start, bins());
    return scores;
  }

  void collect_moments() override {
    const std::scoped_lock lock(workload().sums_mutex);
    if (moments_) moments_->add_to(workload().sums.moments.data());
  }

  Device device_;
  std::uint64_t spare_bytes_;
  std::shared_ptr<KeptMemory> kept_;
  DeviceTables tables_;
  KeptArray<std::int64_t>& slots_;
  const Ratio* ratios_;
  AnyProblem problem_;  ///< The first case's, which kernels read as constants.
  const void* problems_ = nullptr;
  std::uint32_t features_ = 0;
  std::optional<KernelSource> exact_;  ///< Until its kernel runs, or is found not to load.
  KernelKind kernel_kind_ = KernelKind::general;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  DeviceArray<std::byte> states_;
  DeviceArray<Hit<float>> hits_;
  std::uint64_t hit_room_ = 0, hits_per_exit_ = 1;
  DeviceArray<Departure<float>> departures_;
  DeviceArray<float> paths_;
  std::uint64_t stack_threads_ = 0;
  std::uint32_t stack_depth_ = 0;
  std::shared_ptr<DeviceBank> bank_;
  std::optional<DevicePages> paged_;  ///< A worker has either this or the next.
  std::optional<DeviceMoments> moments_;
  std::optional<Grid> transport_, replay_;
};

}  // namespace
}  // namespace mcsim::gpu

namespace mcsim {

std::unique_ptr<Worker> make_gpu_worker(Workload& workload, const Device& device,
                                        std::shared_ptr<void>& kept, std::uint64_t free_pages) {
  gpu::check(MCSIM_GPU_API(SetDevice)(device.gpu.index), "starting");
  if (!kept) kept = std::make_shared<gpu::KeptMemory>();
  const auto memory = std::static_pointer_cast<gpu::KeptMemory>(kept);
  const std::size_t free = gpu::free_bytes() + memory->array_bytes();
  constexpr std::size_t kernel_bytes = 100'000'000;
  const std::size_t needed = kernel_bytes + gpu::least_bytes(workload, free_pages);
  if (needed > free) {
    throw InputError(memory_shortage(workload.scenarios.front(), static_cast<double>(needed),
                                     static_cast<double>(free), "GPU memory"));
  }
  constexpr std::size_t most_spare_bytes = 8'000'000'000;
  // The arrays of the last case give way if they might crowd this one.
  if (2 * (needed + memory->array_bytes()) > free) {
    memory->slots.resize(0);
    memory->free_stacks();
  }
  return std::make_unique<gpu::GpuWorker>(
      workload, device, std::min((free - needed) / 8, most_spare_bytes), memory, free_pages);
}

}  // namespace mcsim
