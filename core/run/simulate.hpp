#pragma once

#include <cstdint>
#include <functional>

#include "core/backend/devices.hpp"
#include "core/model/result.hpp"

namespace mcsim {

struct Progress {
  std::uint64_t done = 0, total = 0;
  double seconds = 0;  ///< Of transport so far.
};

/// Either may be empty. Both are called on the caller's thread.
struct RunObserver {
  std::function<void(const Hardware&)> on_start;
  std::function<void(const Progress&)> on_progress;  ///< A few times a second, and at the end.
};

/// Throws InputError, before any work, if the options ask for hardware that is absent or the
/// scenario needs more memory than is free; std::runtime_error if the balance fails.
Result simulate(const Scenario& scenario, const RunOptions& options = {},
                const RunObserver& observer = {});

}  // namespace mcsim
