// From loose triangles to shells that are closed and consistently wound.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/scenario/points.hpp"

namespace mcsim {

inline constexpr std::size_t max_triangles = 20'000'000;

/// Triangles as a file has them. Vertices may be repeated, and each may be wound either way.
struct TriangleSoup {
  std::vector<Point> vertices;
  std::vector<std::array<std::uint32_t, 3>> triangles;
};

/// Joins vertices that coincide, drops triangles that have no three corners left, and winds each
/// shell so that it faces outward. Returns the number of each triangle's shell. Throws InputError,
/// with the place, if the surface is open, not manifold or one-sided.
std::vector<std::uint32_t> weld(TriangleSoup& soup);

/// For each point, the number of the first that is equal to it.
std::vector<std::uint32_t> first_of_equals(const std::vector<Point>& points);

/// Such as "[1, 2.5, 0]", for a message.
std::string place_text(const Point& point);

}  // namespace mcsim
