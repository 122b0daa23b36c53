// The mesh of boxes on which an importance is worked out.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "core/scenario/shapes.hpp"

namespace mcsim::importance {

/// A value for each cell of a mesh, with x fastest.
using Field = std::vector<double>;
/// A field for each energy group.
using GroupFields = std::vector<Field>;

/// Planes across each axis, in the kernel's coordinates.
struct Mesh {
  std::array<std::vector<double>, 3> edges;
  /// By axis and then low or high: whether that face lets nothing out.
  std::array<std::array<bool, 2>, 3> closed{};

  [[nodiscard]] std::size_t count(int axis) const { return edges[axis].size() - 1; }
  [[nodiscard]] std::size_t cells() const { return count(0) * count(1) * count(2); }
  [[nodiscard]] std::size_t stride(int axis) const {
    return (axis > 0 ? count(0) : 1) * (axis > 1 ? count(1) : 1);
  }
  [[nodiscard]] double width(int axis, std::size_t index) const {
    return edges[axis][index + 1] - edges[axis][index];
  }
  /// Whether nothing depends on this coordinate, as in endless layers.
  [[nodiscard]] bool is_endless(int axis) const {
    return count(axis) == 1 && closed[axis][0] && closed[axis][1];
  }
  /// The outer cells take the coordinates beyond them.
  [[nodiscard]] std::size_t index_at(int axis, double coordinate) const;
  [[nodiscard]] std::size_t cell_at(const Point& point) const;
};

/// One cell of a mesh.
struct Cell {
  std::size_t number;
  std::array<std::size_t, 3> index;
  Point low, width;

  [[nodiscard]] double volume() const { return width[0] * width[1] * width[2]; }
  [[nodiscard]] Point centre() const { return low + width * 0.5; }
};

template <class Work>
void for_each_cell(const Mesh& mesh, Work work) {
  std::size_t number = 0;
  for (std::size_t k = 0; k < mesh.count(2); ++k) {
    for (std::size_t j = 0; j < mesh.count(1); ++j) {
      for (std::size_t i = 0; i < mesh.count(0); ++i) {
        work(Cell{number++,
                  {i, j, k},
                  {mesh.edges[0][i], mesh.edges[1][j], mesh.edges[2][k]},
                  {mesh.width(0, i), mesh.width(1, j), mesh.width(2, k)}});
      }
    }
  }
}

/// By how many octaves `field` changes across a cell along an axis, from its steeper side. The step
/// to a neighbour is shared between the two by their widths, unless the cell `takes_all`.
double octaves_across(const Mesh& mesh, const Field& field, const Cell& cell, int axis,
                      bool takes_all = false);

/// What a first mesh must follow.
struct Landmarks {
  Box bounds;
  std::array<std::array<bool, 2>, 3> closed{};
  std::array<bool, 3> is_endless{};
  std::array<std::vector<double>, 3> planes;  ///< Faces, and the ends of tallies.
  std::vector<Box> places;                    ///< The source, and then each detector and point.
  double least_width = 0;                     ///< Of the cells around those.
};

/// A mesh of at most `most_cells`, with planes at the landmarks' and with cells that widen away
/// from their places.
Mesh first_mesh(const Landmarks& landmarks, std::size_t most_cells);

/// What a solution says of the cells between two neighbouring planes. The last two are means over
/// the collisions that matter.
struct Slab {
  double share = 0;    ///< Of those collisions.
  double octaves = 0;  ///< By which the importance changes across it.
  double depth = 0;    ///< In transport free paths.
};
using Slabs = std::array<std::vector<Slab>, 3>;

/// Has the slabs about each detector and point cut as fine as it is. A solution cannot ask for that
/// itself, since a coarse mesh may miss the surface that such a target is on.
void resolve_places(Slabs& slabs, const Mesh& mesh, const Landmarks& landmarks);

/// Cuts up the slabs across which the importance changes most, as far as `most_cells` allows.
Mesh refined(const Mesh& mesh, const Slabs& slabs, std::size_t most_cells);

}  // namespace mcsim::importance
