// What the processor offers.
#include <algorithm>
#include <thread>
#ifdef __linux__
#include <sched.h>
#endif

#include "core/backend/devices.hpp"

namespace mcsim {

std::vector<InstructionSet> usable_instruction_sets() {
  std::vector sets{InstructionSet::scalar, InstructionSet::portable};
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return sets;
  sets.push_back(InstructionSet::avx2);
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq")) {
    sets.push_back(InstructionSet::avx512);
  }
#endif
  return sets;
}

int usable_cores() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

}  // namespace mcsim
