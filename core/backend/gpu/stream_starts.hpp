#pragma once

#include <cstddef>

#include "core/transport/problem.hpp"

namespace mcsim::gpu {

/// The size of the engine's state in kernels, which may differ from that on the host.
std::size_t state_bytes(std::uint32_t engine);

/// Fills `streams.states` with the first state of each history of the launch.
void start_streams(const Streams& streams, const Launch& launch);

}  // namespace mcsim::gpu
