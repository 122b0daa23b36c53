#pragma once

#include <optional>
#include <vector>

#include "core/backend/devices.hpp"

namespace mcsim::app {

/// Logs how the chosen devices fall short of what the user may expect: cards that were left out, a
/// wait while the driver compiles.
void warn_of_devices(const std::vector<Device>& devices);

}  // namespace mcsim::app
