// Values that the reader reshapes or normalises. Where a sweep sets a part of one, its other points
// can only be worked out from what was given, so that is what `scenario_text` writes.
#pragma once

#include <string>

#include "core/io/yaml/node.hpp"

namespace mcsim::scenario_io {

/// Whether a sweep sets `node` or anything below it.
bool is_swept(const Node& node);

/// As YAML on one line if it is swept; else empty.
std::string text_if_swept(const Node& node);

}  // namespace mcsim::scenario_io
