#pragma once

#include <array>
#include <string_view>
#include <vector>

namespace mcsim {

/// The builds of the CPU kernel, narrowest first. All give the same bits.
enum class InstructionSet { scalar, portable, avx2, avx512 };
constexpr auto words(InstructionSet /*tag*/) {
  return std::to_array<std::string_view>({"scalar", "portable", "avx2", "avx512"});
}

/// Those that are built in and that this processor runs, narrowest first.
std::vector<InstructionSet> usable_instruction_sets();

}  // namespace mcsim
