#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/outputs.hpp"
#include "core/model/scenario.hpp"
#include "core/model/sums.hpp"

namespace mcsim {

/// Rises whenever the bits that a seed gives change.
inline constexpr int stream_version = 1;

enum class MathMode { fast, portable };
constexpr auto words(MathMode /*tag*/) {
  return std::to_array<std::string_view>({"fast", "portable"});
}

enum class Backend { cpu, cuda, hip };
constexpr auto words(Backend /*tag*/) {
  return std::to_array<std::string_view>({"cpu", "cuda", "hip"});
}

/// What ran the histories.
struct Hardware {
  Backend backend = Backend::cpu;
  MathMode math = MathMode::portable;
  std::string device;  ///< Such as "NVIDIA H100 80GB HBM3" or "16 threads, avx512".
};

struct Result {
  Scenario scenario;
  Outputs outputs;
  Sums sums;
  Hardware hardware;
  double transport_seconds = 0;
  std::vector<std::uint64_t> lost_histories;  ///< The numbers of a few of them.

  [[nodiscard]] bool complete() const { return sums.histories() == scenario.histories; }
};

}  // namespace mcsim
