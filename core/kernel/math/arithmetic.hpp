// The operations that `--math` chooses between. Everything else is the same in both modes.
#pragma once

#include "core/kernel/math/uniform.hpp"

namespace mcsim {

inline constexpr float float_pi = 3.14159265F, two_pi = 2 * float_pi;

/// A point on the unit circle.
template <class Real>
struct Azimuth {
  Real cosine, sine;
};

/// IEEE operations and polynomials (minimax fits), which every processor rounds alike.
struct PortableMath {
  template <class Real>
  static MCSIM_INLINE Real uniform(Word<Real> word) {
    return to_uniform<Real>(word);
  }

  template <class Real>
  static MCSIM_INLINE Real divide(Real a, Real b) {
    return a / b;
  }

  template <class Real>
  static MCSIM_INLINE Real root(Real value) {
    return sqrt(value);
  }

  /// The natural logarithm of a positive normal number, within 2 units in the last place.
  template <class Real>
  static MCSIM_INLINE Real log(Real value) {
    constexpr std::int32_t root_of_half = 0x3F3504F3;
    const Int<Real> exponent = (bits_as<Int<Real>>(value) - root_of_half) >> 23;
    const Real m = bits_as<Real>(bits_as<Int<Real>>(value) - (exponent << 23)) - 1.F;
    const Real m2 = m * m;
    // Pairs of terms, so that the chain of dependent operations is short.
    const Real high =
        fma(fma(0.087004304F, m, -0.14267486F), m2, fma(0.14914769F, m, -0.16577585F));
    const Real low = fma(fma(0.19963063F, m, -0.25001338F), m2, fma(0.3333391F, m, -0.5F));
    return fma(to_real(exponent), 0.69314718F, fma(fma(high, m2 * m2, low), m2, m));
  }

  /// The angle of `uniform` - 1/2 whole turns.
  template <class Real>
  static MCSIM_INLINE Azimuth<Real> azimuth(Real uniform) {
    const Real t = uniform - 0.5F;
    const Real t2 = t * t;
    Real half_sine = fma(fma(0.077220134F, t2, -0.5980452F), t2, 2.5500314F);
    half_sine = t * fma(fma(half_sine, t2, -5.167707F), t2, 3.1415925F);
    Real half_cosine = fma(fma(0.22008066F, t2, -1.3320938F), t2, 4.058451F);
    half_cosine = fma(fma(half_cosine, t2, -4.9347954F), t2, 1.F);
    return {fma(half_cosine, half_cosine, -(half_sine * half_sine)), 2.F * half_sine * half_cosine};
  }

  /// The angle of a signed word, where 2^32 is a whole turn.
  template <class Real>
  static MCSIM_INLINE Azimuth<Real> azimuth_of_word(Word<Real> word) {
    return azimuth(fma(to_real(bits_as<Int<Real>>(word)), 0x1p-32F, 0.5F));
  }
};

/// The cosine and sine of any number of whole turns.
template <class Math, class Real>
MCSIM_INLINE Azimuth<Real> angle_of_turns(Real turns) {
  turns += 0.5F;
  return Math::azimuth(turns - floor(turns));
}

/// exp(-depth) for a depth that is not negative, within 3e-7. It is 0 from a depth of 87 on.
template <class Real>
MCSIM_INLINE Real transmission(Real depth) {
  const Real halvings = floor(fma(min(depth, 87.F), 1.442695F, 0.5F));
  // The logarithm of 2 comes in two parts, the first of which has an exact product.
  const Real r = fma(halvings, -2.1219444e-4F, fma(halvings, 0.693359375F, -min(depth, 87.F)));
  Real series = fma(fma(fma(r, 1 / 720.F, 1 / 120.F), r, 1 / 24.F), r, 1 / 6.F);
  series = fma(fma(fma(series, r, 0.5F), r, 1.F), r, 1.F);
  return depth < 87.F ? series * bits_as<Real>((127 - to_int(halvings)) << 23) : Real{};
}

#if defined(__CUDACC__) || defined(__HIPCC__)
/// A GPU's special-function units. Their bits repeat only within one architecture.
struct FastMath {
#if defined(__CUDA_ARCH__)
  // The intrinsics add instructions for denormal numbers, which never reach these.
  static MCSIM_INLINE float divide(float a, float b) {
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(b));
    return a * b;
  }
  static MCSIM_INLINE float root(float value) {
    asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
    return value;
  }
  static MCSIM_INLINE float log(float value) {
    asm("lg2.approx.ftz.f32 %0, %0;" : "+f"(value));
    return 0.69314718F * value;
  }
#elif defined(__HIP_DEVICE_COMPILE__)
  // HIP's own __fdividef is a full IEEE division.
  static __device__ float divide(float a, float b) { return a * __builtin_amdgcn_rcpf(b); }
  static __device__ float root(float value) { return __builtin_amdgcn_sqrtf(value); }
  static __device__ float log(float value) { return __logf(value); }
#else
  // The host's pass over a kernel needs only these.
  static __device__ float divide(float a, float b);
  static __device__ float root(float value);
  static __device__ float log(float value);
#endif
  /// `to_uniform` to rounding, with one instruction less.
  template <class Real>
  static __device__ float uniform(std::uint32_t word) {
    return fma(static_cast<float>(word), rng::uniform_scale / 2, rng::uniform_offset);
  }
  static __device__ Azimuth<float> azimuth(float uniform) {
    const float angle = fma(uniform, two_pi, -float_pi);
    return {__cosf(angle), __sinf(angle)};
  }
  template <class Real>
  static __device__ Azimuth<float> azimuth_of_word(std::uint32_t word) {
    const float angle = to_real(bits_as<std::int32_t>(word)) * (two_pi * 0x1p-32F);
    return {__cosf(angle), __sinf(angle)};
  }
};
#endif

}  // namespace mcsim
