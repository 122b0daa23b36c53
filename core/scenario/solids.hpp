// Shapes that are filled with materials, and the parts and lattices that repeat them.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "core/scenario/shapes.hpp"

namespace mcsim {

using MaterialIndex = std::uint32_t;  ///< Into Scenario::materials.

inline constexpr std::size_t max_solids = 100'000;  ///< The limit for one list.
/// Each part counts for each place that it is put in, but only once for all the cells of a lattice.
inline constexpr std::size_t max_placed_solids = 2'000'000;
inline constexpr std::size_t max_operands =
    1000;  ///< The limit for one solid, at all depths together.
inline constexpr std::size_t max_shape_depth = 12, max_part_depth = 32, max_lattice_depth = 8;
inline constexpr std::size_t max_lattice_width = 100'000;  ///< In cells, along any axis.
inline constexpr std::size_t max_hexagons = 100'000'000;

struct Placement;

/// A shape that is filled with one material, or else a part or a lattice.
struct Solid {
  Shape shape;  ///< For a placement, a box around it.
  /// Absent for a placement, and in paint for the surroundings.
  std::optional<MaterialIndex> material;
  /// That of its region, or empty. A placement gives its name to the solids in it that have none.
  std::string name{};
  std::shared_ptr<const Placement> placement{};

  bool operator==(const Solid&) const = default;
};

/// A list of solids about an origin of its own. What lies beneath a part shows between them.
struct Part {
  std::string name;
  std::vector<Solid> solids;
  /// These are of all that it holds, at any depth.
  Box bounds = no_space;
  double thinnest = infinity;
  std::size_t solid_count = 0, part_depth = 1, lattice_depth = 0;
};
using PartPointer = std::shared_ptr<const Part>;

/// Works out the rest of the part from its solids.
Part make_part(std::string name, std::vector<Solid> solids);

enum class LatticeType { rectangular, hexagonal };
constexpr auto words(LatticeType /*tag*/) {
  return std::to_array<std::string_view>({"rectangular", "hexagonal"});
}

/// Cells in rows and layers, each of which holds a part about its centre and clips it. Hexagons
/// have neighbours along x.
struct Lattice {
  LatticeType type = LatticeType::rectangular;

  // These are as the scenario gave them.
  std::vector<double> given_pitch, given_shape, origin, center;
  std::vector<std::pair<std::string, PartPointer>> key;  ///< A part may be null.
  /// By layer from the lowest, by row from the highest, and then along x: places in `key`. It is
  /// empty if the only part of `key` fills `counts` cells.
  std::vector<std::vector<std::vector<std::uint16_t>>> layers;
  bool has_layers = false;

  // These are worked out from those. Each row of hexagons starts half a cell further along x than
  // the one below it.
  Point pitch{};  ///< From one cell, row and layer to the next; 0 along z if it has no layers.
  Point first{};  ///< The centre of the first cell.
  std::array<std::uint32_t, 3> counts{1, 1, 1};
  /// With x fastest: 0 for none, or else 1 + a place in `key`. Empty if its first part is in all.
  std::vector<std::uint16_t> cells;
  Box bounds{};  ///< Around all that it holds.

  /// From a cell's centre to its furthest reach along each axis.
  [[nodiscard]] Point half_cell() const;
  /// Returns the value of `cells` at a point, or 0 beyond them, and the point's offset from the
  /// centre of its cell.
  [[nodiscard]] std::pair<std::size_t, Point> cell_at(const Point& point) const;
};

/// A part or a lattice, where a list of solids puts it.
struct Placement {
  std::variant<PartPointer, Lattice> content;
  Motion motion{};
  Pose pose{};

  /// Each part that it names, some of which may be null.
  [[nodiscard]] std::vector<const Part*> parts() const;
  [[nodiscard]] Box bounds() const;
};

/// A solid that is no placement, with the name that it has there.
struct FoundSolid {
  const Solid* solid = nullptr;  ///< Null if there is none.
  std::string_view name{};
};

/// The solid that one entry of a list has at a point, looking into its part or lattice.
FoundSolid find_solid(const Solid& entry, const Point& point);
/// The solid of the last entry that has one at the point.
FoundSolid find_solid(const std::vector<Solid>& solids, const Point& point);

/// Calls `visit` for the solids of a list and of the parts that it uses, but for no placement. A
/// part that is used again is visited again only if it gets another name there.
void for_each_solid(std::span<const Solid> solids, const std::function<void(FoundSolid)>& visit);

double thinnest_width(const Solid& solid);

/// Whether it holds nothing but spheres, boxes and cylinders.
bool is_plain(const std::vector<Solid>& solids);

}  // namespace mcsim
