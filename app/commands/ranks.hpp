// `mcsim run` as one rank of an MPI job.
#pragma once

#include <string>
#include <vector>

#include "app/commands/commands.hpp"
#include "core/run/cluster.hpp"

namespace mcsim::app {

/// Describes run number `index` of the input for the other ranks. Each reads the input for itself,
/// and checks it against this.
std::vector<std::string> describe_run(std::size_t index, const Scenario& study, MathMode math,
                                      Shard shard);

/// Runs whatever rank 0 asks for, until it is told to end. This is all that another rank does.
void serve(const RunCommand& command, const Cluster& cluster);

}  // namespace mcsim::app
