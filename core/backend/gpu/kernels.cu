// The general kernels of one MCSIM_PROBLEM. There are three, whatever features exist. Light has one
// more for steering, one for its LightState, and another in layers. Continuous neutrons have two.
#include "core/backend/gpu/any_stream.hpp"
#include "core/backend/gpu/kernel.hpp"
#include "core/backend/gpu/kernels.hpp"

namespace mcsim::gpu {
namespace {

/// The features of most runs, which take few registers. A new feature is not among them unless it
/// is put here, and so slows no other run.
constexpr std::uint32_t common_features =
    feature::source_mix | feature::phase_tables | feature::woodcock | feature::fission |
    feature::detectors | feature::several_cases | feature::step_tallies;

template <class Description, int Threads>
__global__ void __launch_bounds__(Threads, 1)
    transport_kernel(MCSIM_KERNEL_CONSTANT typename Description::Problem problem,
                     MCSIM_KERNEL_CONSTANT KernelArguments arguments) {
  run_block<Description, Threads>(problem, arguments);
}

template <class Description, int Threads>
GeneralKernel build() {
  return {reinterpret_cast<const void*>(transport_kernel<Description, Threads>), Threads,
          sizeof(Track<float, Description>)};
}

template <class Problem>
GeneralKernel fast_kernel(const Problem& problem, std::uint32_t features) {
  constexpr bool is_light = Problem::Physics::particle == Particle::optical;
  using Stream = XoshiroStream<float>;
  if constexpr (std::is_same_v<typename Problem::Physics, ContinuousNeutron>) {
    // Nearly every nuclide multiplies neutrons, so the common features would never be enough.
    return build<Description<Problem, FastMath, AnyStream>, 512>();
  } else {
    const bool has_default_engine = problem.streams.engine == xoshiro_engine;
    if constexpr (is_light) {
      // Such runs are often over before a kernel of their own could be compiled.
      constexpr std::uint32_t steered =
          (common_features | feature::windows) & ~feature::several_cases;
      if (has_default_engine && (features & feature::windows) != 0 && (features & ~steered) == 0)
        return build<Description<Problem, FastMath, Stream, steered, feature::windows>, 768>();
    }
    // A LightState takes so many registers that the runs without one have a kernel that lacks it.
    constexpr std::uint32_t of_light =
        feature::light_state | feature::mueller | feature::birefringence;
    if constexpr (is_light) {
      if ((features & of_light) != 0)
        return build<Description<Problem, FastMath, AnyStream>, 384>();
    }
    if (!has_default_engine || (features & ~common_features) != 0)
      return build<Description<Problem, FastMath, AnyStream, ~of_light>, 512>();
    if constexpr (is_light && Problem::Geometry::is_stack) {
      constexpr std::uint32_t plain = common_features & ~feature::beyond_mcml;
      if ((features & ~plain) == 0)
        return build<Description<Problem, FastMath, Stream, plain>, 1024>();
    }
    constexpr bool is_small = is_light && std::is_same_v<typename Problem::Geometry, Voxels>;
    constexpr int threads = is_small ? 896 : 768;
    return build<Description<Problem, FastMath, Stream, common_features>, threads>();
  }
}

}  // namespace

template <class Problem>
GeneralKernel general_kernel([[maybe_unused]] const Problem& problem,
                             [[maybe_unused]] std::uint32_t features,
                             [[maybe_unused]] bool fast_math) {
  // The portable kernel has every feature, so a build that only checks the code needs no other.
#ifndef MCSIM_ONLY_PORTABLE_KERNELS
  if (fast_math) return fast_kernel(problem, features);
#endif
  // Fewer threads leave each more registers, for the larger state.
  return build<Description<Problem, PortableMath, AnyStream>, 512>();
}

template GeneralKernel general_kernel(const Problem<MCSIM_PROBLEM>&, std::uint32_t, bool);

}  // namespace mcsim::gpu
