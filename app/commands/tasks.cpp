#include "app/commands/tasks.hpp"

#include <spdlog/fmt/fmt.h>

#include <fstream>
#include <thread>

#include "app/commands/output_paths.hpp"
#include "core/run/checks.hpp"
#include "core/run/cluster.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim::app {
namespace {

namespace fs = std::filesystem;

void check_shardable(const Scenario& study, Shard shard) {
  if (study.eigenvalue)
    throw InputError(
        "--shard",
        "cannot be used with 'eigenvalue', since each generation needs all of the last; use MPI");
  if (study.until)
    throw InputError("--shard", "cannot be used with 'until', since no shard sees the whole error");
  if (study.seed_was_drawn)
    throw InputError("--shard",
                     "cannot be used with 'seed: random', since each shard would draw its own");
  if (shard.count > study.histories)
    throw InputError("--shard", "there are more shards than histories");
}

void check_fits(const RunCommand& command, const Scenario& study) {
  try {
    check_memory(study);
  } catch (const InputError& error) {
    throw InputError(command.input.file.string(), error.what());
  }
}

/// Whether the command can differ from rank to rank in a way that changes the output.
bool may_have_own_output(const RunCommand& command, std::optional<long> rank) {
  if (command.output || command.shard) return true;
  std::error_code absent;
  const fs::path input = fs::current_path(absent).filename() / command.input.file.filename();
  return rank && input.string().find(std::to_string(*rank)) != std::string::npos;
}

/// Ranks start together, so each leaves a file beside its output for a second, and looks for those
/// of others. One that a killed rank has left is known by its age. A rank marks the files that it
/// finds, since it may be gone before their owners look again.
bool meets_other_rank(const fs::path& output) {
  using namespace std::chrono_literals;
  constexpr std::string_view ending = ".rank";
  const fs::path own = unique_sibling(output, ending);
  std::ofstream(own).close();
  std::error_code error;
  const auto arrival = fs::last_write_time(own, error);
  if (error) return false;
  const auto marks_others = [&] {
    bool has_found = false;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_of(output), error)) {
      if (entry.path().filename() != own.filename() &&
          is_unique_sibling(entry.path(), output, ending) &&
          entry.last_write_time(error) > arrival - 5s) {
        fs::resize_file(entry.path(), 1, error);
        has_found = true;
      }
    }
    return has_found;
  };
  const bool saw_earlier = marks_others();
  std::this_thread::sleep_for(1s);
  const bool has_met = saw_earlier || marks_others() || fs::file_size(own, error) == 1;
  fs::remove(own, error);
  return has_met;
}

/// Ranks that MPI has not joined would each run the whole job. This throws InputError unless
/// `output` is this rank's own. Finding that out takes a second.
void refuse_shared_output(const RunCommand& command, const fs::path& output) {
  const LaunchedTasks tasks = launched_tasks();
  if (may_have_own_output(command, tasks.rank) && !meets_other_rank(output)) return;
  throw InputError(
      output.string(),
      fmt::format("{} ranks were started, but {}, so each would run the whole job into this file. "
                  "{}; or give each rank its own --shard or -o; or, if the runs are independent, "
                  "give --no-mpi",
                  tasks.count,
                  Cluster::is_built_in() ? "MPI did not join them" : "this build has no MPI",
                  Cluster::is_built_in()
                      ? "Use the mpirun of the MPI that mcsim was built with, or srun --mpi=pmix"
                      : "Build mcsim from source with your MPI, such as libopenmpi-dev"));
}

/// Throws InputError, naming the difference or the correction, unless `scenario` continues the
/// result in `file`.
void check_resumable(const fs::path& file, const ResumePoint& point, const Scenario& scenario) {
  const auto change = difference(point.identity, identity_of(scenario));
  // A correction may also have changed how the scenario is written, and is then the true cause.
  check_physics(file, change ? nullptr : &scenario);
  if (!change) return;
  throw InputError(file.string(), "cannot resume, because the scenario has changed: " + *change +
                                      ". Undo that, or leave out --resume to start afresh");
}

}  // namespace

std::vector<Task> read_tasks(const RunCommand& command, bool is_unjoined) {
  std::vector<NamedScenario> runs = read_runs(command.input);
  const std::string extension =
      command.shard ? fmt::format(".shard-{}-of-{}.h5", command.shard->index, command.shard->count)
                    : ".h5";
  const std::vector<fs::path> paths = output_paths(names_of(runs), extension, command.output);

  std::vector<Task> tasks;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    if (command.shard) check_shardable(runs[index].scenario, *command.shard);
    refuse_input_as_output(command.input.file, paths[index]);
    check_fits(command, runs[index].scenario);
    const IfExists if_exists = command.force ? IfExists::replace_unchanged : IfExists::move_aside;
    Task& task = tasks.emplace_back(Task{index, runs[index].name, std::move(runs[index].scenario),
                                         OutputFile(paths[index], if_exists), std::nullopt});
    task.output.check_writable();
    if (index == 0 && is_unjoined) refuse_shared_output(command, task.output.path());
    if (command.resume) open_earlier_result(command, task);
    // A claim costs a thread, so later runs take theirs again when their turn comes.
    if (index > 0) task.claim.reset();
  }
  return tasks;
}

void open_earlier_result(const RunCommand& command, Task& task) {
  const fs::path& path = task.output.path();
  task.claim = claim_or_refuse(task.output);
  task.earlier.reset();
  if (!fs::exists(path)) return;
  const ResumePoint& point = task.earlier.emplace(read_resume_point(path));
  task.study = adopt_earlier_settings(command.input, task.index, std::move(task.study),
                                      {point.seed, point.batch_size, point.identity.text});
  check_resumable(path, point, task.study);
}

}  // namespace mcsim::app
