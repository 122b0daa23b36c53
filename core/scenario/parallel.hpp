// A loop whose turns run on several threads.
#pragma once

#include <cstdint>
#include <functional>

namespace mcsim {

/// Calls `job` with each number below `count`, on up to `threads` threads with the caller's among
/// them. An exception ends the others' work early, and is passed on.
void parallel_for(std::uint64_t count, int threads, const std::function<void(std::uint64_t)>& job);

}  // namespace mcsim
