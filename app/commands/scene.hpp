// What there is to draw of a scenario, as JSON for python/mcsim/anatomy. Points are in the world.
#pragma once

#include "app/json.hpp"
#include "core/io/input_file.hpp"

namespace mcsim::app {

/// What holds for all the cases of a study, with the axes that they lie along.
Json describe_study(const NamedScenario& run);

/// The materials, sources, detectors, panels and tallies of one point of a study.
Json describe_scene(const Scenario& scenario);

/// The volume and the mass of each material and region. The geometry must be whole.
Json describe_amounts(const Scenario& scenario);

}  // namespace mcsim::app
