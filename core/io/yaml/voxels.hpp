#pragma once

#include <array>
#include <string_view>

#include "core/io/yaml/context.hpp"
#include "core/io/yaml/materials.hpp"
#include "core/io/yaml/node.hpp"
#include "core/io/yaml/numbers.hpp"
#include "core/io/yaml/xray_material.hpp"

namespace mcsim::scenario_io {

struct MappedProperty {
  std::string_view key;
  VoxelArray<float> PropertyMaps::*map;
  Range range;
  Particle particle = Particle::optical;
};

inline constexpr std::array<MappedProperty, 5> mapped_properties{
    {{"mua", &PropertyMaps::mua, not_negative},
     {"mus", &PropertyMaps::mus, not_negative},
     {"g", &PropertyMaps::g, anisotropies},
     {"n", &PropertyMaps::n, refractive_indices},
     {"density", &PropertyMaps::density, densities, Particle::xray}}};

/// `scenario` has its length unit and materials already.
VoxelGrid read_voxel_grid(const Node& node, const Scenario& scenario,
                          const MaterialNames& materials, Context& context);

}  // namespace mcsim::scenario_io
