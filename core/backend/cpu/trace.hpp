// One history, event by event.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "core/model/scenario.hpp"

namespace mcsim {

/// The state just after an event.
struct TraceEvent {
  std::string_view kind;  ///< launch, collision, reflection, crossing, detected, or its fate.
  std::array<float, 3> position, direction;
  float time, weight;
  std::string_view name;  ///< Of the material that it is in, or of the detector.
};

/// With the portable arithmetic of every CPU run.
void trace_history(const Scenario& scenario, std::uint64_t history,
                   const std::function<void(const TraceEvent&)>& tell);

}  // namespace mcsim
