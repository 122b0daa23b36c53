// Surfaces of triangles, from files.
#pragma once

#include <filesystem>
#include <memory>

#include "core/io/meshes/tokens.hpp"
#include "core/scenario/spatial/closed_surface.hpp"

namespace mcsim::mesh_io {

/// Reads STL, OBJ, PLY or OFF, or a FreeSurfer surface in binary or as .asc. Throws InputError, as
/// "FILE: cause".
std::shared_ptr<const ClosedSurface> read_surface(const std::filesystem::path& file);

TriangleSoup read_ply(Tokens& tokens);

/// Refuses a surface that is past the limit, or would not fit in memory.
void check_triangle_count(const std::string& file, std::size_t count);

}  // namespace mcsim::mesh_io
