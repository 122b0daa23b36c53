// Whether a material's multigroup cross sections agree with each other.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/scenario/materials.hpp"

namespace mcsim::scenario_io {

/// Throws. `key` is the list at fault.
using RefuseGroup = std::function<void(std::string_view key, std::optional<std::size_t> group,
                                       const std::string& cause)>;

/// Checks lists that are each as long as `total`, or empty, and fills in the empty ones.
NeutronProperties completed(NeutronProperties neutron, const std::vector<double>& fission,
                            const RefuseGroup& refuse);

/// The lists of a tallied library come from different estimators, and do not quite agree. This
/// makes them agree as OpenMC's multigroup mode does: `total` and `absorption` stand, and
/// scattering takes the rest. Returns the warnings for changes that are large.
std::vector<std::string> reconcile_library(NeutronProperties& neutron);

}  // namespace mcsim::scenario_io
