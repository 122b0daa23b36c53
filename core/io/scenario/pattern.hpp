#pragma once

#include <filesystem>

#include "core/io/scenario/node.hpp"
#include "core/model/source.hpp"

namespace mcsim::scenario_io {

/// A list of rows, or the path of an image. `folder` is the scenario's.
Pattern read_pattern(const Node& node, const std::filesystem::path& folder);

}  // namespace mcsim::scenario_io
