#include "core/backend/gpu/any_stream.hpp"
#include "core/backend/gpu/kernel.hpp"
#include "core/backend/gpu/kernels.hpp"
#include "core/backend/gpu/shapes.hpp"

#include "core/transport/walker.hpp"

namespace mcsim::gpu {
namespace {

template <class Math, class Stream, class Problem, class Shape>
KernelChoice build() {
  // Fewer threads leave registers for the largest engine's state.
  constexpr int threads = std::is_same_v<Stream, AnyStream> ? 768 : 1024;
  using Kernel = Walker<float, Math, Stream, Problem>;
  return {reinterpret_cast<const void*>(transport_kernel<Kernel, Shape, threads>), threads,
          sizeof(Kernel)};
}

template <class Stream, class Problem>
KernelChoice choose_for_stream(const Problem& problem, bool fast_math) {
  using Usual = UsualShape<typename Problem::Geometry>;
  if (!fast_math) return build<PortableMath, Stream, Problem, AnyShape>();
  if (Usual::holds(problem)) return build<FastMath, Stream, Problem, Usual>();
  return build<FastMath, Stream, Problem, AnyShape>();
}

}  // namespace

template <class Problem>
KernelChoice choose_kernel(const Problem& problem, bool fast_math) {
  if (problem.streams.engine != xoshiro_engine)
    return choose_for_stream<AnyStream>(problem, fast_math);
  return choose_for_stream<XoshiroStream<float>>(problem, fast_math);
}

template KernelChoice choose_kernel(const Problem<MCSIM_PROBLEM>&, bool);

}  // namespace mcsim::gpu
