#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/backend/devices.hpp"
#include "core/model/result.hpp"
#include "core/transport/problem.hpp"

namespace mcsim {

/// Runs one scenario's histories on one device: a pool of CPU threads, or a GPU.
///
/// A worker has several slots, each with all the bins of one batch, so that a launch can run many
/// batches without waiting for each one's longest history.
class Worker {
 public:
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  virtual ~Worker() = default;

  [[nodiscard]] virtual Hardware hardware() const = 0;

  /// Enough histories to fill the device for a first measure of its rate.
  [[nodiscard]] virtual std::uint64_t first_launch_size() const = 0;

  /// The most histories that `run` takes from number `first` on.
  [[nodiscard]] std::uint64_t room_from(std::uint64_t first) const;

  /// Scores `range`. The sums hold it only after `collect`.
  void run(HistoryRange range);

  /// Brings the sums up to date with all that has run.
  void collect();

  /// The numbers of the first few histories that were lost.
  [[nodiscard]] const std::vector<std::uint64_t>& lost_histories() const { return lost_; }

 protected:
  /// Takes as many slots as fit `slot_bytes`, and at least one.
  Worker(const Scenario& scenario, Sums& sums, std::uint64_t slot_bytes);

  void limit_launches(std::uint64_t histories) {
    most_histories_ = std::min(most_histories_, histories);
  }

  [[nodiscard]] Sums& sums() const { return sums_; }
  [[nodiscard]] std::uint32_t bins() const { return bins_; }
  [[nodiscard]] std::uint32_t slots() const { return slots_; }

 private:
  /// Adds the launch's scores to the slots, and returns the indices of a few lost histories.
  virtual std::vector<std::uint32_t> transport(const Launch& launch) = 0;
  /// Adds whole batches to the moments, and clears their slots.
  virtual void fold(std::uint32_t first_slot, std::uint32_t count) = 0;
  /// Returns a slot's scores, and clears it.
  virtual ZeroedArray<std::int64_t> take(std::uint32_t slot) = 0;
  /// Adds to the sums any moments that are kept elsewhere.
  virtual void collect_moments() {}

  void empty_slots();

  Sums& sums_;
  std::uint32_t bins_, slots_;
  std::uint64_t most_histories_ = max_launch_size;
  HistoryRange held_;  ///< The histories whose scores are in the slots.
  std::vector<std::uint64_t> lost_;
};

/// Chooses a device. Throws InputError if the options ask for one that is absent, or if its memory
/// is too small.
std::unique_ptr<Worker> make_worker(const Scenario& scenario, const Outputs& outputs, Sums& sums,
                                    const RunOptions& options);

}  // namespace mcsim
