#include <cstdlib>

#include "core/run/cluster.hpp"

namespace mcsim {

bool launched_as_rank() {
  // Open MPI's mpirun, and then MPICH's or srun with PMI-2.
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (const char* size = std::getenv(name)) return std::strtol(size, nullptr, 10) > 1;
  }
  const char* const tasks = std::getenv("SLURM_STEP_NUM_TASKS");
  return std::getenv("PMIX_RANK") != nullptr &&
         (tasks == nullptr || std::strtol(tasks, nullptr, 10) > 1);
}

}  // namespace mcsim
