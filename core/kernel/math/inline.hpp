#pragma once

// Marks code that kernels share with the host. It is always inlined: an out-of-line copy built
// for AVX-512 could otherwise be the one that the linker gives to a processor without it.
//
// Code for the oldest processors has no such danger. Where its speed matters little, it defines
// MCSIM_MAY_CALL, which builds much sooner.
#ifdef MCSIM_MAY_CALL
#define MCSIM_LAMBDA
#else
#define MCSIM_LAMBDA __attribute__((always_inline))
#endif
#if defined(__CUDACC__) || defined(__HIPCC__)
#define MCSIM_INLINE __host__ __device__ inline MCSIM_LAMBDA
#else
#define MCSIM_INLINE inline MCSIM_LAMBDA
#endif

// Marks long code that is seldom hot and has many callers: on a CPU it is called, which halves the
// time to build. Its signature must hold lanes, so that each instruction set has its own copy.
#if defined(__CUDACC__) || defined(__HIPCC__)
#define MCSIM_APART MCSIM_INLINE
#else
#define MCSIM_APART inline __attribute__((noinline))
#endif

// The same for code that a GPU's general kernels call too, or they would take minutes to compile.
#if defined(__CUDACC_RTC__) || !(defined(__CUDACC__) || defined(__HIPCC__))
#define MCSIM_RARE MCSIM_APART
#else
#define MCSIM_RARE __host__ __device__ inline __attribute__((noinline))
#endif

// These mark long functions of one lane, which cannot be members. Each source file gets a copy of
// its own, for its own instruction set. The second is for searches that are worth inlining, but
// only into a kernel for one scenario, since a general one would take minutes to compile.
#if defined(__CUDACC__) || defined(__HIPCC__)
#define MCSIM_CALLED static __host__ __device__ __attribute__((noinline))
#else
#define MCSIM_CALLED static __attribute__((noinline))
#endif
#ifdef __CUDACC_RTC__
#define MCSIM_SEARCH MCSIM_INLINE
#else
#define MCSIM_SEARCH MCSIM_CALLED
#endif

// Marks code for GPU kernels alone. Left to itself, clang calls it, and must then copy the kernel's
// arguments and the track into slow memory, so that they have addresses.
#define MCSIM_DEVICE __device__ inline __attribute__((always_inline))

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define MCSIM_ON_GPU
#endif

// Branches that nest very deeply run out of an NVIDIA warp's barriers, and its lanes may then fail
// to rejoin. The assembler of CUDA 13.0 still takes them to be together, unless a lane might sleep.
// So this makes it check before each vote. `never` must be false, but not known to be.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
#define MCSIM_LANES_MAY_PART(never) \
  if (never) asm volatile("nanosleep.u32 0;")
#else
#define MCSIM_LANES_MAY_PART(never) static_cast<void>(0)
#endif
