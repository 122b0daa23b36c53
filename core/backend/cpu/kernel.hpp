#pragma once

#include "core/backend/cpu/history_queue.hpp"
#include "core/backend/cpu/instruction_set.hpp"
#include "core/backend/cpu/lane_engines.hpp"
#include "core/backend/cpu/score_buffer.hpp"
#include "core/kernel/transport/problem.hpp"

namespace mcsim {

/// Runs histories on this thread until the queue is empty. kernel.cpp is built once for each
/// instruction set, and defines that one's instances.
template <InstructionSet Set, class Problem>
void run_cpu_kernel(const Problem& problem, HistoryQueue& queue, ScoreBuffer& scores,
                    LaneEngines& engines);

/// Runs the first `count` hits of `replay` again. Few histories need that, so only `portable` and
/// `avx2` are built for it.
template <InstructionSet Set, class Problem>
void replay_on_cpu(const Problem& problem, const Launch& launch, const Replay& replay,
                   std::uint32_t count, ScoreBuffer& scores, LaneEngines& engines);

}  // namespace mcsim
