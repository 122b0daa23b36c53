#include "core/backend/gpu/any_stream.hpp"
#include "core/backend/gpu/kernel.hpp"
#include "core/backend/gpu/kernels.hpp"
#include "core/backend/gpu/shapes.hpp"
#include "core/kernel/tally/replay_scorer.hpp"

namespace mcsim::gpu {
namespace {

template <class Kernel, class Shape, Turns Kind, int Threads>
KernelChoice build() {
  return {reinterpret_cast<const void*>(transport_kernel<Kernel, Shape, Kind, Threads>), Threads,
          sizeof(Kernel)};
}

/// Fewer threads leave registers for the largest engine's state.
template <class Math, class Problem, class Shape>
KernelChoice for_any_engine() {
  return build<Track<float, Math, AnyStream<true>, Problem>, Shape, Turns::one_case, 768>();
}

template <class Math, class Problem, class Shape, Turns Kind = Turns::any_cases>
KernelChoice for_default_engine() {
  return build<Track<float, Math, XoshiroStream<float>, Problem>, Shape, Kind, 1024>();
}

template <class Math, class Problem>
KernelChoice for_replay() {
  return build<Track<float, Math, AnyStream<false>, Problem, ReplayScorer>, AnyShape, Turns::hits,
               512>();
}

template <class Problem>
KernelChoice for_transport(const Problem& problem, bool fast_math, bool several_cases) {
  using Usual = UsualShape<typename Problem::Geometry>;
  const bool usual = Usual::holds(problem);
  if (problem.streams.engine != xoshiro_engine) {
    if (!fast_math) return for_any_engine<PortableMath, Problem, AnyShape>();
    return usual ? for_any_engine<FastMath, Problem, Usual>()
                 : for_any_engine<FastMath, Problem, AnyShape>();
  }
  if (!fast_math) return for_default_engine<PortableMath, Problem, AnyShape>();
  if (!usual) return for_default_engine<FastMath, Problem, AnyShape>();
  using OneMap = UsualShape<typename Problem::Geometry, 1>;
  return several_cases || !OneMap::holds(problem)
             ? for_default_engine<FastMath, Problem, Usual>()
             : for_default_engine<FastMath, Problem, OneMap, Turns::one_case>();
}

}  // namespace

template <class Problem>
Kernels choose_kernels(const Problem& problem, bool fast_math,
                       [[maybe_unused]] bool several_cases) {
  if constexpr (has_all_kernels<Problem>) {
    return {for_transport(problem, fast_math, several_cases),
            fast_math ? for_replay<FastMath, Problem>() : for_replay<PortableMath, Problem>()};
  } else {
    // Only the default engine without detectors has fast arithmetic. `math_for` must agree.
    if (fast_math && problem.streams.engine == xoshiro_engine &&
        problem.tallies.detectors.count == 0) {
      using Kernel = Track<float, FastMath, XoshiroStream<float>, Problem>;
      return {build<Kernel, AnyShape, Turns::one_case, 768>(), {}};
    }
    Kernels kernels{build<Track<float, PortableMath, AnyStream<false>, Problem>, AnyShape,
                          Turns::one_case, 512>(),
                    {}};
    if constexpr (has_replay<Problem>) kernels.replay = for_replay<PortableMath, Problem>();
    return kernels;
  }
}

template Kernels choose_kernels(const Problem<MCSIM_PROBLEM>&, bool, bool);

}  // namespace mcsim::gpu
