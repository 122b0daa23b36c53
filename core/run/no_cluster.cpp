// Stands in for MPI in a build that has none.
#include <cstdlib>

#include "core/run/cluster.hpp"

namespace mcsim {

bool Cluster::is_built_in() { return false; }

std::unique_ptr<Cluster> Cluster::join() { return nullptr; }

// With no cluster to join, nothing reaches these.
Cluster::~Cluster() = default;
void Cluster::send(int /*rank*/, const std::string& /*bytes*/) { std::abort(); }
std::optional<Cluster::Message> Cluster::receive() { std::abort(); }
void Cluster::abort(int status) { std::_Exit(status); }

}  // namespace mcsim
