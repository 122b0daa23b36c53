#pragma once

#include <array>
#include <string_view>

#include "core/io/yaml/context.hpp"
#include "core/io/yaml/node.hpp"
#include "core/scenario/phase.hpp"

namespace mcsim::scenario_io {

/// In the order of Phase's alternatives.
inline constexpr auto phase_types = std::to_array<std::string_view>(
    {"henyey_greenstein", "two_term", "gegenbauer", "rayleigh", "table"});

Phase read_phase(const Node& node, Context& context);

}  // namespace mcsim::scenario_io
