#include "core/scenario/detector.hpp"

#include <cmath>

namespace mcsim {

Detector detector_on_face(const Box& box, int axis, bool is_high) {
  const double diagonal = length_of(box.max - box.min);
  Detector detector;
  detector.position = middle_of(box);
  detector.position[axis] = (is_high ? box.max : box.min)[axis];
  detector.direction = world_axes[(axis + 1) % 3];
  detector.omnidirectional = true;
  // The thin side is just wider than the rounding of a kernel's points.
  for (const Point& side : across(*detector.direction))
    detector.size.push_back(diagonal * (std::abs(side[axis]) > 0.5 ? 1e-5 : 2));
  detector.radius = diagonal;
  return detector;
}

}  // namespace mcsim
