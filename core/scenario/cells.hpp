// A geometry of cells that are bounded by surfaces, as OpenMC and MCNP describe theirs.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/scenario/solids.hpp"

namespace mcsim {
namespace csg {

inline constexpr std::size_t max_surfaces = 500'000, max_cells = 500'000;
/// The times that surfaces are named in all regions together, and the brackets around any one.
inline constexpr std::size_t max_sides = 8'000'000, max_brackets = 200;

enum class SurfaceKind {
  x_plane,
  y_plane,
  z_plane,
  plane,
  x_cylinder,
  y_cylinder,
  z_cylinder,
  sphere,
  x_cone,
  y_cone,
  z_cone,
  quadric
};
constexpr auto words(SurfaceKind /*tag*/) {
  return std::to_array<std::string_view>({"x_plane", "y_plane", "z_plane", "plane", "x_cylinder",
                                          "y_cylinder", "z_cylinder", "sphere", "x_cone", "y_cone",
                                          "z_cone", "quadric"});
}
inline constexpr auto coefficient_counts =
    std::to_array<std::size_t>({1, 1, 1, 4, 3, 3, 3, 4, 4, 4, 4, 10});

enum class Condition { none, vacuum, mirror, white, periodic };
constexpr auto words(Condition /*tag*/) {
  return std::to_array<std::string_view>({"none", "vacuum", "mirror", "white", "periodic"});
}

struct Surface {
  std::string name;
  SurfaceKind kind = SurfaceKind::plane;
  std::vector<double> coefficients{};
  Condition boundary = Condition::none;
  std::uint32_t partner = 0;  ///< Of a periodic plane.

  [[nodiscard]] bool is_plane() const { return kind <= SurfaceKind::plane; }
  [[nodiscard]] bool is_round() const { return !is_plane() && kind <= SurfaceKind::sphere; }
  /// The point that `polynomial` is about.
  [[nodiscard]] Point centre() const;
  /// It is 0 on the surface. That of a plane is the distance from it.
  [[nodiscard]] Quadric polynomial() const;
};

/// A side of a surface, or the points that are in all or in any of its parts. Complements have been
/// worked into the sides.
struct Region {
  enum class Kind { all_of, any_of, negative, positive };

  Kind kind = Kind::all_of;
  std::uint32_t surface = 0;
  std::vector<Region> parts{};

  [[nodiscard]] bool is_side() const { return kind >= Kind::negative; }

  template <class Visit>
  void for_each_side(const Visit& visit) const {
    if (is_side()) visit(*this);
    for (const Region& part : parts) part.for_each_side(visit);
  }

  /// Whether it holds a point, given which sides of its surfaces do.
  template <class SideHolds>
  [[nodiscard]] bool holds(const SideHolds& side_holds) const {
    if (is_side()) return side_holds(*this);
    const auto part_holds = [&](const Region& part) { return part.holds(side_holds); };
    return kind == Kind::all_of ? std::ranges::all_of(parts, part_holds)
                                : std::ranges::any_of(parts, part_holds);
  }
};

/// A cell has one of `material`, `universe` and `lattice`.
struct Cell {
  std::string within{};  ///< Its region as it was given.
  Region region{};
  std::string name{};  ///< As that of a Solid.
  std::optional<MaterialIndex> material{};
  std::optional<std::uint32_t> universe{};
  /// Its parts only carry the names of universes, which `tiles` has for each word of its key.
  std::optional<Lattice> lattice{};
  std::vector<std::optional<std::uint32_t>> tiles{};
  std::optional<std::uint32_t> outer{};
  bool is_transposed = false;
  Motion motion{};
  Box bounds = all_space;  ///< Around its region, in its own universe.

  /// The universes that it is filled with, some perhaps more than once.
  [[nodiscard]] std::vector<std::uint32_t> universes() const;
};

struct Universe {
  std::string name;
  std::vector<Cell> cells{};
};

struct Model {
  std::vector<Surface> surfaces;
  std::vector<Universe> universes;  ///< The first is the root.

  // `measure` works these out.
  Box reach = no_space;   ///< Around all that lies within the boundaries. It may be endless.
  Box bounds = no_space;  ///< The same, but cut to the size of the rest where it is endless.
  double finest = infinity;
};

void measure(Model& model);

/// The bits that it takes to say which tile of a lattice a history is in.
std::uint32_t path_bits(const Lattice& lattice);

/// The cell with a material that holds the point; null in a gap, or outside.
const Cell* cell_at(const Model& model, const Point& point);

/// Calls `visit` for the cells with materials that the root leads to, with their names there. A
/// universe that is used again is visited again only if it gets another name.
void for_each_cell(const Model& model,
                   const std::function<void(const Cell&, std::string_view)>& visit);

/// Whether the root has a cell on the negative side of this surface. A boundary's outward normal is
/// then the gradient of its polynomial.
bool is_used_from_below(const Model& model, std::uint32_t surface);

/// The face of `reach` that a surface is, as twice the axis plus 1 for the high end; or nothing.
std::optional<int> outer_face_of(const Model& model, const Surface& surface);

}  // namespace csg

struct CellSet {
  std::shared_ptr<const csg::Model> model;
  bool operator==(const CellSet&) const = default;
};

}  // namespace mcsim
