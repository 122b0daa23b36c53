#pragma once

#include <filesystem>
#include <string>

#include "core/io/volume/stored_array.hpp"

namespace mcsim::volume_io {

/// With an empty `dataset`, the file's only array of three axes.
StoredArray open_hdf5(const std::filesystem::path& file, const std::string& dataset);

}  // namespace mcsim::volume_io
