#pragma once

#include <cstdint>
#include <string>

#include "core/scenario/materials.hpp"

namespace mcsim::test {

/// A scenario may read `dye.raw` from its folder: a cube of floats with this many along each side.
inline constexpr int dye_map_side = 4;

/// A small valid scenario as YAML. It favours what is hard: degenerate media, and bodies, sources
/// and bins that share faces, edges and corners.
std::string random_scenario(Particle particle, std::uint64_t seed);

}  // namespace mcsim::test
