#include "app/ranks.hpp"

#include "app/resume.hpp"
#include "app/signals.hpp"
#include "core/io/input_file.hpp"
#include "core/model/errors.hpp"
#include "core/run/ranks.hpp"

namespace mcsim::app {
namespace {

enum Field { run_index, seed, batch_size, math_mode, shard_index, text, first_checksum };

Identity identity_in(const std::vector<std::string>& briefing) {
  Identity identity{briefing[text], {}};
  for (std::size_t key = first_checksum; key < briefing.size(); key += 2) {
    identity.checksums[briefing[key]] = briefing[key + 1];
  }
  return identity;
}

}  // namespace

std::vector<std::string> briefing_for(std::size_t index, const Scenario& study, MathMode math,
                                      Shard shard) {
  const Identity identity = identity_of(study);
  std::vector<std::string> briefing{
      std::to_string(index),       std::to_string(study.seed),  std::to_string(study.batch_size),
      std::string(word_for(math)), std::to_string(shard.index), identity.text};
  for (const auto& [key, checksum] : identity.checksums)
    briefing.insert(briefing.end(), {key, checksum});
  return briefing;
}

void serve(const RunCommand& command, const Cluster& cluster) {
  const auto take_briefing = [&](const std::vector<std::string>& briefing) {
    if (briefing[shard_index] != std::to_string(command.shard.value_or(Shard{}).index)) {
      throw InputError("--shard",
                       "the ranks of a job share one shard; start separate shards without mpirun");
    }
    const std::size_t index = std::stoull(briefing[run_index]);
    Scenario study = adopt_seed_and_batch_size(
        command.input, index,
        std::move(read_input(command.input.file, command.input.overrides).runs.at(index).scenario),
        std::stoull(briefing[seed]), std::stoull(briefing[batch_size]));
    if (const auto change = difference(identity_in(briefing), identity_of(study))) {
      throw InputError(command.input.file.string(),
                       "differs from what rank 0 has read: " + *change);
    }
    RunOptions options = command.options;
    options.math =
        briefing[math_mode] == word_for(MathMode::fast) ? MathMode::fast : MathMode::portable;
    return Posting{std::move(study), device_of_rank(options, cluster.seat())};
  };
  serve_first_rank(take_briefing, [] { return stop_signal() != 0; });
}

}  // namespace mcsim::app
