// Surfaces of triangles, from files.
#pragma once

#include <filesystem>
#include <memory>

#include "core/scenario/spatial/closed_surface.hpp"

namespace mcsim::mesh_io {

/// Reads STL, OBJ, PLY or OFF, or a FreeSurfer surface in binary or as .asc. Throws InputError, as
/// "FILE: cause".
std::shared_ptr<const ClosedSurface> read_surface(const std::filesystem::path& file);

}  // namespace mcsim::mesh_io
