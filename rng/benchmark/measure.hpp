// What the benchmark measures, and how it times it.
#pragma once

#include <algorithm>
#include <chrono>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "mcsim/rng/engine.hpp"

namespace mcsim::rng::benchmark {

/// Far enough in that seeking costs what it does in the middle of a long run.
inline constexpr Position first_position{hash_seed(1), 100'000'000, 0};

struct EngineSpeed {
  std::string_view name, implementation;
  double words_per_second;
  double seconds_per_state;  ///< To start one of many neighbouring subsequences.
};

struct WrapperCost {
  std::string_view name;
  double direct_words_per_second, wrapped_words_per_second;
};

/// The shortest of several runs, which is the one least disturbed.
template <class Work>
double best_seconds(Work work) {
  double best = std::numeric_limits<double>::infinity();
  for (int run = 0; run < 5; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    best = std::min(best, taken.count());
  }
  return best;
}

/// The first GPU's name, or nothing if there is no GPU.
std::string gpu_name();
std::vector<EngineSpeed> measure_gpu();
/// Empty unless the GPU's compiler has cuRAND.
std::vector<WrapperCost> measure_curand_wrappers();

}  // namespace mcsim::rng::benchmark
