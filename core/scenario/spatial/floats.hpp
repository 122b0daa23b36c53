// Between the host's doubles and the floats that kernels read.
#pragma once

#include <cmath>

#include "core/kernel/math/vec3.hpp"
#include "core/scenario/points.hpp"

namespace mcsim {

/// Rounds to float, with `endless` for infinity.
inline float narrow(double value) {
  return std::abs(value) > endless ? (value > 0 ? endless : -endless) : static_cast<float>(value);
}

inline Vec3<float> narrow(const Point& point) {
  return {narrow(point[0]), narrow(point[1]), narrow(point[2])};
}

inline Point widen(const Vec3<float>& point) { return {point.x, point.y, point.z}; }

}  // namespace mcsim
