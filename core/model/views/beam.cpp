#include <algorithm>
#include <cmath>

#include "core/math/host_functions.hpp"
#include "core/model/views/views.hpp"

namespace mcsim {
namespace {

Point scaled(const Point& p, double factor) {
  return {p[0] * factor, p[1] * factor, p[2] * factor};
}

Point normalised(Point p) {
  const double largest = std::max({std::abs(p[0]), std::abs(p[1]), std::abs(p[2])});
  for (double& component : p) component /= largest;  // The squares must not underflow.
  return scaled(p, 1 / std::sqrt(p[0] * p[0] + p[1] * p[1] + p[2] * p[2]));
}

Point cross(const Point& a, const Point& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

}  // namespace

Beam make_beam(const Source& source) {
  const Point axis = normalised(source.direction);
  const Point u =
      normalised(cross(std::abs(axis[1]) < 0.9 ? Point{0, 1, 0} : Point{0, 0, 1}, axis));
  const double radius = source.type == SourceType::gaussian ? source.waist : source.radius;

  Beam beam{.centre = narrow(source.position),
            .axis = narrow(axis),
            .across_u = narrow(scaled(u, radius)),
            .across_v = narrow(scaled(cross(axis, u), radius)),
            .spot = radius > 0 ? Spot::disk : Spot::point,
            .spread = Spread::parallel,
            .cone_versine = 2,
            .enters_directly = source.entry == Entry::direct};
  switch (source.type) {
    case SourceType::pencil:
    case SourceType::disk: break;
    case SourceType::gaussian: beam.spot = Spot::gaussian; break;
    case SourceType::diffuse: beam.spread = Spread::cosine; break;
    case SourceType::isotropic: beam.spread = Spread::cone; break;
    case SourceType::cone:
      beam.spread = Spread::cone;
      beam.cone_versine = narrow(versine_of_degrees(source.half_angle));
      break;
  }
  return beam;
}

}  // namespace mcsim
