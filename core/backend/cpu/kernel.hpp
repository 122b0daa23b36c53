#pragma once

#include "core/backend/cpu/history_queue.hpp"
#include "core/backend/cpu/instruction_set.hpp"
#include "core/backend/cpu/lane_engines.hpp"
#include "core/backend/cpu/score_buffer.hpp"
#include "core/kernel/transport/description.hpp"

namespace mcsim {

/// One thread's share of a launch.
struct CpuLaunch {
  HistoryQueue& queue;
  ScoreBuffer& scores;
  LaneEngines& engines;
  Stacks stacks;
  /// If it has hits, the thread runs those again and takes nothing from the queue.
  Replay replay{};
  std::uint32_t hit_count = 0;
};

/// Runs histories on this thread until none is left. kernel.cpp is built once for each instruction
/// set, and defines that one's instances.
template <InstructionSet Set, class Problem>
void run_cpu_kernel(const Problem& problem, const CpuLaunch& launch);

}  // namespace mcsim
