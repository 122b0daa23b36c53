#include "app/commands/ranks.hpp"

#include "app/signals.hpp"
#include "core/run/ranks.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim::app {
namespace {

/// The places in the list that `describe_run` makes. Each checksum comes after its key.
struct Slot {
  enum { run, seed, batch_size, math, shard, scenario_text, first_checksum };
};

Identity identity_in(const std::vector<std::string>& description) {
  Identity identity{description[Slot::scenario_text], {}};
  for (std::size_t key = Slot::first_checksum; key < description.size(); key += 2)
    identity.checksums[description[key]] = description[key + 1];
  return identity;
}

/// Reads this rank's own copy of the described run, and checks that it is the same.
Scenario read_described_study(const ScenarioInput& input,
                              const std::vector<std::string>& description) {
  const std::size_t index = std::stoull(description[Slot::run]);
  Scenario study = adopt_earlier_settings(
      input, index, std::move(read_input(input.file, input.overrides).runs.at(index).scenario),
      {std::stoull(description[Slot::seed]), std::stoull(description[Slot::batch_size]),
       description[Slot::scenario_text]});
  if (const auto change = difference(identity_in(description), identity_of(study)))
    throw InputError(input.file.string(), "differs from what rank 0 has read: " + *change);
  return study;
}

}  // namespace

std::vector<std::string> describe_run(std::size_t index, const Scenario& study, MathMode math,
                                      Shard shard) {
  const Identity identity = identity_of(study);
  std::vector<std::string> description{
      std::to_string(index),       std::to_string(study.seed),  std::to_string(study.batch_size),
      std::string(word_for(math)), std::to_string(shard.index), identity.text};
  for (const auto& [key, checksum] : identity.checksums)
    description.insert(description.end(), {key, checksum});
  return description;
}

void serve(const RunCommand& command, const Cluster& cluster) {
  const auto set_up = [&](const std::vector<std::string>& description) {
    if (description[Slot::shard] != std::to_string(command.shard.value_or(Shard{}).index)) {
      throw InputError("--shard",
                       "the ranks of a job share one shard; start separate shards without mpirun");
    }
    RunOptions options = command.options;
    options.math =
        description[Slot::math] == word_for(MathMode::fast) ? MathMode::fast : MathMode::portable;
    return RankSetup{read_described_study(command.input, description),
                     device_of_rank(options, cluster.info())};
  };
  serve_first_rank(set_up, [] { return stop_signal() != 0; });
}

}  // namespace mcsim::app
