#pragma once

#include "core/kernel/math/lanes.hpp"

// Checks a contract in the lanes of `mask`, in builds without NDEBUG. It finds a programmer's
// mistakes, never a user's. The CPU runs the same source as a GPU, so only the CPU checks.
#if defined(NDEBUG) || defined(__CUDACC__) || defined(__HIPCC__)
#define MCSIM_ASSERT(mask, condition) static_cast<void>(0)
#else
#define MCSIM_ASSERT(mask, condition)                                                    \
  do {                                                                                   \
    if (::mcsim::rarely((mask) && !(condition))) {                                       \
      __builtin_printf("%s:%d: assertion failed: %s\n", __FILE__, __LINE__, #condition); \
      __builtin_abort();                                                                 \
    }                                                                                    \
  } while (false)
#endif
