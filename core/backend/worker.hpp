// The interface that the CPU and GPU back ends offer to the scheduler.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <vector>

#include "core/backend/devices.hpp"
#include "core/backend/paged_batches.hpp"
#include "core/backend/workload.hpp"
#include "core/results/result.hpp"

namespace mcsim {

/// A history that the geometry could not place, and which was ended. `mcsim trace` can replay it.
struct LostHistory {
  std::uint64_t case_number, history;
};

/// What a launch gives besides its scores. Cases are numbered within the workload.
struct LaunchResult {
  HistoryRange range;                          ///< The histories that were run.
  std::vector<RecordBlock> records;            ///< There is a block for each case, if any are kept.
  std::vector<LostHistory> lost;               ///< Only the first few are listed.
  std::vector<FissionSite<float>> children{};  ///< In a criticality run, one for each history.
  KernelKind kernel = KernelKind::general;
};

/// The pages that a worker has at first for sparse tallies; see PageTable.
inline constexpr std::uint64_t usual_free_pages = 1 << 17;

/// A launch has reached more pages than its worker has. It has added nothing to the sums, which
/// hold all the launches before it. So a new worker with more pages can take over.
struct OutOfPages : std::runtime_error {
  OutOfPages() : std::runtime_error("a sparse tally has outgrown its pages") {}
};

/// Runs a workload's histories on one device. Several workers may share a workload.
///
/// Errors come from the spread between batches, so each batch's scores must be added up apart. A
/// worker therefore has several slots, each with all the bins of one batch, and one launch can run
/// many batches without waiting for each one's longest history. Finished batches are folded into
/// the moments, and their slots are used again. A back end supplies the private virtual functions.
class Worker {
 public:
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  virtual ~Worker() = default;

  /// Fewer histories than this, of all cases together, leave the device partly idle.
  [[nodiscard]] virtual std::uint64_t least_launch_size() const = 0;

  /// Runs the start of `range` in every case: as much as fits the device's memory and about a
  /// second, and at least one history. The workload's sums hold the scores only after `collect`. In
  /// a criticality run, `parents` has the fission site at which each history of the range starts.
  LaunchResult run(HistoryRange range, std::span<const FissionSite<float>> parents = {},
                   float last_k = 1);

  /// Brings the sums up to date with all that has run.
  void collect();

 protected:
  /// What `transport` has done. Labels are those of Assignments.
  struct Transported {
    std::uint32_t count = 0;  ///< In each case, from the start of the launch.
    std::vector<std::uint32_t> lost_labels;
    // As in Replay, in any order, and only if records are kept.
    std::vector<Hit<float>> hits;
    std::vector<Departure<float>> departures;
    std::vector<float> paths;
    KernelKind kernel = KernelKind::general;
  };

  /// Takes as many slots as fit `slot_bytes`, and at least one.
  Worker(Workload& workload, std::uint64_t slot_bytes, std::uint64_t free_pages);

  /// Caps the histories of a launch, counting all cases together.
  void limit_launches(std::uint64_t histories) {
    most_histories_ = std::min(most_histories_, histories);
  }

  [[nodiscard]] Workload& workload() const { return workload_; }
  [[nodiscard]] const Scenario& scenario() const { return workload_.scenarios.front(); }
  /// To a launch, cases that share a walk count as one.
  [[nodiscard]] std::uint32_t cases() const { return cases_; }
  [[nodiscard]] std::uint32_t bins() const { return bins_; }
  [[nodiscard]] std::uint32_t slots() const { return slots_; }

  /// Slots are in pages if a tally is sparse. The next two are empty otherwise.
  [[nodiscard]] bool is_paged() const { return !fixed_pages_.empty(); }
  /// The first entries of PageTable::owners.
  [[nodiscard]] const std::vector<std::uint32_t>& fixed_pages() const { return fixed_pages_; }
  [[nodiscard]] std::vector<SortedRatio> sorted_ratios() const;

 private:
  /// Adds the scores of the launch, and of the replay of its hits, to the slots.
  /// `bank` is in the host's memory.
  virtual Transported transport(const Launch& launch, const Bank& bank) = 0;
  /// Adds whole batches to the moments, and clears their slots.
  virtual void fold(std::uint32_t first_slot, std::uint32_t count) = 0;
  /// Returns a slot's scores, and clears it.
  virtual ZeroedArray<std::int64_t> take(std::uint32_t slot) = 0;
  /// Adds to the sums any moments that are kept elsewhere.
  virtual void collect_moments() {}
  /// These give PageTable::used, and that many of PageTable::owners.
  [[nodiscard]] virtual std::uint32_t pages_used() const = 0;
  [[nodiscard]] virtual std::vector<std::uint32_t> page_owners() const = 0;

  [[nodiscard]] Launch launch_for(HistoryRange range) const;
  [[nodiscard]] std::vector<RecordBlock> sort_records(const Launch& launch,
                                                      const Transported& transported) const;
  void empty_slots();
  BinArray<std::int64_t> take_bins(std::uint32_t slot);

  Workload& workload_;
  std::vector<std::uint32_t> fixed_pages_;
  std::uint32_t cases_, bins_, slots_;
  std::uint64_t most_histories_ = max_launch_size;
  double records_per_history_ = 0;  ///< The last launch's rate sizes the next one.
  Frame frame_;        ///< Kernels submit records in this frame, which all the cases share.
  HistoryRange held_;  ///< The histories whose scores are in the slots.
};

/// Throws InputError if the device's memory is too small. Only a GPU takes several walks. It
/// leaves in `kept` the tables that the device's next worker may use again.
std::unique_ptr<Worker> make_worker(Workload& workload, const Device& device,
                                    std::shared_ptr<void>& kept,
                                    std::uint64_t free_pages = usual_free_pages);
std::unique_ptr<Worker> make_worker(Workload& workload, const Device& device);

}  // namespace mcsim
