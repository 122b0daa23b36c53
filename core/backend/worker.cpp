#include "core/backend/worker.hpp"

#include <algorithm>
#include <bit>

#include "core/backend/cpu/cpu_worker.hpp"
#include "core/backend/gpu/gpu_worker.hpp"
#include "core/scenario/steering.hpp"
#include "core/setup/pages.hpp"

namespace mcsim {
namespace {

std::uint32_t bins_of_slot(const Workload& workload, std::uint64_t fixed_pages,
                           std::uint64_t free_pages) {
  const std::uint64_t bins = fixed_pages > 0
                                 ? (fixed_pages + free_pages) * PageTable::page_bins
                                 : workload.outputs.size() * workload.outputs.front().bins;
  if (fixed_pages > 0 && bins > max_bins)
    throw std::runtime_error("the Jacobians have reached too many bins; ask for fewer pairs");
  return static_cast<std::uint32_t>(bins);
}

}  // namespace

Worker::Worker(Workload& workload, std::uint64_t slot_bytes, std::uint64_t free_pages)
    : workload_(workload),
      fixed_pages_(has_sparse_tally(workload.outputs.front())
                       ? mcsim::fixed_pages(workload.outputs.front())
                       : std::vector<std::uint32_t>{}),
      cases_(static_cast<std::uint32_t>(workload.scenarios.size() / workload.sharers)),
      bins_(bins_of_slot(workload, fixed_pages_.size(), free_pages)) {
  // A steered run has small batches, and its launches must be long beside its deepest history.
  const std::uint64_t most_slots = is_steered(scenario()) ? 32'768 : 4096;
  const std::uint64_t batches =
      scenario().eigenvalue ? 1 : (scenario().histories - 1) / scenario().batch_size + 1;
  const std::uint64_t fitting = std::min(slot_bytes / sizeof(std::int64_t), max_bins) / bins_;
  slots_ = static_cast<std::uint32_t>(
      std::max<std::uint64_t>(std::min({batches, fitting, most_slots}), 1));
  if (!scenario().records) return;
  frame_ = frame_of(scenario());
  for (const Scenario& each : workload.scenarios) {
    records_per_history_ = std::max<double>(records_per_history_, most_hits_per_history(each));
  }
}

std::vector<SortedRatio> Worker::sorted_ratios() const {
  if (!is_paged()) return {};
  std::vector<SortedRatio> sorted;
  sorted.reserve(workload_.sums.ratios.size());
  for (const Ratio& ratio : workload_.sums.ratios) sorted.push_back({ratio, 0});
  std::ranges::sort(sorted, {}, [](const SortedRatio& one) { return one.ratio.first_bin; });
  for (std::uint64_t reach = 0; SortedRatio & one : sorted)
    one.reach = reach = std::max(reach, one.ratio.first_bin + one.ratio.bins);
  return sorted;
}

Launch Worker::launch_for(HistoryRange range) const {
  constexpr double most_record_bytes = 1e8;
  const double record_bytes = sizeof(Record) + 4.0 * static_cast<double>(record_width(scenario()));
  const double most =
      std::min(static_cast<double>(most_histories_),
               most_record_bytes / std::max(record_bytes * records_per_history_, 1e-3));
  const std::uint64_t batch_size = scenario().batch_size;
  const std::uint64_t into_batch = range.first % batch_size;
  const std::uint64_t fitting = std::clamp<std::uint64_t>(static_cast<std::uint64_t>(most) / cases_,
                                                          1, slots_ * batch_size - into_batch);
  const std::uint64_t count =
      cut_at_batch_end({range.first, range.first + fitting}, batch_size).size();
  return {.first_history = range.first,
          .count = static_cast<std::uint32_t>(std::min(count, range.size())),
          .into_batch = static_cast<std::uint32_t>(into_batch),
          .batch_size = static_cast<std::uint32_t>(batch_size),
          .bins = bins_,
          .cases = cases_,
          .bins_per_case = bins_ / cases_,
          .index_bits = 31 - static_cast<std::uint32_t>(std::bit_width(cases_ - 1))};
}

LaunchResult Worker::run(HistoryRange range, std::span<const FissionSite<float>> parents,
                         float last_k) {
  if (held_.end != range.first) empty_slots();
  if (held_.size() == 0) held_ = {range.first, range.first};

  const Launch launch = launch_for(range);
  std::vector<FissionSite<float>> children(scenario().eigenvalue && !workload_.bank ? launch.count
                                                                                    : 0);
  Transported transported =
      transport(launch, {parents.empty() ? nullptr : parents.data(),
                         children.empty() ? nullptr : children.data(), last_k});
  if (is_paged() && pages_used() > bins_ / PageTable::page_bins) throw OutOfPages();
  if (!children.empty()) children.resize(transported.count);
  LaunchResult launched{{range.first, range.first + transported.count},
                        {},
                        {},
                        std::move(children),
                        transported.kernel};
  std::ranges::sort(transported.lost_labels);
  for (const std::uint32_t label : transported.lost_labels) {
    launched.lost.push_back(
        {launch.case_of(label) * workload_.sharers, range.first + launch.index_of(label)});
  }
  if (scenario().records) {
    launched.records = sort_records(launch, transported);
    records_per_history_ =
        static_cast<double>(transported.hits.size() + 10) / transported.count / cases_;
  }

  // An unfinished batch stays in the first slot, in case the next range continues it. One in
  // pages does not, since the next launch may run out of them.
  held_.end = launched.range.end;
  if (is_paged() || held_.first / launch.batch_size != held_.end / launch.batch_size) empty_slots();
  return launched;
}

std::vector<RecordBlock> Worker::sort_records(const Launch& launch,
                                              const Transported& transported) const {
  std::vector<std::pair<std::array<std::uint32_t, 3>, std::size_t>> order;
  order.reserve(transported.hits.size());
  for (const Hit<float>& hit : transported.hits) {
    order.emplace_back(std::array{hit.label, hit.detector, hit.branch}, order.size());
  }
  std::ranges::sort(order);

  std::vector<RecordBlock> blocks(cases_);
  for (std::uint32_t number = 0; number < cases_; ++number) {
    blocks[number].case_number = number;
    blocks[number].range = {launch.first_history, launch.first_history + transported.count};
  }
  const std::size_t materials = scenario().materials.size(), width = record_width(scenario());
  if (cases_ == 1) {
    blocks[0].records.reserve(order.size());
    blocks[0].paths.reserve(order.size() * materials);
    blocks[0].scatterings.reserve(order.size() * (width - materials));
  }
  const auto as_floats = [](const Point& point) {
    return std::array{narrow(point[0]), narrow(point[1]), narrow(point[2])};
  };
  for (const auto& [key, entry] : order) {
    const auto& [point, direction, cosine, time, weight, label, stokes, band] =
        transported.departures[entry];
    RecordBlock& block = blocks[launch.case_of(label)];
    block.records.push_back({launch.first_history + launch.index_of(label),
                             transported.hits[entry].detector,
                             weight,
                             narrow(time + frame_.epoch),
                             as_floats(frame_.world_point(widen(point))),
                             as_floats(frame_.world_vector(widen(direction))),
                             {stokes.x, stokes.y, stokes.z},
                             band});
    const float* const paths = &transported.paths[entry * width];
    block.paths.insert(block.paths.end(), paths, paths + materials);
    block.scatterings.insert(block.scatterings.end(), paths + materials, paths + width);
  }
  return blocks;
}

void Worker::empty_slots() {
  const std::uint64_t batch_size = scenario().batch_size;
  for (std::uint32_t slot = 0; held_.size() > 0;) {
    const std::uint64_t into_batch = held_.first % batch_size;
    const std::uint64_t whole = into_batch == 0 ? held_.size() / batch_size : 0;
    const std::uint64_t count =
        whole > 0 ? whole * batch_size : std::min(held_.size(), batch_size - into_batch);
    const HistoryRange piece{held_.first, held_.first + count};
    if (whole > 0) {
      fold(slot, static_cast<std::uint32_t>(whole));
      const std::scoped_lock lock(workload_.sums_mutex);
      workload_.sums.mark_done(piece);
      slot += static_cast<std::uint32_t>(whole);
    } else {
      BinArray<std::int64_t> scores = take_bins(slot++);
      const std::scoped_lock lock(workload_.sums_mutex);
      workload_.sums.add_partial(piece, std::move(scores));
    }
    held_.first = piece.end;
  }
}

BinArray<std::int64_t> Worker::take_bins(std::uint32_t slot) {
  ZeroedArray<std::int64_t> taken = take(slot);
  if (!is_paged()) return {std::move(taken)};
  std::vector<std::uint32_t> owners = page_owners();
  const PageTable pages{nullptr, owners.data(), nullptr, 0};
  BinArray<std::int64_t> scores = workload_.sums.empty_scores();
  for (std::uint64_t place = 0; place < owners.size() * PageTable::page_bins; ++place) {
    if (taken[place] != 0) scores[pages.bin_at(place)] = taken[place];
  }
  return scores;
}

void Worker::collect() {
  empty_slots();
  collect_moments();
}

std::unique_ptr<Worker> make_worker(Workload& workload, const Device& device,
                                    std::shared_ptr<void>& kept, std::uint64_t free_pages) {
  return device.backend == Backend::cpu ? make_cpu_worker(workload, device, free_pages)
                                        : make_gpu_worker(workload, device, kept, free_pages);
}

std::unique_ptr<Worker> make_worker(Workload& workload, const Device& device) {
  std::shared_ptr<void> kept;
  return make_worker(workload, device, kept);
}

}  // namespace mcsim
