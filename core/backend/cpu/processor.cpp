// What the processor offers.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <thread>
#ifdef __linux__
#include <sched.h>
#endif

#include "core/backend/cpu/built_kernels.hpp"
#include "core/backend/devices.hpp"
#include "core/setup/job_limits.hpp"

namespace mcsim {

std::vector<InstructionSet> usable_instruction_sets() {
  using enum InstructionSet;
  std::vector sets{scalar, portable};
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    sets.push_back(avx2);
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq"))
      sets.push_back(avx512);
  }
#endif
  std::erase_if(sets, [](InstructionSet set) {
    return has_older_kernels ? set > widest_built : set != widest_built;
  });
  return sets;
}

int usable_cores(int sharers) {
  int cores = std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0) cores = CPU_COUNT(&allowed);
#endif
  if (const double quota = cpu_quota(); quota < cores) cores = static_cast<int>(std::ceil(quota));
  cores = std::max(cores / sharers, 1);
  // Not every cluster binds a job to its cores.
  for (const char* name : {"SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"}) {
    const char* const text = std::getenv(name);
    const long allotted = text != nullptr ? std::strtol(text, nullptr, 10) : 0;
    if (allotted > 0 && allotted < cores) cores = static_cast<int>(allotted);
  }
  return cores;
}

}  // namespace mcsim
