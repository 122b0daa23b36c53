// The nearest point on the surface of a shape.
#pragma once

#include "core/scenario/surface.hpp"

namespace mcsim {

/// Does what Surface::nearest does, and gives the inward normal. Only a box heeds `boundaries`.
std::optional<SurfacePoint> nearest_on_shape(const Shape& shape, const Boundaries& boundaries,
                                             const Point& point);

}  // namespace mcsim
