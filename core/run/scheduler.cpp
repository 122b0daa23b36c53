#include "core/run/scheduler.hpp"

#include <algorithm>
#include <utility>

#include "core/run/case_queue.hpp"
#include "core/run/checks.hpp"
#include "core/run/executor.hpp"
#include "core/run/executor_pool.hpp"
#include "core/run/job.hpp"
#include "core/run/searches.hpp"
#include "core/scenario/errors.hpp"
#include "core/scenario/steering.hpp"
#include "core/scenario/study.hpp"
#include "core/setup/footprint.hpp"

namespace mcsim {
namespace {

/// Makes each CPU thread an executor with its own copy of the tallies, unless they are large. Such
/// threads never wait for one another, and can run different cases.
std::vector<Device> executor_devices(const Scenario& study, const std::vector<Device>& devices) {
  constexpr double most_private_bins = 1 << 20;
  Device device = devices.front();
  if (device.backend != Backend::cpu || largest_load(study).bins > most_private_bins)
    return devices;
  const int threads = std::exchange(device.threads, 1);
  return std::vector<Device>(threads, device);
}

/// The event loop of a run. It gives each idle executor a request, waits for a reply, and repeats.
///
/// It takes cases from the queue and opens them as jobs, leases their histories to executors, and
/// hands finished cases to the store. For a checkpoint or a stop it starts no more launches, has
/// every executor flush, and returns the open cases to the queue.
class Scheduler {
 public:
  Scheduler(const Scenario& study, const Plan& plan, CaseStore& store, const RunObserver& observer)
      : study_(study),
        plan_(plan),
        store_(store),
        observer_(observer),
        queue_(study, plan.shard, store, plan.devices.front().threads),
        searches_(study, plan.all_gpus ? std::min(plan.devices.front().threads / 2, 8) : 0,
                  [&store](std::uint64_t number) { return !store.progress(number).converged; }),
        pool_(executor_devices(study, plan.devices), plan.ranks),
        executors_(pool_.size()) {
    outcome_.effort.hardware = plan.hardware;
  }

  Outcome run() {
    for (;;) {
      work_until_pause();
      if (jobs_.empty() && !queue_.has_case()) break;
      checkpoint();
      if (stopping_) break;
    }
    if (observer_.on_progress && !outcome_.stopped) observer_.on_progress(progress());
    return outcome_;
  }

 private:
  /// Returns with every executor idle and all scores flushed.
  void work_until_pause() {
    const Stopwatch since_checkpoint;
    const std::uint64_t done_before = outcome_.histories;
    pausing_ = stopping_ = is_asked_to_stop();
    while (submit_requests()) {
      keep_records();  // The store writes them while the executors work.
      handle_reply(pool_.next_reply());
      stopping_ = stopping_ || is_asked_to_stop();
      pausing_ = stopping_ || (outcome_.histories > done_before &&
                               since_checkpoint.seconds() > plan_.checkpoint_seconds);
    }
    keep_records();
  }

  [[nodiscard]] bool is_asked_to_stop() const {
    return observer_.wants_stop && observer_.wants_stop(progress());
  }

  /// Returns whether any executor is busy.
  bool submit_requests() {
    for (std::size_t number = 0; number < executors_.size(); ++number) {
      ExecutorState& executor = executors_[number];
      std::optional<WorkRequest> request = executor.doing ? std::nullopt : next_request(executor);
      if (!request) continue;
      executor.doing = request->kind;
      executor.requested_end = request->range.end;
      ++busy_;
      if (request->kind != WorkRequest::Kind::open && transporting_++ == 0) transport_time_ = {};
      pool_.submit(number, std::move(*request));
    }
    return busy_ > 0;
  }

  /// An executor keeps to its job while that has work, then prefers a new job to helping another.
  std::optional<WorkRequest> next_request(ExecutorState& executor) {
    const bool goes_on =
        executor.job && (!pausing_ || (!stopping_ && executor.job->is_amid_generation()));
    if (goes_on && (executor.lease.size() > 0 || claim(executor, executor.job))) {
      const HistoryRange range = executor.next_launch(executors_.size() > 1, plan_.launch_size);
      return WorkRequest{WorkRequest::Kind::run, range, {}, {}, executor.job->parents_of(range),
                         executor.job->last_k()};
    }
    if (executor.holds_scores) return WorkRequest{WorkRequest::Kind::flush};
    if (!pausing_ && has_room_for_job() && queue_.has_case()) open_job();
    if (pausing_) return std::nullopt;
    const std::shared_ptr<Job> job = job_to_help(executor.job);
    if (!job || !claim(executor, job)) return std::nullopt;
    executor.job = job;
    return WorkRequest{WorkRequest::Kind::open, {}, job->cases, job->workload};
  }

  /// Returns the newest job that has histories in no lease, or else that of the longest lease. It
  /// never returns `but`.
  [[nodiscard]] std::shared_ptr<Job> job_to_help(const std::shared_ptr<Job>& but) const {
    for (auto job = jobs_.rbegin(); job != jobs_.rend(); ++job) {
      if (*job != but && !(*job)->unclaimed.empty()) return *job;
    }
    const auto spare = [&](const ExecutorState& other) {
      return other.job && other.job != but ? other.spare() * other.job->cases.size() : 0;
    };
    const ExecutorState& donor = *std::ranges::max_element(executors_, {}, spare);
    return spare(donor) > 0 ? donor.job : nullptr;
  }

  /// Gives `executor` a lease in the job, if one is worth having.
  bool claim(ExecutorState& executor, const std::shared_ptr<Job>& job) {
    if (!job->unclaimed.empty()) {
      executor.lease = job->unclaimed.front();
      job->unclaimed.pop_front();
      return true;
    }
    const auto spare = [&](const ExecutorState& other) {
      return other.job == job ? other.spare() : 0;
    };
    ExecutorState& donor = *std::ranges::max_element(executors_, {}, spare);
    // With cases still to open, splitting a short one would only waste its start-up.
    const double seconds =
        executor.job == job && queue_.size() > 0 && has_room_for_job() ? 1 : 0.002;
    const double least =
        std::max(static_cast<double>(executor.least_launch_size), executor.rate * seconds);
    if (spare(donor) < 2 || static_cast<double>(spare(donor) * job->cases.size()) < 2 * least)
      return false;
    executor.lease = donor.split_lease();
    return true;
  }

  /// Large cases are open one at a time.
  [[nodiscard]] bool has_room_for_job() const {
    constexpr std::uint64_t most_open_moments = 1 << 22;
    std::uint64_t open = 0;
    for (const auto& job : jobs_) open += job->moments;
    return open < most_open_moments && jobs_.size() < executors_.size();
  }

  void open_job() {
    constexpr std::uint64_t most_cases_in_launch = 1024;
    const std::uint64_t fair_share =
        executors_.size() == 1 ? queue_.size() : queue_.size() / (2 * executors_.size()) + 1;
    const std::uint64_t most = plan_.all_gpus ? std::min(fair_share, most_cases_in_launch) : 1;
    std::vector<CaseResult> cases = queue_.take(most);
    if (find_importance(cases.front())) {  // Steered cases never share a job.
      jobs_.push_back(std::make_shared<Job>(std::move(cases), plan_.shard));
      jobs_.back()->workload->has_one_worker = executors_.size() == 1;
    } else {
      queue_.put_back(std::move(cases));
      pausing_ = stopping_ = true;
    }
  }

  /// Returns false if the run was stopped during the search.
  bool find_importance(CaseResult& next) {
    Scenario& scenario = next.scenario;
    if (!is_steered(scenario)) return true;
    prepare_geometry(scenario);  // Any run needs that, so it is no part of the search.
    const Stopwatch search_time;
    const bool is_found = searches_.resolve(
        next.number, scenario, [this] { return is_asked_to_stop(); },
        plan_.devices.front().threads);
    outcome_.effort.search_seconds += search_time.seconds();
    return is_found;
  }

  void handle_reply(WorkReply reply) {
    ExecutorState& executor = executors_[reply.station];
    if (reply.ran_away) throw RunawayFission(place_of(executor.job->cases.front()));
    const WorkRequest::Kind done = std::exchange(executor.doing, std::nullopt).value();
    --busy_;
    if (done != WorkRequest::Kind::open && --transporting_ == 0)
      outcome_.effort.transport_seconds += transport_time_.seconds();
    executor.least_launch_size = reply.least_launch_size;
    stopping_ = stopping_ || reply.was_signalled;
    switch (done) {
      case WorkRequest::Kind::open: return note_start();
      case WorkRequest::Kind::run:
        return handle_launch(executor, std::move(reply.yield), reply.seconds);
      case WorkRequest::Kind::flush: return handle_flush(executor);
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

  void handle_flush(ExecutorState& executor) {
    executor.holds_scores = false;
    const auto is_held = [&](const ExecutorState& other) {
      return other.job == executor.job && (other.holds_scores || other.doing);
    };
    if (executor.job->left == 0 && std::ranges::none_of(executors_, is_held))
      end_stage(executor.job);
  }

  void handle_launch(ExecutorState& executor, LaunchResult launched, double seconds) {
    Job& job = *executor.job;
    executor.lease.first = launched.range.end;
    executor.holds_scores = true;
    executor.last_launch_size = launched.range.size() * job.cases.size();
    executor.rate = static_cast<double>(executor.last_launch_size) / seconds;
    job.note_launch(launched);
    outcome_.effort.hardware.kernel = outcome_.effort.hardware.kernel | launched.kernel;
    outcome_.histories += executor.last_launch_size;
    for (RecordBlock& block : launched.records) {
      block.case_number = job.cases[block.case_number];
      records_.push_back(std::move(block));
    }
    for (const LostHistory& lost : launched.lost) {
      if (outcome_.lost.size() < max_lost_reported)
        outcome_.lost.push_back({job.cases[lost.case_number], lost.history});
    }
    show_progress();
  }

  /// This never shows the end, since `run` does that once.
  void show_progress() {
    if (!observer_.on_progress || since_progress_.seconds() < 0.2) return;
    since_progress_ = {};
    if (const Progress now = progress(); now.done < now.total) observer_.on_progress(now);
  }

  void keep_records() {
    for (RecordBlock& block : std::exchange(records_, {})) store_.keep(std::move(block));
  }

  /// Only a criticality run can fail here, and it has a job to itself.
  bool advance(Job& job) const {
    try {
      return job.advance();
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(place_of(job.cases.front()) + error.what());
    }
  }

  /// Starts the job's next stage, or closes the job and hands on its cases.
  void end_stage(std::shared_ptr<Job> job) {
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
      store_.keep(std::move(result));
    }
    queue_.put_back(std::move(going_on));
  }

  std::vector<CaseResult> close(const std::shared_ptr<Job>& job) {
    for (ExecutorState& executor : executors_) {
      if (executor.job != job) continue;
      executor.job = nullptr;
      executor.lease = {};
    }
    std::erase(jobs_, job);
    return job->close();
  }

  void checkpoint() {
    for (const auto& job : std::vector(jobs_)) queue_.put_back(close(job));
    std::vector<CaseResult> open = queue_.take_open();
    for (const CaseResult& result : open)
      check_balance(result.scenario, result.outputs, result.sums);
    store_.checkpoint(open, outcome_.effort);
    queue_.put_back(std::move(open));
    outcome_.stopped = stopping_;
  }

  [[nodiscard]] Progress progress() const {
    // A study's cases may add up to more than 64 bits can count.
    double left = static_cast<double>(queue_.size()) *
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
  CaseStore& store_;
  const RunObserver& observer_;
  CaseQueue queue_;
  Searches searches_;
  ExecutorPool pool_;
  std::vector<ExecutorState> executors_;
  std::vector<std::shared_ptr<Job>> jobs_;
  std::vector<RecordBlock> records_;
  Outcome outcome_;
  /// These count executors. One that opens a job is busy, but is not transporting.
  std::size_t busy_ = 0, transporting_ = 0;
  Stopwatch since_start_, transport_time_, since_progress_;
  bool started_ = false, pausing_ = false, stopping_ = false;
};

}  // namespace

Outcome run_study(const Scenario& study, const Plan& plan, CaseStore& store,
                  const RunObserver& observer) {
  check_memory(study);
  return Scheduler(study, plan, store, observer).run();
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
