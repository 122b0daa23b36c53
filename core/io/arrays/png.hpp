#pragma once

#include <filesystem>

#include "core/scenario/source.hpp"

namespace mcsim::volume_io {

/// The stored grey values, times their opacity. Throws InputError on a coloured image.
Pattern read_png(const std::filesystem::path& file);

}  // namespace mcsim::volume_io
