#include "core/backend/worker.hpp"

#include <algorithm>
#include <string>

#include "core/backend/cpu/cpu_worker.hpp"
#include "core/backend/gpu/gpu_worker.hpp"
#include "core/model/errors.hpp"

namespace mcsim {

Worker::Worker(const Scenario& scenario, Sums& sums, std::uint64_t slot_bytes)
    : sums_(sums), bins_(static_cast<std::uint32_t>(sums.moments.size())) {
  constexpr std::uint64_t most_slots = 4096;
  const std::uint64_t batches = (scenario.histories + sums.batch_size - 1) / sums.batch_size;
  const std::uint64_t fitting = std::min(slot_bytes / sizeof(std::int64_t), max_bins) / bins_;
  slots_ = static_cast<std::uint32_t>(
      std::max<std::uint64_t>(std::min({batches, fitting, most_slots}), 1));
}

std::uint64_t Worker::room_from(std::uint64_t first) const {
  return std::min<std::uint64_t>(slots_ * sums_.batch_size - first % sums_.batch_size,
                                 most_histories_);
}

void Worker::run(HistoryRange range) {
  const std::uint64_t batch_size = sums_.batch_size;
  if (held_.end != range.first) empty_slots();
  if (held_.size() == 0) held_ = {range.first, range.first};

  std::vector<std::uint32_t> lost =
      transport({range.first, static_cast<std::uint32_t>(range.size()),
                 static_cast<std::uint32_t>(range.first % batch_size),
                 static_cast<std::uint32_t>(batch_size), bins_});
  std::ranges::sort(lost);
  for (const std::uint32_t index : lost) {
    if (lost_.size() < max_lost_reported) lost_.push_back(range.first + index);
  }

  // An unfinished batch stays in the first slot, in case the next range continues it.
  held_.end = range.end;
  if (held_.first / batch_size != held_.end / batch_size) empty_slots();
}

void Worker::empty_slots() {
  const std::uint64_t batch_size = sums_.batch_size;
  for (std::uint32_t slot = 0; held_.size() > 0;) {
    const std::uint64_t into_batch = held_.first % batch_size;
    const std::uint64_t whole = into_batch == 0 ? held_.size() / batch_size : 0;
    const std::uint64_t count =
        whole > 0 ? whole * batch_size : std::min(held_.size(), batch_size - into_batch);
    const HistoryRange piece{held_.first, held_.first + count};
    if (whole > 0) {
      fold(slot, static_cast<std::uint32_t>(whole));
      sums_.mark_done(piece);
      slot += static_cast<std::uint32_t>(whole);
    } else {
      sums_.add_partial(piece, take(slot++));
    }
    held_.first = piece.end;
  }
}

void Worker::collect() {
  empty_slots();
  collect_moments();
}

std::unique_ptr<Worker> make_worker(const Scenario& scenario, const Outputs& outputs, Sums& sums,
                                    const RunOptions& options) {
  if (options.backend == Backend::cpu) return make_cpu_worker(scenario, outputs, sums, options);

  const GpuSurvey survey = survey_gpus();
  if (options.backend && options.backend != survey.backend) {
    throw InputError("--backend " + std::string(word_for(*options.backend)),
                     "this build lacks that back end; `mcsim devices` lists those it has");
  }
  if (survey.gpus.empty()) {
    if (options.backend) {
      throw InputError("--backend " + std::string(word_for(*options.backend)), survey.why_none);
    }
    if (options.device) throw InputError("--devices", survey.why_none);
    return make_cpu_worker(scenario, outputs, sums, options);
  }
  const int index = options.device.value_or(survey.gpus.front().index);
  const auto gpu = std::ranges::find(survey.gpus, index, &Gpu::index);
  if (gpu == survey.gpus.end()) {
    throw InputError("--devices", "there is no GPU " + std::to_string(index) +
                                      "; `mcsim devices` lists those there are");
  }
  return make_gpu_worker(scenario, outputs, sums, options, *gpu);
}

}  // namespace mcsim
