// `mcsim run` as one rank of an MPI job.
#pragma once

#include <string>
#include <vector>

#include "app/commands.hpp"
#include "core/run/cluster.hpp"

namespace mcsim::app {

/// What rank 0 tells the others of run number `index` of the input, which each reads for itself.
std::vector<std::string> briefing_for(std::size_t index, const Scenario& study, MathMode math,
                                      Shard shard);

/// All that a rank other than 0 does.
void serve(const RunCommand& command, const Cluster& cluster);

}  // namespace mcsim::app
