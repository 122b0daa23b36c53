// Cuts a geometry of solids into boxes, each of which is either of one solid throughout or crossed
// by a few curved surfaces. Volumes are then found cell by cell, in time that grows with the
// surfaces rather than with the product of solids and bins.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "core/scenario/geometry.hpp"

namespace mcsim::weighing {

/// A solid, with what the tests need of it worked out once.
struct Body {
  std::size_t number;  ///< Its place among the solids.
  MaterialIndex material;
  const Shape* shape;
  Box bounds;
  // A sphere is held as a cylinder whose axis and length are zero. A box has a radius of zero.
  Point from{}, axis{};
  double length = 0, radius = 0;

  [[nodiscard]] bool is_box() const { return radius == 0; }
  /// The part of `point - from` that is at right angles to the axis.
  [[nodiscard]] Point sideways(const Point& point) const;
};

/// The solids are plain, and must outlive the bodies.
std::vector<Body> bodies_of(const std::vector<Solid>& solids);

/// How much of the box lies in the body. Faces that differ only by rounding count as one, and a box
/// that narrowly misses a cylinder may be given `part`.
Overlap overlap(const Body& body, const Box& box);

/// A box, with the bodies that decide what is in it.
struct Cell {
  Box box;
  std::vector<const Body*> clips;    ///< Nothing outside any of these counts. The world is one.
  const Body* filling;               ///< This body fills whatever the cutting ones leave.
  std::vector<const Body*> cutting;  ///< A later one overrides an earlier one.

  /// The clips and then the cutting bodies.
  [[nodiscard]] std::vector<const Body*> surfaces() const;
  [[nodiscard]] std::size_t surface_count() const { return clips.size() + cutting.size(); }
  /// Whether all its slices across z are alike.
  [[nodiscard]] bool is_prism() const;
};

/// Returns the cell around body `number`, which all the later bodies may cut. The caller narrows
/// it.
Cell cell_of(const std::vector<Body>& bodies, std::size_t number);

/// A part of a cell, without the bodies that play no part in it. Nothing if it is clipped away.
std::optional<Cell> narrowed(const Cell& cell, const Box& box);

struct Plane {
  int axis;
  double at;
};

/// Gives a plane at which the caller needs a cell to be split.
using Splitter = std::function<std::optional<Plane>(const Cell&)>;
/// Takes a cell that no box crosses, with its share of the effort. Returns whether to go on.
using CellVisitor = std::function<bool(const Cell&, double effort)>;

/// Splits a narrowed cell until its parts are simple, and visits each. Returns false if the visitor
/// has stopped.
bool subdivide(const Cell& cell, double effort, const Splitter& splitter, const CellVisitor& visit);

}  // namespace mcsim::weighing
