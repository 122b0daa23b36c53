#include "core/backend/gpu/gpu_worker.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "core/backend/gpu/device_tables.hpp"
#include "core/backend/gpu/grid.hpp"
#include "core/scenario/errors.hpp"
#include "core/setup/footprint.hpp"
#include "core/setup/threads.hpp"

namespace mcsim::gpu {
namespace {

template <class T>
std::vector<T> copy_out(const DeviceArray<T>& array, std::size_t count) {
  std::vector<T> copy(count);
  array.read(0, count, copy.data());
  return copy;
}

class GpuWorker final : public Worker {
 public:
  /// The slots, the streams' states and the hits may each take `spare_bytes`.
  GpuWorker(Workload& shared, Device device, std::uint64_t spare_bytes)
      : Worker(shared, spare_bytes),
        device_(std::move(device)),
        moment_count_(shared.sums.moments.size()),
        slots_(std::size_t{slots()} * bins()),
        moments_(moment_count_),
        touched_(pages()),
        ratios_(tables_.keep(shared.sums.ratios)) {
    std::vector<AnyProblem> problems;
    problems.reserve(cases());
    for (std::uint32_t number = 0; number < cases(); ++number)
      problems.push_back(make_problem(shared.scenarios[number], shared.outputs[number], tables_));
    problem_ = problems.front();
    const Kernels kernels = std::visit(
        [&](const auto& first) {
          return choose_kernels(first, device_.math == MathMode::fast, cases() > 1);
        },
        problem_);
    transport_.emplace(kernels.transport, device_.gpu.index, shared.outputs.front(), cases(),
                       slots());
    if (!scenario().detectors.empty()) {
      replay_.emplace(kernels.replay, device_.gpu.index, shared.outputs.front(), cases(), slots());
      make_room_for_hits(spare_bytes);
    }
    make_room_for_streams(spare_bytes);
    make_room_for_branches(spare_bytes);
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
    return 16 * transport_->threads();
  }

 private:
  [[nodiscard]] std::size_t pages() const { return (moment_count_ - 1) / DeviceMoments::page + 1; }

  Streams& streams() {
    return std::visit([](auto& problem) -> Streams& { return problem.streams; }, problem_);
  }
  void* problem() {
    return std::visit([](auto& problem) -> void* { return &problem; }, problem_);
  }

  void make_room_for_streams(std::uint64_t bytes) {
    if (streams().engine == xoshiro_engine || streams().engine == philox_engine) return;
    constexpr std::uint64_t most_bytes = 2'000'000'000;
    const std::size_t each = state_bytes(streams().engine);
    const std::uint64_t count =
        std::clamp<std::uint64_t>(std::min(bytes, most_bytes) / each, 1, scenario().histories);
    limit_launches(count);
    const std::uint64_t copies = replay_ ? std::max(transport_->threads(), replay_->threads()) : 0;
    states_ = DeviceArray<std::byte>((count + copies) * each);
    streams().states = states_.data();
    if (replay_) streams().scratch = states_.data() + count * each;
  }

  void make_room_for_branches(std::uint64_t bytes) {
    if (scenario().eigenvalue) {
      const std::uint64_t count =
          std::min(scenario().batch_size, bytes / (2 * sizeof(FissionSite<float>)));
      limit_launches(count);
      parents_ = DeviceArray<FissionSite<float>>(count);
      children_ = DeviceArray<FissionSite<float>>(count);
    }
    const std::uint64_t level_words = transport_->threads() * Branching::entry_words;
    const std::uint64_t depth = std::min<std::uint64_t>(
        stack_depth_wanted(scenario()),
        std::max<std::uint64_t>(bytes / (4 * level_words), Branching::deepest_split));
    stacks_ = DeviceArray<std::uint32_t>(depth * level_words);
    std::visit(
        [&](auto& problem) {
          problem.branching.stack_depth = static_cast<std::uint32_t>(depth);
          problem.branching.stacks = stacks_.data();
        },
        problem_);
  }

  /// Launches are kept so small that the list could hold a hit of every history.
  void make_room_for_hits(std::uint64_t bytes) {
    constexpr std::uint64_t most_hits = 128'000'000;
    std::uint64_t each = 1;
    for (const Scenario& one : workload().scenarios)
      each = std::max<std::uint64_t>(each, most_hits_per_history(one));
    const std::uint64_t count =
        std::clamp<std::uint64_t>(std::min(bytes / sizeof(Hit<float>), most_hits) / each, cases(),
                                  scenario().histories * cases());
    limit_launches(count);
    hits_ = DeviceArray<Hit<float>>(count * each);
  }

  Transported transport(const Launch& launch, const Bank& bank) override {
    if (streams().states != nullptr) start_streams(streams(), launch);
    KernelArguments arguments{};
    arguments.launch = launch;
    arguments.turns = launch.count * cases();
    arguments.problems = problems_;
    arguments.hits = hits_.data();
    arguments.slots = slots_.data();
    if (bank.children != nullptr) {
      children_.clear(0, launch.count);
      if (bank.parents != nullptr) parents_.write(0, launch.count, bank.parents);
      arguments.bank = {bank.parents != nullptr ? parents_.data() : nullptr, children_.data()};
    }
    LaunchStatus status{};
    transport_->run(problem(), arguments, status);
    if (status.unfinished != 0) {
      // It has had its time, and ends with the stripe that it has begun.
      const std::uint32_t stripes = (status.next_turn - 1) / (Launch::stripe * cases()) + 1;
      arguments.launch.count = std::min(launch.count, stripes * Launch::stripe);
      arguments.turns = arguments.launch.count * cases();
      run_parked(*transport_, arguments, status);
    }

    if (status.ran_away != 0) throw RunawayFission();
    if (bank.children != nullptr) children_.read(0, arguments.launch.count, bank.children);
    Transported transported;
    transported.count = arguments.launch.count;
    transported.lost_labels.assign(status.lost,
                                   status.lost + std::min(status.lost_count, max_lost_reported));
    if (status.hit_count > 0) replay(arguments, status, transported);
    if (status.overflowed != 0) throw ScoreOverflow();
    return transported;
  }

  void run_parked(Grid& grid, KernelArguments arguments, LaunchStatus& status) {
    arguments.resumes = true;
    while (status.unfinished != 0 && status.ran_away == 0) grid.run(problem(), arguments, status);
  }

  void replay(KernelArguments arguments, LaunchStatus& status, Transported& transported) {
    const std::size_t kept = scenario().records ? status.hit_count : 0;
    const DeviceArray<Departure<float>> departures(kept);
    const DeviceArray<float> paths(kept * scenario().materials.size());
    arguments.replay = {hits_.data(), departures.data(), paths.data()};
    arguments.turns = status.hit_count;
    status.next_turn = 0;
    replay_->run(problem(), arguments, status);
    run_parked(*replay_, arguments, status);
    if (kept == 0) return;
    transported.hits = copy_out(hits_, kept);
    transported.departures = copy_out(departures, kept);
    transported.paths = copy_out(paths, kept * scenario().materials.size());
  }

  void fold(std::uint32_t first_slot, std::uint32_t count) override {
    std::int64_t* const first = slots_.data() + std::size_t{first_slot} * bins();
    const DeviceMoments to{moments_.data(), touched_.data()};
    if (const std::vector<Ratio>& ratios = workload().outputs.front().ratios; !ratios.empty()) {
      fold_products(first, bins(), count, ratios_,
                    static_cast<std::uint32_t>(ratios.size()) * cases(),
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

  /// In pieces, so that the host holds no second tally; and on several threads, because first
  /// touching the host's pages takes longer than the copy.
  void collect_moments() override {
    constexpr std::size_t page = DeviceMoments::page;
    constexpr std::size_t piece_pages = 16;
    const std::vector<std::uint8_t> touched = copy_out(touched_, pages());
    const std::size_t threads = std::min<std::size_t>(device_.threads, 1 + pages() / piece_pages);
    const std::scoped_lock lock(workload().sums_mutex);
    Moments* const totals = workload().sums.moments.data();
    on_threads(static_cast<int>(threads), [&](std::size_t thread) {
      check(MCSIM_GPU_API(SetDevice)(device_.gpu.index), "copying out");
      std::vector<Moments> piece(std::min(moment_count_, page * piece_pages));
      const std::size_t last = pages() * (thread + 1) / threads;
      for (std::size_t end = pages() * thread / threads; end < last;) {
        const std::size_t first = end++;
        if (touched[first] == 0) continue;
        while (end < std::min(last, first + piece_pages) && touched[end] != 0) ++end;
        const std::size_t count = std::min(end * page, moment_count_) - first * page;
        moments_.read(first * page, count, piece.data());
        for (std::size_t i = 0; i < count; ++i) {
          if (!piece[i].empty()) totals[first * page + i].add(piece[i]);
        }
      }
    });
    moments_.clear(0, moment_count_);
    touched_.clear(0, pages());
  }

  Device device_;
  std::size_t moment_count_;
  DeviceTables tables_;
  DeviceArray<std::int64_t> slots_;
  DeviceArray<Moments> moments_;
  DeviceArray<std::uint8_t> touched_;
  const Ratio* ratios_;
  AnyProblem problem_;  ///< The first case's, which kernels read as constants.
  const void* problems_ = nullptr;
  DeviceArray<std::byte> states_;
  DeviceArray<Hit<float>> hits_;
  DeviceArray<std::uint32_t> stacks_;
  DeviceArray<FissionSite<float>> parents_, children_;
  std::optional<Grid> transport_, replay_;
};

}  // namespace
}  // namespace mcsim::gpu

namespace mcsim {

std::unique_ptr<Worker> make_gpu_worker(Workload& workload, const Device& device) {
  gpu::check(MCSIM_GPU_API(SetDevice)(device.gpu.index), "starting");
  std::size_t free = 0;
  std::size_t total = 0;
  gpu::check(MCSIM_GPU_API(MemGetInfo)(&free, &total), "starting");
  constexpr std::size_t kernel_bytes = 100'000'000;
  const std::size_t needed = kernel_bytes + workload.sums.moments.size() * sizeof(Moments) +
                             workload.sums.bins * sizeof(std::int64_t);
  if (needed > free) {
    throw InputError(memory_shortage(workload.scenarios.front(), static_cast<double>(needed),
                                     static_cast<double>(free), "GPU memory"));
  }
  constexpr std::size_t most_spare_bytes = 8'000'000'000;
  return std::make_unique<gpu::GpuWorker>(workload, device,
                                          std::min((free - needed) / 8, most_spare_bytes));
}

}  // namespace mcsim
