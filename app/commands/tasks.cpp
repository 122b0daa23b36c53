#include "app/commands/tasks.hpp"

#include <spdlog/fmt/fmt.h>

#include "app/commands/input.hpp"
#include "app/commands/output_paths.hpp"
#include "app/commands/ranks.hpp"
#include "app/log.hpp"
#include "core/io/input_file.hpp"
#include "core/run/checks.hpp"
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

}  // namespace

std::vector<Task> read_tasks(const RunCommand& command, bool is_unjoined) {
  auto [runs, warnings] = read_input(command.input.file, command.input.overrides);
  for (const std::string& warning : warnings) log_warning(warning);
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
  task.study = adopt_earlier_settings(command.input, task.index, std::move(task.study), point.seed,
                                      point.batch_size, point.identity.text);
  check_resumable(path, point, task.study);
}

}  // namespace mcsim::app
