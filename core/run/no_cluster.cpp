// Stands in for MPI in a build that has none.
#include <cstdlib>

#include "core/model/errors.hpp"
#include "core/run/cluster.hpp"

namespace mcsim {

bool Cluster::is_built_in() { return false; }

std::unique_ptr<Cluster> Cluster::join() {
  if (!launched_as_rank()) return nullptr;
  throw InputError("mcsim",
                   "this build has no MPI, so every rank would run the whole job; "
                   "install libopenmpi-dev and build again, or use --shard");
}

// With no cluster to join, nothing reaches these.
Cluster::~Cluster() = default;
void Cluster::send(int /*rank*/, const std::string& /*bytes*/) { std::abort(); }
std::optional<Cluster::Message> Cluster::receive() { std::abort(); }
void Cluster::abort(int status) { std::_Exit(status); }

}  // namespace mcsim
