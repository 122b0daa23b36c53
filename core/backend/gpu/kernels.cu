#include "core/backend/gpu/kernel.hpp"
#include "core/backend/gpu/kernels.hpp"
#include "core/backend/gpu/shapes.hpp"
#include "core/transport/streams.hpp"
#include "core/transport/walker.hpp"

namespace mcsim::gpu {
namespace {

template <class Math, class Stream, class Problem, class Shape = AnyShape>
KernelChoice build() {
  using Kernel = Walker<float, Math, Stream, Problem>;
  return {reinterpret_cast<const void*>(transport_kernel<Kernel, Shape>), sizeof(Kernel)};
}

}  // namespace

template <class Problem>
KernelChoice choose_kernel(const Problem& problem, MathMode math) {
  using Xoshiro = XoshiroStream<float>;
  using Philox = PhiloxStream<float>;
  using Usual = UsualShape<typename Problem::Geometry>;
  if (math == MathMode::portable) {
    return problem.engine == 0 ? build<PortableMath, Xoshiro, Problem>()
                               : build<PortableMath, Philox, Problem>();
  }
  if (problem.engine != 0) return build<FastMath, Philox, Problem>();
  if (Usual::holds(problem)) return build<FastMath, Xoshiro, Problem, Usual>();
  return build<FastMath, Xoshiro, Problem>();
}

template KernelChoice choose_kernel(const Problem<Optical, Layers>&, MathMode);

}  // namespace mcsim::gpu
