// One history, event by event.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "core/scenario/scenario.hpp"

namespace mcsim {

/// The state just after an event.
struct TraceEvent {
  std::string kind;  ///< Such as "collision", or the name of a summary value.
  Point position, direction;
  double time;
  float weight;
  float energy;           ///< In keV, or a neutron's group.
  std::string_view name;  ///< It names the material that the history is in, or the detector.
};

/// With the portable arithmetic of every CPU run.
void trace_history(const Scenario& scenario, std::uint64_t history,
                   const std::function<void(const TraceEvent&)>& tell);

}  // namespace mcsim
