// What a run says as it starts.
#pragma once

#include <string>
#include <vector>

#include "core/backend/devices.hpp"
#include "core/scenario/scenario.hpp"

namespace mcsim::app {

/// Logs how the chosen devices fall short of what the user may expect: cards that were left out, or
/// a wait while the driver compiles.
void warn_of_devices(const std::vector<Device>& devices);

/// Logs what is about to run, and any doubts about it. `earlier` is the arithmetic of the result
/// that the run continues.
void announce(const Scenario& study, const Hardware& hardware,
              const std::vector<std::string>& earlier);

/// Returns lines on what the reader has worked out: how a probe was registered, where sources and
/// detectors snapped to, which properties of light are followed, and what each camera sees.
std::vector<std::string> setup_notes(const Scenario& study);

}  // namespace mcsim::app
