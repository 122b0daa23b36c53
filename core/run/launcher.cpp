#include <cstdlib>
#include <initializer_list>

#include "core/run/cluster.hpp"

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

}  // namespace mcsim
