// The general kernels of one MCSIM_PROBLEM. There are three, whatever features exist.
#include "core/backend/gpu/any_stream.hpp"
#include "core/backend/gpu/kernel.hpp"
#include "core/backend/gpu/kernels.hpp"

namespace mcsim::gpu {
namespace {

/// The features of most runs, which take few registers. A new feature is not among them unless it
/// is put here, and so slows no other run.
constexpr std::uint32_t common_features = feature::source_mix | feature::phase_tables |
                                          feature::woodcock | feature::fission |
                                          feature::detectors | feature::several_cases;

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

}  // namespace

template <class Problem>
GeneralKernel general_kernel(const Problem& problem, std::uint32_t features, bool fast_math) {
  // Fewer threads leave each more registers, for the larger state.
  if (!fast_math) return build<Description<Problem, PortableMath, AnyStream>, 512>();
  if (problem.streams.engine != xoshiro_engine || (features & ~common_features) != 0)
    return build<Description<Problem, FastMath, AnyStream>, 512>();
  constexpr int threads = Problem::Physics::particle == Particle::optical ? 1024 : 768;
  return build<Description<Problem, FastMath, XoshiroStream<float>, common_features>, threads>();
}

template GeneralKernel general_kernel(const Problem<MCSIM_PROBLEM>&, std::uint32_t, bool);

}  // namespace mcsim::gpu
