// The mesh of boxes on which an importance is worked out.
#pragma once

#include <algorithm>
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

/// Calls `work(cell, part)` with the number of each cell that shares some volume with the box.
template <class Work>
void for_each_overlap(const Mesh& mesh, const Box& box, Work work) {
  const auto& [x, y, z] = mesh.edges;
  std::array<std::size_t, 3> first{}, last{};
  for (int axis = 0; axis < 3; ++axis) {
    first[axis] = mesh.index_at(axis, box.min[axis]);
    last[axis] = mesh.index_at(axis, box.max[axis]);
  }
  for (std::size_t k = first[2]; k <= last[2]; ++k) {
    for (std::size_t j = first[1]; j <= last[1]; ++j) {
      for (std::size_t i = first[0]; i <= last[0]; ++i) {
        const Box part = intersection_of(box, {{x[i], y[j], z[k]}, {x[i + 1], y[j + 1], z[k + 1]}});
        if (has_volume(part)) work(i + j * mesh.stride(1) + k * mesh.stride(2), part);
      }
    }
  }
}

/// Calls `visit(cell, length)` for the cells that a ray passes, until that returns false or the ray
/// leaves. Closed faces reflect it. The length is infinite if the ray stays in the cell for good.
template <class Visit>
void walk(const Mesh& mesh, Point point, Point direction, Visit visit) {
  constexpr int most_steps = 10'000;
  std::array<std::size_t, 3> index{};
  for (int axis = 0; axis < 3; ++axis) {
    index[axis] = mesh.index_at(axis, point[axis]);
    if (mesh.is_endless(axis)) direction[axis] = 0;
  }
  for (int step = 0; step < most_steps; ++step) {
    double length = infinity;
    int across = -1;
    for (int axis = 0; axis < 3; ++axis) {
      if (direction[axis] == 0) continue;
      const double plane = mesh.edges[axis][index[axis] + (direction[axis] > 0 ? 1 : 0)];
      const double to_plane = std::max((plane - point[axis]) / direction[axis], 0.0);
      if (to_plane < length) across = axis;
      length = std::min(length, to_plane);
    }
    const std::size_t cell = index[0] + index[1] * mesh.stride(1) + index[2] * mesh.stride(2);
    if (!visit(cell, length) || across < 0) return;

    point = point + direction * length;
    const int side = direction[across] > 0 ? 1 : 0;
    if (index[across] != (side == 0 ? 0 : mesh.count(across) - 1)) {
      index[across] += 2 * side - 1;
    } else if (mesh.closed[across][side]) {
      direction[across] = -direction[across];
    } else {
      return;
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
  std::vector<Box> places;  ///< The source, and then each target or dye that is small.
  double least_width = 0;   ///< The cells around those places are this wide.
};

/// A mesh of at most `most_cells`, with planes at the landmarks' and with cells that widen away
/// from their places.
Mesh first_mesh(const Landmarks& landmarks, std::size_t most_cells);

/// What a solution says of the cells between two neighbouring planes. `octaves` and `depth` are
/// means over the collisions there, each of which is weighted by its importance.
struct Slab {
  double share = 0;    ///< The slab has this share of all such collisions.
  double octaves = 0;  ///< The importance changes by so many factors of 2 across it.
  double depth = 0;    ///< It is so many transport free paths thick.
};
using Slabs = std::array<std::vector<Slab>, 3>;

/// Marks the slabs about each detector and point, so that they are cut to its size. A solution
/// cannot ask for that itself, since a coarse mesh may miss the surface that such a target is on.
void resolve_places(Slabs& slabs, const Mesh& mesh, const Landmarks& landmarks);

/// Cuts up the slabs across which the importance changes most, as far as `most_cells` allows.
Mesh refined(const Mesh& mesh, const Slabs& slabs, std::size_t most_cells);

}  // namespace mcsim::importance
