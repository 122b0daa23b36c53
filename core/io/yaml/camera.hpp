// The camera of an image of light.
#pragma once

#include <string>

#include "core/io/yaml/fields.hpp"

namespace mcsim::scenario_io {

Camera read_camera(const Node& node, const Scenario& scenario, const Context& context);
std::string camera_text(const Camera& camera, const Scenario& scenario);

}  // namespace mcsim::scenario_io
