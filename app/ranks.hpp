// `mcsim run` as one rank of an MPI job.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/commands.hpp"
#include "core/run/cluster.hpp"

namespace mcsim::app {

/// What rank 0 tells the others of run number `index` of the input, which each reads for itself.
std::vector<std::string> briefing_for(std::size_t index, const Scenario& study, MathMode math,
                                      Shard shard);

/// For one of several ranks that MPI has not joined, each of which would run the whole job. Throws
/// InputError unless `output` is its own. Finding that out takes a second.
void refuse_shared_output(const RunCommand& command, const std::filesystem::path& output);

/// All that a rank other than 0 does.
void serve(const RunCommand& command, const Cluster& cluster);

}  // namespace mcsim::app
