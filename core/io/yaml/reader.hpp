// The top level of a scenario, and the settings that need no file of their own.
#pragma once

#include <array>
#include <string_view>

#include "core/io/yaml/context.hpp"
#include "core/io/yaml/node.hpp"
#include "core/scenario/scenario.hpp"

namespace mcsim::scenario_io {

inline constexpr auto top_level_keys = std::to_array<std::string_view>(
    {"particle", "histories", "batch_size", "rng", "units", "materials", "geometry", "source",
     "sources", "detectors", "detector_times", "records", "tallies", "cutoff", "roulette", "until",
     "eigenvalue", "splitting", "sweep"});

/// Reads all but the sweep.
Scenario read_root(const Node& root, Context& context);

}  // namespace mcsim::scenario_io
