// Says which CPU kernels this build has. Only the back end's own sources see these definitions.
#pragma once

#include "core/backend/cpu/instruction_set.hpp"

namespace mcsim {

#if defined(MCSIM_HAS_AVX512)
constexpr InstructionSet widest_built = InstructionSet::avx512;
#elif defined(__x86_64__)
constexpr InstructionSet widest_built = InstructionSet::avx2;
#else
constexpr InstructionSet widest_built = InstructionSet::portable;
#endif

/// Whether there are kernels for the narrower instruction sets too.
#ifdef MCSIM_HAS_PORTABLE
constexpr bool has_older_kernels = true;
#else
constexpr bool has_older_kernels = false;
#endif

}  // namespace mcsim
