// Questions about a geometry that decide whether a scenario deserves a warning.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/scenario/scenario.hpp"

namespace mcsim::app {

/// The empty voxels that no path of empty voxels joins to an open side of the grid.
struct Cavities {
  std::uint64_t voxels = 0;
  Point first{};           ///< The centre of one of them, in the world.
  std::vector<bool> open;  ///< For each voxel: whether it is empty, and in no cavity.

  [[nodiscard]] bool contain(const VoxelGrid& grid, const Point& point) const;
};

/// Answers the questions that take a pass over all the voxels. It remembers the answers for the
/// last grid, since the cases of a study nearly always share one. A grid may lack its voxels, as
/// in the outline that a result file holds; it is then judged by what its keys name.
class GeometryFacts {
 public:
  /// For each material, whether the geometry holds any of it. The surroundings do not count.
  std::vector<bool> materials_inside(const Scenario& scenario);

  const Cavities& cavities(const Geometry& geometry);

  /// Whether the surface is a staircase of voxels anywhere.
  bool is_stepped(const Geometry& geometry);

 private:
  /// Forgets the answers for any other grid. Returns null unless this is a grid with its voxels.
  const VoxelGrid* remember_grid(const Geometry& geometry);

  std::shared_ptr<const std::vector<std::uint16_t>> cells_;
  std::optional<std::vector<bool>> materials_;
  std::optional<Cavities> cavities_;
  std::optional<bool> stepped_;
};

/// The detectors whose spheres hold no point at which a particle can leave.
std::vector<const Detector*> detectors_off_surface(const Scenario& scenario);

/// Whether the surface in this sphere, or within a voxel of it, is a staircase of voxels.
bool has_steps_near(const Geometry& geometry, const Sphere& sphere);

/// Reflectance and transmittance take only what leaves by a flat face across z.
inline bool needs_face_across_z(const Tally& tally) {
  return tally.score == Score::reflectance || tally.score == Score::transmittance;
}

/// Whether the surface has such a face. It is true if that cannot be ruled out.
bool has_face_across_z(const Geometry& geometry);

/// Whether it is certain that no ray of a source, which is no mix, meets the geometry.
bool misses(const Source& source, const Geometry& geometry);

/// Whether one of the `wanted` materials is found at a lattice of points in a spatial bin of the
/// tally. Those bins are numbered in C order over its z, y, x and r axes.
bool bin_holds(const Geometry& geometry, const Tally& tally, std::uint64_t bin,
               const std::vector<bool>& wanted);

}  // namespace mcsim::app
