#include "core/run/scheduler.hpp"

#include <algorithm>
#include <utility>

#include "core/run/backlog.hpp"
#include "core/run/checks.hpp"
#include "core/run/crew.hpp"
#include "core/run/pilot.hpp"
#include "core/run/station_state.hpp"
#include "core/run/stopwatch.hpp"
#include "core/scenario/errors.hpp"
#include "core/scenario/study.hpp"
#include "core/setup/footprint.hpp"

namespace mcsim {
namespace {

/// Threads that each have a copy of the tallies never wait for one another, and can run different
/// cases. Only large tallies are shared by a pool.
std::vector<Device> station_devices(const Scenario& study, const std::vector<Device>& devices) {
  constexpr double most_private_bins = 1 << 20;
  Device device = devices.front();
  if (device.backend != Backend::cpu || largest_load(study).bins > most_private_bins)
    return devices;
  const int threads = std::exchange(device.threads, 1);
  return std::vector<Device>(threads, device);
}

class Scheduler {
 public:
  Scheduler(const Scenario& study, const Plan& plan, Ledger& ledger, const RunObserver& observer)
      : study_(study),
        plan_(plan),
        ledger_(ledger),
        observer_(observer),
        backlog_(study, plan.shard, ledger),
        crew_(station_devices(study, plan.devices), plan.ranks),
        stations_(crew_.size()) {
    outcome_.effort.hardware = plan.hardware;
  }

  Outcome run() {
    for (;;) {
      work_until_pause();
      if (jobs_.empty() && !backlog_.has_case()) break;
      checkpoint();
      if (stopping_) break;
    }
    if (observer_.on_progress && !outcome_.stopped) observer_.on_progress(progress());
    return outcome_;
  }

 private:
  /// Returns with every station idle and all scores handed in.
  void work_until_pause() {
    const Stopwatch since_checkpoint;
    const std::uint64_t done_before = outcome_.histories;
    pausing_ = stopping_ = is_asked_to_stop();
    while (give_orders()) {
      keep_records();  // While the stations work.
      take(crew_.next_report());
      stopping_ = stopping_ || is_asked_to_stop();
      pausing_ = stopping_ || (outcome_.histories > done_before &&
                               since_checkpoint.seconds() > plan_.checkpoint_seconds);
    }
    keep_records();
  }

  [[nodiscard]] bool is_asked_to_stop() const {
    return observer_.wants_stop && observer_.wants_stop(progress());
  }

  /// Returns whether any station is busy.
  bool give_orders() {
    for (std::size_t number = 0; number < stations_.size(); ++number) {
      StationState& station = stations_[number];
      std::optional<Order> order = station.doing ? std::nullopt : next_order(station);
      if (!order) continue;
      station.doing = order->kind;
      station.ordered_end = order->range.end;
      ++busy_;
      if (order->kind != Order::Kind::open && transporting_++ == 0) transport_time_ = {};
      crew_.give(number, std::move(*order));
    }
    return busy_ > 0;
  }

  /// A station keeps to its job while that has work, then prefers a new job to helping another.
  std::optional<Order> next_order(StationState& station) {
    const bool goes_on =
        station.job && (!pausing_ || (!stopping_ && station.job->is_amid_generation()));
    if (goes_on && (station.lease.size() > 0 || claim(station, station.job))) {
      const HistoryRange range = station.next_launch(stations_.size() > 1, plan_.launch_size);
      return Order{Order::Kind::run, range, {}, {}, station.job->parents_of(range)};
    }
    if (station.holds_scores) return Order{Order::Kind::hand_in};
    if (!pausing_ && has_room_for_job() && backlog_.has_case()) open_job();
    if (pausing_) return std::nullopt;
    const std::shared_ptr<Job> job = neediest_job(station.job);
    if (!job || !claim(station, job)) return std::nullopt;
    station.job = job;
    return Order{Order::Kind::open, {}, job->cases, job->workload};
  }

  /// The newest with histories that are in no lease, or else that of the longest lease.
  [[nodiscard]] std::shared_ptr<Job> neediest_job(const std::shared_ptr<Job>& but) const {
    for (auto job = jobs_.rbegin(); job != jobs_.rend(); ++job) {
      if (*job != but && !(*job)->unclaimed.empty()) return *job;
    }
    const auto spare = [&](const StationState& other) {
      return other.job && other.job != but ? other.spare() * other.job->cases.size() : 0;
    };
    const StationState& richest = *std::ranges::max_element(stations_, {}, spare);
    return spare(richest) > 0 ? richest.job : nullptr;
  }

  /// Gives `station` a lease in the job, if one is worth having.
  bool claim(StationState& station, const std::shared_ptr<Job>& job) {
    if (!job->unclaimed.empty()) {
      station.lease = job->unclaimed.front();
      job->unclaimed.pop_front();
      return true;
    }
    const auto spare = [&](const StationState& other) {
      return other.job == job ? other.spare() : 0;
    };
    StationState& richest = *std::ranges::max_element(stations_, {}, spare);
    // With cases still to open, splitting a short one would only waste its start-up.
    const double seconds =
        station.job == job && backlog_.size() > 0 && has_room_for_job() ? 1 : 0.002;
    const double least =
        std::max(static_cast<double>(station.least_launch_size), station.rate * seconds);
    if (spare(richest) < 2 || static_cast<double>(spare(richest) * job->cases.size()) < 2 * least)
      return false;
    station.lease = richest.split_lease();
    return true;
  }

  /// Large cases are open one at a time.
  [[nodiscard]] bool has_room_for_job() const {
    constexpr std::uint64_t most_open_moments = 1 << 22;
    std::uint64_t open = 0;
    for (const auto& job : jobs_) open += job->moments;
    return open < most_open_moments && jobs_.size() < stations_.size();
  }

  void open_job() {
    constexpr std::uint64_t most_cases_in_launch = 1024;
    const std::uint64_t fair_share =
        stations_.size() == 1 ? backlog_.size() : backlog_.size() / (2 * stations_.size()) + 1;
    const std::uint64_t most = plan_.all_gpus ? std::min(fair_share, most_cases_in_launch) : 1;
    std::vector<CaseResult> cases = backlog_.take(most);
    // Cases that split never share a job.
    if (resolve_splitting(cases.front().scenario, [this] { return is_asked_to_stop(); })) {
      jobs_.push_back(std::make_shared<Job>(std::move(cases), plan_.shard));
    } else {
      backlog_.put_back(std::move(cases));
      pausing_ = stopping_ = true;
    }
  }

  void take(Report report) {
    StationState& station = stations_[report.station];
    if (report.ran_away) throw RunawayFission(place_of(station.job->cases.front()));
    const Order::Kind done = std::exchange(station.doing, std::nullopt).value();
    --busy_;
    if (done != Order::Kind::open && --transporting_ == 0)
      outcome_.effort.transport_seconds += transport_time_.seconds();
    station.least_launch_size = report.least_launch_size;
    stopping_ = stopping_ || report.was_signalled;
    switch (done) {
      case Order::Kind::open: return note_start();
      case Order::Kind::run: return take_yield(station, std::move(report.yield), report.seconds);
      case Order::Kind::hand_in: return take_scores(station);
    }
  }

  /// The start of a message about one case; empty for a plain scenario.
  [[nodiscard]] std::string place_of(std::uint64_t case_number) const {
    const std::string name = case_name(study_, case_number);
    return name.empty() ? "" : "at " + name + ": ";
  }

  void note_start() {
    if (std::exchange(started_, true)) return;
    since_start_ = {};
    if (observer_.on_start) observer_.on_start(plan_.hardware);
  }

  void take_scores(StationState& station) {
    station.holds_scores = false;
    const auto is_held = [&](const StationState& other) {
      return other.job == station.job && (other.holds_scores || other.doing);
    };
    if (station.job->left == 0 && std::ranges::none_of(stations_, is_held)) conclude(station.job);
  }

  void take_yield(StationState& station, Yield yield, double seconds) {
    Job& job = *station.job;
    station.lease.first = yield.range.end;
    station.holds_scores = true;
    station.last_launch_size = yield.range.size() * job.cases.size();
    station.rate = static_cast<double>(station.last_launch_size) / seconds;
    job.take(yield);
    outcome_.effort.hardware.kernel = outcome_.effort.hardware.kernel | yield.kernel;
    outcome_.histories += station.last_launch_size;
    for (RecordBlock& block : yield.records) {
      block.case_number = job.cases[block.case_number];
      records_.push_back(std::move(block));
    }
    for (const LostHistory& lost : yield.lost) {
      if (outcome_.lost.size() < max_lost_reported)
        outcome_.lost.push_back({job.cases[lost.case_number], lost.history});
    }
    show_progress();
  }

  /// The end is shown by `run`, and only there.
  void show_progress() {
    if (!observer_.on_progress || since_progress_.seconds() < 0.2) return;
    since_progress_ = {};
    if (const Progress now = progress(); now.done < now.total) observer_.on_progress(now);
  }

  void keep_records() {
    for (RecordBlock& block : std::exchange(records_, {})) ledger_.keep(std::move(block));
  }

  /// Only a criticality run can fail here, and it has a job to itself.
  bool advance(Job& job) const {
    try {
      return job.advance();
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(place_of(job.cases.front()) + error.what());
    }
  }

  /// The job's stage has run.
  void conclude(std::shared_ptr<Job> job) {
    if (advance(*job)) return;
    keep_records();
    std::vector<CaseResult> going_on;
    for (CaseResult& result : close(job)) {
      if (!job->has_ended(result)) {
        going_on.push_back(std::move(result));
        continue;
      }
      check_balance(result.scenario, result.outputs, result.sums);
      if (observer_.on_case) observer_.on_case(result);
      ledger_.keep(std::move(result));
    }
    backlog_.put_back(std::move(going_on));
  }

  std::vector<CaseResult> close(const std::shared_ptr<Job>& job) {
    for (StationState& station : stations_) {
      if (station.job != job) continue;
      station.job = nullptr;
      station.lease = {};
    }
    std::erase(jobs_, job);
    return job->close();
  }

  void checkpoint() {
    for (const auto& job : std::vector(jobs_)) backlog_.put_back(close(job));
    std::vector<CaseResult> open = backlog_.take_open();
    for (const CaseResult& result : open)
      check_balance(result.scenario, result.outputs, result.sums);
    ledger_.checkpoint(open, outcome_.effort);
    backlog_.put_back(std::move(open));
    outcome_.stopped = stopping_;
  }

  [[nodiscard]] Progress progress() const {
    // A study's cases may add up to more than 64 bits can count.
    double left = static_cast<double>(backlog_.size()) *
                  static_cast<double>(plan_.shard.of(study_.histories).size());
    for (const auto& job : jobs_) {
      left +=
          static_cast<double>(job->histories_to_come()) * static_cast<double>(job->cases.size());
    }
    return {outcome_.histories,
            outcome_.histories + static_cast<std::uint64_t>(std::min(left, 0x1p63)),
            since_start_.seconds()};
  }

  const Scenario& study_;
  const Plan& plan_;
  Ledger& ledger_;
  const RunObserver& observer_;
  Backlog backlog_;
  Crew crew_;
  std::vector<StationState> stations_;
  std::vector<std::shared_ptr<Job>> jobs_;
  std::vector<RecordBlock> records_;
  Outcome outcome_;
  std::size_t busy_ = 0, transporting_ = 0;  ///< Stations; opening a job is not transport.
  Stopwatch since_start_, transport_time_, since_progress_;
  bool started_ = false, pausing_ = false, stopping_ = false;
};

}  // namespace

Outcome run_study(const Scenario& study, const Plan& plan, Ledger& ledger,
                  const RunObserver& observer) {
  check_memory(study);
  return Scheduler(study, plan, ledger, observer).run();
}

Plan plan_for(std::vector<Device> devices, const std::vector<Hardware>& other_ranks) {
  std::vector<Hardware> all;
  all.reserve(devices.size() + other_ranks.size());
  for (const Device& device : devices) all.push_back(hardware_of(device));
  all.insert(all.end(), other_ranks.begin(), other_ranks.end());
  return {std::move(devices), nullptr, combined(all),
          std::ranges::count(all, Backend::cpu, &Hardware::backend) == 0};
}

}  // namespace mcsim
