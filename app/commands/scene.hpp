// What there is to draw of a scenario, as JSON for python/mcsim/anatomy. Points are in the world.
#pragma once

#include <nlohmann/json.hpp>

#include "core/io/input_file.hpp"

namespace mcsim::app {

using Reply = nlohmann::json;

/// What holds for all the cases of a study, with the axes that they lie along.
Reply describe_study(const NamedScenario& run);

/// The materials, sources, detectors, panels and tallies of one point of a study.
Reply describe_scene(const Scenario& scenario);

/// The volume and the mass of each material and region. The geometry must be whole.
Reply describe_amounts(const Scenario& scenario);

}  // namespace mcsim::app
