// The source of the kernel that is exact for one scenario.
#pragma once

#include <optional>
#include <string>

#include "core/results/result.hpp"
#include "core/setup/views.hpp"

namespace mcsim {

struct KernelSource {
  /// A Description with every question answered, and a kernel named `transport` that runs it. It
  /// holds no length, coefficient or count of bins, so the points of a sweep share it.
  std::string text;
  int block_threads;
};

/// `features` are the problem's and those of its launches. Nothing for an engine whose state stays
/// in memory, since fetching that takes all the time on any kernel.
std::optional<KernelSource> kernel_source(const AnyProblem& problem, const TallyLists& tallies,
                                          std::uint32_t features, MathMode math);

}  // namespace mcsim
