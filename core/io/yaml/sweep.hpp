// The points of a sweep. Each is read from the scenario's tree with its values put in, as --set
// would put them, so that a point and a plain run cannot differ.
#pragma once

#include <memory>

#include "core/io/yaml/document.hpp"

namespace mcsim::scenario_io {

/// Checks every point. `sweep` is the document's entry of that name.
Scenario read_study(const std::shared_ptr<Document>& document, const Node& sweep);

}  // namespace mcsim::scenario_io
