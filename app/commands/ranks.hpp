// `mcsim run` as one rank of an MPI job.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/commands/commands.hpp"
#include "core/run/cluster.hpp"

namespace mcsim::app {

/// Describes run number `index` of the input for the other ranks. Each reads the input for itself,
/// and checks it against this.
std::vector<std::string> describe_run(std::size_t index, const Scenario& study, MathMode math,
                                      Shard shard);

/// Throws InputError unless `output` is this process's own. It is for one of several ranks that MPI
/// has not joined, each of which would run the whole job. Finding out takes a second.
void refuse_shared_output(const RunCommand& command, const std::filesystem::path& output);

/// All that a rank other than 0 does.
void serve(const RunCommand& command, const Cluster& cluster);

}  // namespace mcsim::app
