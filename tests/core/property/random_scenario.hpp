#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "core/scenario/materials.hpp"

namespace mcsim::test {

struct RandomScenario {
  std::string yaml;
  std::map<std::string, std::string> files;  ///< The bytes of each file that it reads, by name.
};

/// A small valid scenario. It favours what is hard: degenerate media, and bodies, sources and bins
/// that share faces, edges and corners.
RandomScenario random_scenario(Particle particle, std::uint64_t seed);

/// Draws a scenario that has `splitting: auto` or `toward`, and that is still valid without that
/// key.
RandomScenario random_steered_scenario(Particle particle, std::uint64_t seed);

}  // namespace mcsim::test
