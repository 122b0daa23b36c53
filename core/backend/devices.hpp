// What this build and this machine offer.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/result.hpp"

namespace mcsim {

/// The builds of the CPU kernel, narrowest first. All give the same bits.
enum class InstructionSet { scalar, portable, avx2, avx512 };
constexpr auto words(InstructionSet /*tag*/) {
  return std::to_array<std::string_view>({"scalar", "portable", "avx2", "avx512"});
}

/// Those that are built in and that this processor runs, narrowest first.
std::vector<InstructionSet> usable_instruction_sets();

/// The cores that this process may run on.
int usable_cores();

struct Gpu {
  int index = 0;
  std::string name;
  std::string architecture;  ///< Such as "sm_90".
  std::uint64_t memory_bytes = 0;
};

struct GpuSurvey {
  std::optional<Backend> backend;  ///< The GPU back end of this build, if it has one.
  std::vector<Gpu> gpus;
  std::string why_none;  ///< If `gpus` is empty: no back end, no driver, no card ...
};

/// Never throws for want of a driver or a card.
GpuSurvey survey_gpus();

/// How to run. Of these only `math` can change a result's bits.
struct RunOptions {
  std::optional<Backend> backend;                 ///< By default a GPU if there is one.
  MathMode math = MathMode::fast;                 ///< A CPU always uses portable arithmetic.
  int threads = 0;                                ///< By default one for each usable core.
  std::optional<InstructionSet> instruction_set;  ///< By default the widest.
  std::optional<int> device;                      ///< By default the first GPU.
  std::uint64_t launch_size = 0;  ///< Histories handed out at a time; by default set by the rate.
};

}  // namespace mcsim
