// Geometries in which histories would never end.
#pragma once

#include "core/io/yaml/node.hpp"
#include "core/scenario/scenario.hpp"

namespace mcsim::scenario_io {

// In both, `scenario` has its particle, materials and cut-off already.

/// `thickness` makes a layer of `material` infinite.
void refuse_endless_half_space(const Node& thickness, const Material& material,
                               const Scenario& scenario);

/// Of voxels or solids.
void refuse_endless_closed_world(const Node& boundaries, const Geometry& geometry,
                                 const Scenario& scenario);

}  // namespace mcsim::scenario_io
