// `run` runs each scenario of its input, and writes the results.
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <iostream>
#include <system_error>

#include "app/commands/commands.hpp"
#include "app/commands/output_paths.hpp"
#include "app/commands/ranks.hpp"
#include "app/commands/result_text.hpp"
#include "app/commands/tasks.hpp"
#include "app/log.hpp"
#include "app/progress.hpp"
#include "app/signals.hpp"
#include "app/text.hpp"
#include "app/warnings/announcement.hpp"
#include "app/warnings/case_warnings.hpp"
#include "app/warnings/warnings.hpp"
#include "core/io/result_store.hpp"
#include "core/results/statistics.hpp"
#include "core/run/executor.hpp"
#include "core/run/scheduler.hpp"
#include "core/setup/footprint.hpp"
#include "core/setup/job_limits.hpp"

namespace mcsim::app {
namespace {

std::string summary_text(const CaseResult& result) {
  std::vector<SummaryEntry> summary;
  summary.reserve(result.outputs.summary.size());
  for (const Output& output : result.outputs.summary)
    summary.push_back({output.name, estimate_bin(result.sums, output)});
  return format_summary(summary);
}

/// Takes the tasks of one `mcsim run` from their inputs to their reports. With MPI it lives on rank
/// 0, and otherwise `cluster` and `ranks` are null.
class Runner {
 public:
  Runner(const RunCommand& command, const Cluster* cluster, OtherRanks* ranks)
      : command_(command), cluster_(cluster), ranks_(ranks) {}

  void run_all() {
    const bool is_unjoined = cluster_ == nullptr && !command_.no_mpi && launched_tasks().count > 1;
    std::vector<Task> tasks = with_activity("reading " + command_.input.file.string(),
                                            [&] { return read_tasks(command_, is_unjoined); });
    for (Task& task : tasks) {
      if (tasks.size() > 1) std::cout << (task.index > 0 ? "\n" : "") << task.name << ":\n";
      if (command_.resume && !task.claim) open_earlier_result(command_, task);
      if (!task.claim) task.claim = std::make_shared<OutputClaim>(task.output.path());
      ResultStore store(task.study, task.output,
                        command_.options.threads > 0 ? command_.options.threads : usable_cores());
      store.protect({std::move(task.claim), fallback_folders(), log_warning});
      run_within_limits(task, store);
    }
  }

 private:
  /// The estimate of memory leaves out what threads and libraries take, so a run can pass that
  /// check and still meet the limit of its job.
  void run_within_limits(const Task& task, ResultStore& store) {
    std::string cause;
    try {
      return run(task, store);
    } catch (const std::bad_alloc&) {
      cause = "out of memory";
    } catch (const std::system_error& error) {
      if (error.code() != std::errc::resource_unavailable_try_again) throw;
      cause = "out of memory or processes for another thread";
    }
    cause +=
        fmt::format(": the run needs over {}{}{}. Raise the limit, or use fewer bins or --threads",
                    format_bytes(estimate_footprint(task.study).memory_bytes),
                    largest_tally_note(task.study), memory_limit_note());
    if (store.has_written() || task.index > 0) throw std::runtime_error(cause);
    throw InputError(command_.input.file.string(), cause);
  }

  void run(const Task& task, ResultStore& store) {
    if (task.earlier) {
      with_activity("reading " + store.path().string(), [&] { store.resume(); });
      log_note(fmt::format("resuming {}, which holds {} histories", store.path().string(),
                           format_count(task.earlier->histories)));
    }
    if (command_.resume) remove_leftovers(task.output.path());
    warn_of_setup(task.study);
    const Outcome outcome = transport(task, store);
    const bool was_finished =
        task.earlier && !task.earlier->has_parts && (task.earlier->complete || command_.shard);
    if (outcome.histories == 0 && was_finished) {
      log_note(store.path().string() + " is finished already");
    } else if (!outcome.stopped) {
      finish(task, store, outcome.effort);
    }
    report(task, store, outcome);
  }

  static void print_result(const Task& task, const ResultStore& store, const Outcome& outcome) {
    const ResultOverview overview = read_overview(store.path());
    if (overview.provenance.lost_records > 0) warn_of_flaws(store.path(), overview);
    warn_of_result(task.study, store.path());
    if (const double seconds = outcome.effort.search_seconds; seconds > 0)
      log_note(fmt::format("finding the importance took {:.2g} s", seconds));
    std::cout << format_results(overview);
    if (outcome.histories > 0)
      std::cout << format_throughput(outcome.histories, outcome.effort.transport_seconds) << '\n';
    std::cout << std::flush;
  }

  void report(const Task& task, const ResultStore& store, const Outcome& outcome) const {
    const std::string path = store.path().string();
    if (const auto moved_to = store.moved_aside())
      log_note("moved the earlier " + path + " to " + moved_to->string());
    if (!outcome.stopped) print_result(task, store, outcome);
    // A script must not go on as if the output were where it asked for it.
    if (!store.failure_note().empty()) {
      throw std::runtime_error(fmt::format("{}. The {} is saved as {}", store.failure_note(),
                                           outcome.stopped ? "checkpoint, for --resume," : "result",
                                           path));
    }
    if (!outcome.stopped) return;
    throw StoppedEarly(fmt::format(
        "stopped {} after {} histories; {} is a checkpoint, and --resume goes on from it",
        out_of_time_ ? "ahead of the time limit" : "by a signal", format_count(outcome.histories),
        path));
  }

  Plan plan(const Task& task) const {
    RunOptions options = command_.options;
    // Unless told otherwise, a run that began portable keeps its bits on a GPU.
    const bool was_portable = task.earlier && task.earlier->arithmetic == Hardware().arithmetic;
    options.math = command_.math.value_or(was_portable ? MathMode::portable : MathMode::fast);
    const Shard shard = command_.shard.value_or(Shard{});
    Plan plan = cluster_ ? plan_for({device_of_rank(options, cluster_->info())},
                                    ranks_->start_study(
                                        describe_run(task.index, task.study, options.math, shard)))
                         : plan_for(choose_devices(options));
    warn_of_devices(plan.devices);
    plan.ranks = ranks_;
    plan.shard = shard;
    plan.launch_size = options.launch_size;
    plan.checkpoint_seconds = command_.checkpoint_seconds;
    return plan;
  }

  void announce_start(const Task& task, const Hardware& hardware) const {
    announce(task.study, hardware,
             task.earlier ? task.earlier->arithmetic : std::vector<std::string>{});
    if (task.earlier && task.earlier->stream_version != stream_version)
      warn_of_mixed_streams(task.earlier->stream_version, stream_version);
    if (task.earlier || command_.force) warn_of_hard_links(task.output);
  }

  Outcome transport(const Task& task, ResultStore& store) {
    CaseWarnings warnings(task.study);
    std::optional<ProgressDisplay> display(std::in_place);
    std::optional<Activity> setting_up(std::in_place, "setting up");
    RunObserver observer;
    observer.on_start = [&](const Hardware& hardware) {
      setting_up.reset();
      announce_start(task, hardware);
    };
    if (!command_.quiet)
      observer.on_progress = [&](const Progress& progress) { display->update(progress); };
    observer.on_case = [&](const CaseResult& result) {
      warnings.look_at(result);
      if (case_count(task.study) == 1) last_summary_ = summary_text(result);
    };
    const double latest_start = latest_launch(task.study);
    observer.wants_stop = [&](const Progress& progress) {
      // However short the limit, each run gets a little further.
      out_of_time_ = since_start_.seconds() > latest_start &&
                     ((progress.done > 0 && progress.seconds > 0.1) || task.index > 0);
      return out_of_time_ || stop_signal() != 0;
    };
    Outcome outcome = run_study(task.study, plan(task), store, observer);
    display.reset();
    warnings.log(outcome.lost);
    return outcome;
  }

  /// The last second at which a launch may start. It leaves time for that launch, and to write the
  /// checkpoint even to a slow disk.
  [[nodiscard]] double latest_launch(const Scenario& study) const {
    constexpr double launch_seconds = 1.5;
    constexpr double bytes_per_second = 5e7;
    const double reserve =
        launch_seconds + estimate_footprint(study).memory_bytes / bytes_per_second;
    return std::max(command_.time_limit_seconds - reserve, command_.time_limit_seconds / 2);
  }

  void finish(const Task& task, ResultStore& store, const Effort& effort) const {
    const Activity activity("writing " + store.path().string());
    try {
      // Joining parts takes long and needs room, so what a failure there would lose is saved first.
      if ((case_count(task.study) > 1 || task.study.records) && effort.transport_seconds > 10)
        store.checkpoint({}, effort);
      store.finish(effort);
    } catch (const std::exception&) {
      std::cout << last_summary_ << std::flush;  // A full disk need not cost these numbers too.
      throw;
    }
    log_note("wrote " + store.path().string());
  }

  const RunCommand& command_;
  const Cluster* cluster_;
  OtherRanks* ranks_;
  Stopwatch since_start_;
  bool out_of_time_ = false;
  std::string last_summary_;
};

}  // namespace

void execute(const RunCommand& command) {
  catch_stop_signals();
  if (command.quiet) quieten_log();
  const std::unique_ptr<Cluster> cluster = command.no_mpi ? nullptr : Cluster::join();
  if (!cluster || cluster->info().ranks == 1) return Runner(command, nullptr, nullptr).run_all();
  if (cluster->info().rank > 0) return serve(command, *cluster);

  OtherRanks ranks(*cluster);
  try {
    Runner(command, cluster.get(), &ranks).run_all();
  } catch (const StoppedEarly&) {
    ranks.shut_down();
    throw;
  } catch (...) {
    Cluster::abort(report_exception());  // Other ranks may be in the middle of anything.
  }
  ranks.shut_down();
}

}  // namespace mcsim::app
