// Points that cover a square or a box evenly, however many of them are taken. Each step is a power
// of one irrational number, so no two points share a coordinate (Roberts 2018).
#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "core/scenario/shapes.hpp"

namespace mcsim {

/// Returns the point with this number in the unit square.
inline std::array<double, 2> even_point(int number) {
  return {std::fmod(0.5 + number * 0.7548776662466927, 1.0),
          std::fmod(0.5 + number * 0.5698402909980532, 1.0)};
}

/// Returns the point with this number in a finite box.
inline Point even_point(const Box& box, std::uint64_t number) {
  constexpr Point steps{0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
  Point point = box.min;
  for (int axis = 0; axis < 3; ++axis) {
    const double turns = 0.5 + steps[axis] * static_cast<double>(number);
    point[axis] += (turns - std::floor(turns)) * (box.max[axis] - box.min[axis]);
  }
  return point;
}

}  // namespace mcsim
