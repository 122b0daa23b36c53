#include "core/backend/gpu/kernel.hpp"
#include "core/backend/gpu/kernels.hpp"
#include "core/transport/streams.hpp"
#include "core/transport/walker.hpp"

namespace mcsim::gpu {
namespace {

template <class Stream, class Problem>
KernelChoice choose_math(MathMode math) {
  using Fast = Walker<float, FastMath, Stream, Problem>;
  using Portable = Walker<float, PortableMath, Stream, Problem>;
  if (math == MathMode::fast)
    return {reinterpret_cast<const void*>(transport_kernel<Fast>), sizeof(Fast)};
  return {reinterpret_cast<const void*>(transport_kernel<Portable>), sizeof(Portable)};
}

}  // namespace

template <class Problem>
KernelChoice choose_kernel(const Problem& problem, MathMode math) {
  if (problem.engine == 0) return choose_math<XoshiroStream<float>, Problem>(math);
  return choose_math<PhiloxStream<float>, Problem>(math);
}

template KernelChoice choose_kernel(const Problem<Optical, Layers>&, MathMode);

}  // namespace mcsim::gpu
