#include "app/commands/ranks.hpp"

#include <spdlog/fmt/fmt.h>

#include <fstream>
#include <thread>

#include "app/commands/input.hpp"
#include "app/signals.hpp"
#include "core/io/hdf5/output_file.hpp"
#include "core/io/input_file.hpp"
#include "core/run/ranks.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim::app {
namespace {

namespace fs = std::filesystem;

enum Field { run_index, seed, batch_size, math_mode, shard_index, text, first_checksum };

Identity identity_in(const std::vector<std::string>& run_description) {
  Identity identity{run_description[text], {}};
  for (std::size_t key = first_checksum; key < run_description.size(); key += 2) {
    identity.checksums[run_description[key]] = run_description[key + 1];
  }
  return identity;
}

/// Whether the command can differ from rank to rank in a way that changes the output.
bool may_have_own_output(const RunCommand& command, std::optional<long> rank) {
  if (command.output || command.shard) return true;
  std::error_code absent;
  const fs::path input = fs::current_path(absent).filename() / command.input.file.filename();
  return rank && input.string().find(std::to_string(*rank)) != std::string::npos;
}

/// Ranks start together, so each leaves a file beside its output for a second, and looks for those
/// of others. One that a killed rank has left is known by its age.
bool meets_other_rank(const fs::path& output) {
  using namespace std::chrono_literals;
  constexpr std::string_view ending = ".rank";
  const fs::path own = unique_sibling(output, ending);
  std::ofstream(own).close();
  std::error_code error;
  const auto arrival = fs::last_write_time(own, error);
  if (error) return false;
  const auto sees_other = [&] {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_of(output), error)) {
      if (entry.path().filename() != own.filename() &&
          is_unique_sibling(entry.path(), output, ending) &&
          entry.last_write_time(error) > arrival - 5s) {
        return true;
      }
    }
    return false;
  };
  const bool saw_earlier = sees_other();
  std::this_thread::sleep_for(1s);
  const bool has_met = saw_earlier || sees_other();
  fs::remove(own, error);
  return has_met;
}

}  // namespace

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

std::vector<std::string> describe_run(std::size_t index, const Scenario& study, MathMode math,
                                      Shard shard) {
  const Identity identity = identity_of(study);
  std::vector<std::string> run_description{
      std::to_string(index),       std::to_string(study.seed),  std::to_string(study.batch_size),
      std::string(word_for(math)), std::to_string(shard.index), identity.text};
  for (const auto& [key, checksum] : identity.checksums)
    run_description.insert(run_description.end(), {key, checksum});
  return run_description;
}

void serve(const RunCommand& command, const Cluster& cluster) {
  const auto read_study = [&](const std::vector<std::string>& run_description) {
    if (run_description[shard_index] != std::to_string(command.shard.value_or(Shard{}).index)) {
      throw InputError("--shard",
                       "the ranks of a job share one shard; start separate shards without mpirun");
    }
    const std::size_t index = std::stoull(run_description[run_index]);
    Scenario study = adopt_earlier_settings(
        command.input, index,
        std::move(read_input(command.input.file, command.input.overrides).runs.at(index).scenario),
        std::stoull(run_description[seed]), std::stoull(run_description[batch_size]),
        run_description[text]);
    if (const auto change = difference(identity_in(run_description), identity_of(study))) {
      throw InputError(command.input.file.string(),
                       "differs from what rank 0 has read: " + *change);
    }
    RunOptions options = command.options;
    options.math = run_description[math_mode] == word_for(MathMode::fast) ? MathMode::fast
                                                                          : MathMode::portable;
    return RankSetup{std::move(study), device_of_rank(options, cluster.info())};
  };
  serve_first_rank(read_study, [] { return stop_signal() != 0; });
}

}  // namespace mcsim::app
