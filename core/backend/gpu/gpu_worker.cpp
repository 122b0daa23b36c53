#include "core/backend/gpu/gpu_worker.hpp"

#include <algorithm>

#include <vector>

#include "core/backend/gpu/kernels.hpp"
#include "core/backend/gpu/runtime.hpp"
#include "core/backend/threads.hpp"
#include "core/model/errors.hpp"
#include "core/model/footprint.hpp"
#include "core/model/views/views.hpp"

namespace mcsim::gpu {
namespace {

class DeviceTables final : public TableStore {
  const void* keep_bytes(std::span<const std::byte> bytes) override {
    DeviceArray<std::byte>& table = tables_.emplace_back(bytes.size());
    table.write(0, bytes.size(), bytes.data());
    return table.data();
  }
  std::vector<DeviceArray<std::byte>> tables_;
};

template <class Attribute>
int device_attribute(Attribute attribute, int device) {
  int value = 0;
  check(MCSIM_GPU_API(DeviceGetAttribute)(&value, attribute, device), "reading its properties");
  return value;
}

/// Copies come back in pieces of this many bins, so that the host holds no second tally.
constexpr std::size_t piece_bins = 1 << 16;

class GpuWorker final : public Worker {
 public:
  GpuWorker(const Scenario& scenario, const Outputs& outputs, Sums& totals, MathMode math, Gpu gpu,
            std::uint64_t spare_bytes)
      : Worker(scenario, totals, spare_bytes),
        gpu_(std::move(gpu)),
        math_(math),
        problem_(make_problem(scenario, outputs, tables_)),
        kernel_(std::visit(
            [&](const auto& problem) { return choose_kernel(problem, math == MathMode::fast); },
            problem_)),
        slots_(std::size_t{slots()} * bins()),
        moments_(bins()),
        status_(1) {
    size_grid();
    reserve_entries(outputs);
    make_room_for_streams(scenario.histories, spare_bytes);
    parked_ = DeviceArray<std::byte>(kernel_.walker_bytes * threads());
  }

  [[nodiscard]] Hardware hardware() const override { return {backend, math_, gpu_.name}; }
  [[nodiscard]] std::uint64_t first_launch_size() const override { return 16 * threads(); }

 private:
  [[nodiscard]] std::uint64_t threads() const {
    return std::uint64_t{blocks_} * kernel_.block_threads;
  }

  /// Two entries for each bin of each slot, which leaves few bins without one.
  [[nodiscard]] std::size_t roomy_cache_bytes() const { return std::size_t{16} * slots() * bins(); }

  void size_grid() {
    // The rest of a multiprocessor's fast memory is left to cache the tables.
    constexpr std::size_t most_cache_bytes = 128 * 1024;
    constexpr std::size_t reserved_bytes = 2048;
    const std::size_t offered = device_attribute(shared_memory_attribute, gpu_.index);
    const std::size_t fitting = std::min(offered, most_cache_bytes) - reserved_bytes;
    const std::size_t rows = std::min(fitting, 2 * roomy_cache_bytes()) / row_bytes;
    cache_bytes_ = static_cast<std::uint32_t>(rows * row_bytes);
    check(MCSIM_GPU_API(FuncSetAttribute)(kernel_.function,
                                          MCSIM_GPU_API(FuncAttributeMaxDynamicSharedMemorySize),
                                          static_cast<int>(fitting)),
          "loading the kernel");
    int resident = 0;
    check(MCSIM_GPU_API(OccupancyMaxActiveBlocksPerMultiprocessor)(
              &resident, kernel_.function, kernel_.block_threads, cache_bytes_),
          "sizing the grid");
    blocks_ = resident * device_attribute(multiprocessors_attribute, gpu_.index);
  }

  /// A bin of a small tally takes a large share of all scores. It gets an entry for the batches on
  /// either side of the current one too, since their few histories would swamp one address.
  void reserve_entries(const Outputs& outputs) {
    std::vector<std::pair<std::uint64_t, std::uint64_t>> by_size{{outputs.summary.size(), 0}};
    for (const Output& tally : outputs.tallies) by_size.emplace_back(tally.bins, tally.first_bin);
    std::ranges::sort(by_size);

    std::vector<std::uint32_t> cache(cache_bytes_ / 4);
    for (std::size_t row = 0; row < cache.size(); row += row_bytes / 4) {
      std::fill_n(&cache[row], row_entries, vacant);
    }
    const std::uint64_t current = slots() - 1;
    std::uint64_t room = cache_bytes_ / 256;
    for (const auto& [size, first] : by_size) {
      if (size > room || slots() == 1) break;
      room -= size;
      for (const std::uint64_t batch : {current, current - 1, current + 1}) {
        for (std::uint64_t bin = first; bin < first + size; ++bin) {
          const auto key = static_cast<std::uint32_t>(batch * bins() + bin);
          std::uint32_t& tag = cache[tag_offset(key, cache_bytes_) / 4];
          if (tag == vacant) tag = key;
        }
      }
    }
    first_cache_ = DeviceArray<std::uint32_t>(cache.size());
    first_cache_.write(0, cache.size(), cache.data());
  }

  Streams& streams() {
    return std::visit([](auto& problem) -> Streams& { return problem.streams; }, problem_);
  }

  void make_room_for_streams(std::uint64_t histories, std::uint64_t bytes) {
    if (streams().engine == xoshiro_engine || streams().engine == philox_engine) return;
    const std::size_t each = state_bytes(streams().engine);
    const std::uint64_t count = std::clamp<std::uint64_t>(bytes / each, 1, histories);
    limit_launches(count);
    states_ = DeviceArray<std::byte>(count * each);
    streams().states = states_.data();
  }

  std::vector<std::uint32_t> transport(const Launch& launch) override {
    if (streams().states != nullptr) start_streams(streams(), launch);
    constexpr std::int64_t most_cycles = 800'000'000;  // About half a second.
    const bool all_fit = roomy_cache_bytes() <= cache_bytes_;
    KernelArguments arguments{launch,
                              slots_.data(),
                              status_.data(),
                              parked_.data(),
                              false,
                              first_cache_.data(),
                              cache_bytes_,
                              slots() - 1,
                              all_fit ? launch.count : static_cast<std::uint32_t>(2 * threads()),
                              most_cycles};
    void* parameters[] = {std::visit([](auto& problem) -> void* { return &problem; }, problem_),
                          &arguments};
    LaunchStatus status{};
    do {
      status.unfinished = 0;
      status.next_index = std::min(status.next_index, launch.count);
      status_.write(0, 1, &status);
      check(MCSIM_GPU_API(LaunchKernel)(kernel_.function, blocks_, kernel_.block_threads,
                                        parameters, cache_bytes_, nullptr),
            "launching transport");
      finish_launch("running transport");
      status_.read(0, 1, &status);
      arguments.resumes = true;
    } while (status.unfinished != 0);
    if (status.overflowed != 0) throw ScoreOverflow();
    return {status.lost, status.lost + std::min<std::size_t>(status.lost_count, max_lost_reported)};
  }

  void fold(std::uint32_t first_slot, std::uint32_t count) override {
    fold_slots(slots_.data() + std::size_t{first_slot} * bins(), bins(), count, moments_.data());
  }

  ZeroedArray<std::int64_t> take(std::uint32_t slot) override {
    const std::size_t start = std::size_t{slot} * bins();
    ZeroedArray<std::int64_t> scores(bins());
    slots_.read(start, bins(), scores.data());
    slots_.clear(start, bins());
    return scores;
  }

  /// On several threads, because first touching the host's pages takes longer than the copy.
  void collect_moments() override {
    const std::size_t threads = std::min<std::size_t>(usable_cores(), 1 + bins() / piece_bins);
    on_threads(static_cast<int>(threads), [&](std::size_t thread) {
      check(MCSIM_GPU_API(SetDevice)(gpu_.index), "copying out");
      std::vector<Moments> piece(std::min<std::size_t>(bins(), piece_bins));
      const std::size_t end = bins() * (thread + 1) / threads;
      for (std::size_t first = bins() * thread / threads; first < end; first += piece_bins) {
        const std::size_t count = std::min(end - first, piece_bins);
        moments_.read(first, count, piece.data());
        for (std::size_t i = 0; i < count; ++i) {
          if (piece[i] != Moments{}) sums().moments[first + i].add(piece[i]);
        }
      }
    });
    moments_.clear(0, bins());
  }

  Gpu gpu_;
  MathMode math_;
  DeviceTables tables_;
  AnyProblem problem_;
  KernelChoice kernel_;
  DeviceArray<std::int64_t> slots_;
  DeviceArray<Moments> moments_;
  DeviceArray<std::uint32_t> first_cache_;
  DeviceArray<LaunchStatus> status_;
  DeviceArray<std::byte> parked_, states_;
  std::uint32_t cache_bytes_ = 0;
  std::uint32_t blocks_ = 0;
};

}  // namespace
}  // namespace mcsim::gpu

namespace mcsim {

GpuSurvey survey_gpus() {
  GpuSurvey survey{gpu::backend, {}, {}};
  int count = 0;
  if (const auto status = MCSIM_GPU_API(GetDeviceCount)(&count);
      status != MCSIM_GPU_API(Success) || count == 0) {
    survey.why_none = std::string("no usable GPU or driver was found (") +
                      MCSIM_GPU_API(GetErrorString)(status) + ")";
    return survey;
  }
  for (int index = 0; index < count; ++index) {
    gpu::DeviceProperties properties{};
    gpu::check(MCSIM_GPU_API(GetDeviceProperties)(&properties, index), "reading its properties");
    survey.gpus.push_back(
        {index, properties.name, gpu::architecture_of(properties), properties.totalGlobalMem});
  }
  return survey;
}

std::unique_ptr<Worker> make_gpu_worker(const Scenario& scenario, const Outputs& outputs,
                                        Sums& sums, const RunOptions& options, const Gpu& gpu) {
  gpu::check(MCSIM_GPU_API(SetDevice)(gpu.index), "starting");
  std::size_t free = 0;
  std::size_t total = 0;
  gpu::check(MCSIM_GPU_API(MemGetInfo)(&free, &total), "starting");
  constexpr std::size_t kernel_bytes = 100'000'000;
  const std::size_t needed = kernel_bytes + outputs.bins * (sizeof(Moments) + sizeof(std::int64_t));
  if (needed > free) throw InputError(memory_shortage(scenario, needed, free, "GPU memory"));

  // The slots and the streams' states may each take this much.
  constexpr std::size_t most_spare_bytes = 2'000'000'000;
  return std::make_unique<gpu::GpuWorker>(scenario, outputs, sums, options.math, gpu,
                                          std::min((free - needed) / 2, most_spare_bytes));
}

}  // namespace mcsim
