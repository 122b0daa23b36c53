#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/yaml/context.hpp"
#include "core/io/yaml/node.hpp"
#include "core/scenario/scenario.hpp"

namespace mcsim::scenario_io {

inline constexpr auto neutron_material_keys =
    std::to_array<std::string_view>({"total", "absorption", "scatter", "fission", "nu_fission",
                                     "chi", "multiplicity", "library", "name", "temperature"});

/// `{}` gives a void of one group.
NeutronProperties read_neutron_material(const Node& node, const LengthUnit& unit, Context& context);

/// Adds a material's scattering moments to the total, and fails at `node` past the limit.
void count_moments(const NeutronProperties& neutron, const Node& node, std::size_t& moments);

/// Gives voids of one group as many as the rest have, and fails unless those agree. `materials`
/// were read from `nodes`.
void match_groups(std::vector<Material>& materials, const std::vector<const Node*>& nodes);

/// The YAML value that reads back as `neutron`, on lines that start with `indent`.
std::string neutron_material_text(const NeutronProperties& neutron, const std::string& indent);

}  // namespace mcsim::scenario_io
