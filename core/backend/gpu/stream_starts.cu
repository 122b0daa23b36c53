#include "core/backend/gpu/kernels.hpp"
#include "mcsim/rng/gpu/states.hpp"
#include "mcsim/rng/registry.hpp"

namespace mcsim::gpu {

std::size_t state_bytes(std::uint32_t engine) {
  return rng::Registry::visit(
      engine, []<class Engine>(std::type_identity<Engine>) { return sizeof(Engine); });
}

void start_streams(const Streams& streams, const Launch& launch) {
  rng::Registry::visit(streams.engine, [&]<class Engine>(std::type_identity<Engine>) {
    rng::gpu::start_states(static_cast<Engine*>(streams.states), launch.count,
                           {streams.key, launch.first_history, 0});
  });
}

}  // namespace mcsim::gpu
