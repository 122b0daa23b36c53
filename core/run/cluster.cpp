// The only file that calls MPI. Its errors are fatal by default, which ends the whole job.
#include "core/run/cluster.hpp"

#ifdef MCSIM_HAS_MPI
#include <mpi.h>
#endif
#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <initializer_list>
#include <vector>

namespace mcsim {
namespace {

/// The value of the first of these environment variables that is set.
std::optional<long> first_number_among(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (const char* text = std::getenv(name)) return std::strtol(text, nullptr, 10);
  }
  return std::nullopt;
}

}  // namespace

bool launched_as_rank() {
  // Open MPI's mpirun, and then MPICH's or srun with PMI-2.
  if (const auto size = first_number_among({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"})) return *size > 1;
  return std::getenv("PMIX_RANK") != nullptr &&
         first_number_among({"SLURM_STEP_NUM_TASKS"}).value_or(2) > 1;
}

LaunchedTasks launched_tasks() {
  // Slurm's come last, since an mpirun inside a job inherits them.
  const auto rank =
      first_number_among({"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "SLURM_PROCID"});
  const auto count =
      first_number_among({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"});
  return {count.value_or(first_number_among({"PMIX_RANK"}).value_or(0) + 1), rank};
}

#ifdef MCSIM_HAS_MPI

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
  RankInfo info;
  MPI_Comm_rank(MPI_COMM_WORLD, &info.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &info.ranks);

  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  int local_ranks = 0;
  MPI_Comm_rank(machine, &info.local_rank);
  MPI_Comm_size(machine, &local_ranks);
  const int core = first_allowed_core();
  std::vector<int> cores(local_ranks);
  MPI_Allgather(&core, 1, MPI_INT, cores.data(), 1, MPI_INT, machine);
  MPI_Comm_free(&machine);
  info.sharing_cores = static_cast<int>(std::ranges::count(cores, core));
  return std::unique_ptr<Cluster>(new Cluster(info));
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

#else

bool Cluster::is_built_in() { return false; }

std::unique_ptr<Cluster> Cluster::join() { return nullptr; }

// With no cluster to join, nothing reaches these.
Cluster::~Cluster() = default;
void Cluster::send(int /*rank*/, const std::string& /*bytes*/) { std::abort(); }
std::optional<Cluster::Message> Cluster::receive() { std::abort(); }
void Cluster::abort(int status) { std::_Exit(status); }

#endif

}  // namespace mcsim
