#pragma once

#include <array>
#include <string>
#include <string_view>

#include "core/io/yaml/context.hpp"
#include "core/io/yaml/node.hpp"
#include "core/io/yaml/numbers.hpp"

namespace mcsim::scenario_io {

inline constexpr auto xray_material_keys =
    std::to_array<std::string_view>({"formula", "element", "nist", "mass_fractions", "density"});

inline constexpr Range densities{0, 1e6};

/// `node` is a map of those keys or a bare name. With no composition, its key is taken as the name.
XrayProperties read_xray_material(const Node& node, Context& context);

/// The YAML value that reads back as `xray`.
std::string xray_material_text(const XrayProperties& xray);

}  // namespace mcsim::scenario_io
