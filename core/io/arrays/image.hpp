#pragma once

#include <filesystem>

#include "core/scenario/source.hpp"

namespace mcsim::volume_io {

/// The size and weights of a .npy, PNG or text image. They are finite and not negative, but may
/// all be zero. Throws InputError.
Pattern read_image(const std::filesystem::path& file);

}  // namespace mcsim::volume_io
