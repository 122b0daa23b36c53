// Lets a current clang read Debian's HIP 5.2 headers. They need a macro that ROCm 7 has dropped, so
// it is defined for them alone, and mcsim's own source is compiled without it.
#pragma once

#undef __AMDGCN_WAVEFRONT_SIZE
#ifdef __GFX9__
#define __AMDGCN_WAVEFRONT_SIZE 64
#else
#define __AMDGCN_WAVEFRONT_SIZE 32
#endif
#include <hip/hip_runtime.h>
#undef __AMDGCN_WAVEFRONT_SIZE
