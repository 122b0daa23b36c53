#pragma once

#include <filesystem>

#include "core/io/arrays/stored_array.hpp"

namespace mcsim::volume_io {

/// An array of numbers or booleans that numpy.save wrote.
StoredArray open_npy(const std::filesystem::path& file);

}  // namespace mcsim::volume_io
