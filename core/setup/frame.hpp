// The coordinates that kernels work in. Floats are finest near 0, so the origin goes where a
// scenario needs them most, and everything is moved there in doubles before it is rounded.
#pragma once

#include <string>
#include <vector>

#include "core/scenario/scenario.hpp"

namespace mcsim {

/// A shift and a rotation from the world's coordinates to the kernel's, and a shift of time.
struct Frame {
  Point origin{};          ///< This is given in the world's coordinates.
  Axes axes = world_axes;  ///< They follow the voxel grid, if there is one.
  double epoch = 0;  ///< The time that kernels count as 0: when distant light is about to land.

  /// These take points and directions from the world to the frame, and back.
  [[nodiscard]] Point point(const Point& world) const { return vector(world - origin); }
  [[nodiscard]] Point vector(const Point& world) const;
  [[nodiscard]] Point world_point(const Point& own) const { return origin + world_vector(own); }
  [[nodiscard]] Point world_vector(const Point& own) const;

  bool operator==(const Frame&) const = default;
};

/// Chooses the frame from the geometry, the materials and the source alone, so that a tally or a
/// detector changes no path. It is the world's own wherever that is nearly as good as any.
Frame frame_of(const Scenario& scenario);

/// The frame's origin in the coordinates of `bounds_of(geometry)`, which are an oblique grid's own.
Point origin_in(const Geometry& geometry, const Frame& frame);

/// Whether the beam's rays need doubles for their flight to the geometry.
bool is_distant(const Scenario& scenario, const Source& beam);

/// Returns the time that such a ray takes for a unit length of its flight to the geometry.
double slowness_of_flight_in(const Scenario& scenario, const Source& beam);

/// Whether floats in the world's own coordinates would get the scenario wrong by 0.1% or more.
bool needs_shifted_origin(const Scenario& scenario);

/// Returns what floats cannot resolve in one case even in its frame, each with the ratio and a
/// remedy.
std::vector<std::string> precision_warnings(const Scenario& scenario);

}  // namespace mcsim
