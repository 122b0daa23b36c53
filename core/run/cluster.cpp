// The only file that calls MPI. Its errors are fatal by default, which ends the whole job.
#include "core/run/cluster.hpp"

#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

namespace mcsim {
namespace {

/// MPI counts in ints. A message ends with its first shorter piece.
constexpr std::size_t piece_bytes = 1 << 30;

int first_allowed_core() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) != 0) return 0;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &allowed)) return core;
  }
#endif
  return 0;
}

}  // namespace

bool Cluster::is_built_in() { return true; }

std::unique_ptr<Cluster> Cluster::join() {
  if (!launched_as_rank()) return nullptr;
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  Seat seat;
  MPI_Comm_rank(MPI_COMM_WORLD, &seat.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &seat.ranks);

  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  int local_ranks = 0;
  MPI_Comm_rank(machine, &seat.local_rank);
  MPI_Comm_size(machine, &local_ranks);
  const int core = first_allowed_core();
  std::vector<int> cores(local_ranks);
  MPI_Allgather(&core, 1, MPI_INT, cores.data(), 1, MPI_INT, machine);
  MPI_Comm_free(&machine);
  seat.sharing_cores = static_cast<int>(std::ranges::count(cores, core));
  return std::unique_ptr<Cluster>(new Cluster(seat));
}

Cluster::~Cluster() { MPI_Finalize(); }

void Cluster::send(int rank, const std::string& bytes) {
  for (std::size_t sent = 0; sent <= bytes.size(); sent += piece_bytes) {
    const auto count = static_cast<int>(std::min(piece_bytes, bytes.size() - sent));
    MPI_Send(bytes.data() + sent, count, MPI_BYTE, rank, 0, MPI_COMM_WORLD);
  }
}

std::optional<Cluster::Message> Cluster::receive() {
  int arrived = 0;
  MPI_Status status;
  // The first probe may only draw a message in.
  for (int probe = 0; probe < 2 && arrived == 0; ++probe) {
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &arrived, &status);
  }
  if (arrived == 0) return std::nullopt;
  Message message{status.MPI_SOURCE, {}};
  for (int count = piece_bytes; count == piece_bytes;) {
    MPI_Probe(message.sender, 0, MPI_COMM_WORLD, &status);
    MPI_Get_count(&status, MPI_BYTE, &count);
    const std::size_t received = message.bytes.size();
    message.bytes.resize(received + count);
    MPI_Recv(message.bytes.data() + received, count, MPI_BYTE, message.sender, 0, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
  }
  return message;
}

void Cluster::abort(int status) {
  MPI_Abort(MPI_COMM_WORLD, status);
  std::_Exit(status);
}

}  // namespace mcsim
