// The program's one type of JSON value. Each further type would add seconds to the build.
#pragma once

#include <nlohmann/json.hpp>

namespace mcsim::app {

/// An object keeps its keys in the order in which they were added.
using Json = nlohmann::ordered_json;

}  // namespace mcsim::app
