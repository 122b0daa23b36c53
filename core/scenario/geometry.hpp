// The kinds of geometry, in the scenario's length unit.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/scenario/cells.hpp"
#include "core/scenario/polyline.hpp"
#include "core/scenario/regions.hpp"
#include "core/scenario/solids.hpp"

namespace mcsim {

inline constexpr std::uint64_t max_voxels = 4'000'000'000;  ///< 32-bit indices.
/// A voxel must be at least this share of its distance from the grid's centre, for floats to tell
/// it apart.
inline constexpr double finest_voxel = 0x1p-17;

struct Layer {
  MaterialIndex material = 0;
  double thickness = 0;  ///< Positive; the last may be infinite.

  bool operator==(const Layer&) const = default;
};

/// Slabs that are endless in x and y, stacked from z = 0 toward +z.
struct LayerStack {
  std::vector<Layer> layers;
  std::optional<MaterialIndex> above, below;  ///< Each defaults to Geometry::outside.

  bool operator==(const LayerStack&) const = default;
};

/// A geometry of overlapping solids. The first is the world, which clips the rest. A later one
/// overrides an earlier one.
struct SolidSet {
  std::vector<Solid> solids;

  bool operator==(const SolidSet&) const = default;
};

/// An array with one value for each voxel, x fastest, and where it came from.
template <class T>
struct VoxelArray {
  std::shared_ptr<const std::vector<T>> values;  ///< Null if absent.
  std::string origin;  ///< The YAML value that reads it again; empty if no file was read.

  bool operator==(const VoxelArray&) const = default;
};

/// Per-voxel values that replace those of the voxel's material. Finite and in range.
struct PropertyMaps {
  VoxelArray<float> mua, mus, g, n;
  VoxelArray<float> density{};  ///< For X-rays, in g/cm3.
  VoxelArray<float> blood{}, saturation{}, musp{};
  VoxelArray<float> fluorophore{};  ///< The mua of the dye, at the source's wavelength.

  [[nodiscard]] bool any() const {
    return mua.values || mus.values || g.values || n.values || density.values || blood.values ||
           saturation.values || musp.values || fluorophore.values;
  }
  /// Unlike `any`, this also holds in an outline, which only names the maps' files.
  [[nodiscard]] bool are_given() const {
    for (const auto* map :
         {&mua, &mus, &g, &n, &density, &blood, &saturation, &musp, &fluorophore}) {
      if (!map->origin.empty()) return true;
    }
    return any();
  }

  bool operator==(const PropertyMaps&) const = default;
};

/// Whether light meets the faces of voxels, or the smooth surface that they stand for.
enum class VoxelSurface { faces, smooth };
constexpr auto words(VoxelSurface /*tag*/) {
  return std::to_array<std::string_view>({"faces", "smooth"});
}

/// The plane along which a smooth surface passes through a voxel, in the grid's own coordinates.
struct SurfaceCut {
  std::uint32_t voxel;
  std::uint32_t donor;  ///< The voxel whose medium fills the part with normal . x > level.
  Point normal;
  double level;
};

/// A geometry of equal boxes, each of one material.
///
/// The grid may be turned against the world, and is then called oblique. Its own coordinates are
/// those that it would have if it were not turned: `origin` plus the distance along each of `axes`.
struct VoxelGrid {
  std::array<std::uint32_t, 3> shape{1, 1, 1};
  Point spacing{1, 1, 1};
  Point origin{0, 0, 0};  ///< The first voxel's low corner.
  /// Each voxel has 0 for the surroundings, or else 1 + a MaterialIndex. The fill and the paint
  /// have been applied.
  VoxelArray<std::uint16_t> cells;
  PropertyMaps maps;

  // How `cells` was made. Transport reads none of these.
  std::optional<MaterialIndex> fill;
  std::map<std::int64_t, std::optional<MaterialIndex>> labels;
  std::vector<Solid> paint;

  Axes axes = world_axes;  ///< The directions in the world along which its three indices rise.
  VoxelSurface surface = VoxelSurface::faces;
  /// The planes of a smooth or cut surface, in the order of their voxels; null if there are none.
  std::shared_ptr<const std::vector<SurfaceCut>> cuts{};
  /// For a CT scan, the YAML value that reads it again. Its numbers give `maps.density` through
  /// `calibration`, and `labels` has each tissue by its lowest number.
  std::string ct{};
  Polyline calibration{};
  std::string given_cuts{};  ///< The YAML value that reads `cuts` again, if files gave them.

  [[nodiscard]] std::uint64_t count() const {
    return std::uint64_t{shape[0]} * shape[1] * shape[2];
  }
  /// The box is given in the grid's own coordinates.
  [[nodiscard]] Box bounds() const;

  [[nodiscard]] bool is_oblique() const { return axes != world_axes; }
  /// These convert between the world's coordinates and the grid's own. They change no bit of a
  /// point unless the grid is oblique.
  [[nodiscard]] Point to_grid(const Point& world) const;
  [[nodiscard]] Point to_world(const Point& own) const;

  bool operator==(const VoxelGrid&) const = default;
};

class ElementMesh;

/// A geometry of tetrahedra, each of one material.
struct TetrahedralMesh {
  /// In the world's coordinates. It is null in an outline, which has only `bounds` and `count`.
  std::shared_ptr<const ElementMesh> elements;
  Box bounds{};
  std::uint64_t count = 0;
  /// The material of each label; none for the surroundings. `fill` is that of any other label.
  std::map<std::int64_t, std::optional<MaterialIndex>> labels;
  std::optional<MaterialIndex> fill;

  // How `elements` was made. The first three are YAML values.
  std::string file, node_table, element_table;
  std::optional<std::uint64_t> base;
  double scale = 1;
  Motion motion;

  [[nodiscard]] std::optional<MaterialIndex> material_of(std::int64_t label) const {
    const auto found = labels.find(label);
    return found == labels.end() ? fill : found->second;
  }

  bool operator==(const TetrahedralMesh&) const = default;
};

enum class Boundary { open, absorb, mirror, periodic };
constexpr auto words(Boundary /*tag*/) {
  return std::to_array<std::string_view>({"open", "absorb", "mirror", "periodic"});
}

/// Whether a particle that reaches such a face can leave.
constexpr bool lets_out(Boundary face) {
  return face == Boundary::open || face == Boundary::absorb;
}

/// The six outer faces, by axis and then low or high.
using Boundaries = std::array<std::array<Boundary, 2>, 3>;

/// How histories cross voxels or solids: from face to face, or by Woodcock's method, or
/// whichever seems faster.
enum class Tracking { automatic, surface, woodcock };
constexpr auto words(Tracking /*tag*/) {
  return std::to_array<std::string_view>({"auto", "surface", "woodcock"});
}

/// Where the materials are, and what happens at the outer faces. Code that must treat every kind of
/// `shape` uses std::visit, so that a new kind fails to compile until it is handled.
struct Geometry {
  std::variant<LayerStack, VoxelGrid, SolidSet, TetrahedralMesh, CellSet> shape;
  /// Only a voxel grid or a box world has these, and periodic ones come in pairs. Cells keep their
  /// conditions on their surfaces, and copy here those that are faces of the box around them.
  Boundaries boundaries{};
  std::optional<MaterialIndex> outside;  ///< Vacuum if absent.
  bool fresnel = true;
  Tracking tracking = Tracking::automatic;
  std::vector<PartPointer> parts{};  ///< In the scenario's order, whether they are used or not.
  Regions regions{};

  /// The material at `point`, or that of the surroundings; nothing for vacuum.
  [[nodiscard]] std::optional<MaterialIndex> material_at(const Point& point) const;

  bool operator==(const Geometry&) const = default;
};

/// For each of `count` materials, whether the geometry's keys put it anywhere inside.
std::vector<bool> materials_named(const Geometry& geometry, std::size_t count);

/// The smallest and the largest scale of a geometry.
struct Extent {
  double finest;  ///< The width of its thinnest layer, voxel or solid, or of a small element.
  double whole;   ///< The longest straight line in it.
};
Extent extent_of(const Geometry& geometry);

/// Returns a box around the geometry. For layers it has no width in x and y, and it reaches into a
/// half space only as far again as the layers above it, or one unit if that is more.
Box bounds_of(const Geometry& geometry);

}  // namespace mcsim
