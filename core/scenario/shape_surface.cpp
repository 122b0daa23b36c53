#include "core/scenario/shape_surface.hpp"

#include <algorithm>
#include <cmath>

#include "core/scenario/voxel_surface.hpp"

namespace mcsim {
namespace {

/// How far from an edge of the world single precision can still tell a point from it.
double clearance(const Shape& world) {
  const Box bounds = bounds_of(world);
  const double farthest = std::max(std::ranges::max(bounds.max), -std::ranges::min(bounds.min));
  return std::min(farthest * 0x1p-15, thinnest_width(world) / 4);
}

SurfacePoint nearest_on(const Sphere& sphere, const Point& point) {
  const Point offset = sphere.center - point;
  const Point inward = length_of(offset) > 0 ? normalised(offset) : Point{0, 0, 1};
  return {sphere.center - inward * sphere.radius, inward};
}

/// The unit vector from an axis toward a point, which is `offset` from a point of the axis.
Point outward_from(const Point& axis, const Point& offset) {
  const Point sideways = offset - axis * dot(offset, axis);
  return length_of(sideways) > 1e-12 * length_of(offset) ? normalised(sideways) : across(axis)[0];
}

SurfacePoint nearest_on(const Cylinder& cylinder, const Point& point) {
  const double length = length_of(cylinder.to - cylinder.from), margin = clearance(cylinder);
  const Point axis = normalised(cylinder.to - cylinder.from);
  const double height = dot(point - cylinder.from, axis);
  const Point sideways = point - cylinder.from - axis * height;
  const double distance = length_of(sideways);
  // On the axis, `sideways` is only rounding error.
  const Point outward = distance > margin * 0x1p-20 ? normalised(sideways) : across(axis)[0];
  if (distance - cylinder.radius > std::max(-height, height - length)) {
    return {cylinder.from + axis * std::clamp(height, margin, length - margin) +
                outward * cylinder.radius,
            outward * -1};
  }
  const Point offset =
      distance > cylinder.radius - margin ? outward * (cylinder.radius - margin) : sideways;
  if (height <= length / 2) return {cylinder.from + offset, axis};
  return {cylinder.to + offset, axis * -1};
}

std::optional<SurfacePoint> nearest_on(const Box& box, const Boundaries& boundaries,
                                       const Point& point) {
  std::optional<BoxFace> best;
  for (const Side side : all_sides) {
    const BoxFace face{box, side};
    if (!lets_out(boundaries, side)) continue;
    if (!best || face.distance_key(point) < best->distance_key(point)) best = face;
  }
  if (!best) return std::nullopt;
  const double margin = clearance(box);
  return SurfacePoint{best->nearest(point, {margin, margin, margin}), best->side.inward()};
}

SurfacePoint nearest_on(const Box& box, const Point& point) {
  return nearest_on(box, {}, point).value();
}

SurfacePoint nearest_on(const Cone& cone, const Point& point) {
  const Point axis = normalised(cone.to - cone.from),
              outward = outward_from(axis, point - cone.from);
  const std::array corners{cone.from, cone.from + outward * cone.radii[0],
                           cone.to + outward * cone.radii[1], cone.to};
  const double margin = clearance(cone);
  SurfacePoint best{{infinity, 0, 0}, {}};
  for (std::size_t side = 0; side < 3; ++side) {
    const double length = length_of(corners[side + 1] - corners[side]);
    if (length <= 2 * margin) continue;
    const Point way = normalised(corners[side + 1] - corners[side]);
    const double along = std::clamp(dot(point - corners[side], way), side == 0 ? 0 : margin,
                                    side == 2 ? length : length - margin);
    const Point position = corners[side] + way * along;
    if (length_of(position - point) < length_of(best.position - point))
      best = {position, axis * dot(way, outward) - outward * dot(way, axis)};
  }
  return best;
}

SurfacePoint nearest_on(const Torus& torus, const Point& point) {
  const Point outward = outward_from(normalised(torus.axis), point - torus.center);
  return nearest_on(Sphere{torus.center + outward * torus.radii[0], torus.radii[1]}, point);
}

SurfacePoint nearest_on(const HalfSpace& half, const Point& point) {
  const Point normal = normalised(half.normal);
  return {point - normal * dot(point - half.point, normal), normal * -1};
}

/// Drops onto the surface by Newton's method, and slides along it while that brings it nearer.
SurfacePoint nearest_on(const Quadric& quadric, const Point& point) {
  const auto dropped = [&](Point place) {
    for (int step = 0; step < 100; ++step) {
      const Point slope = quadric.gradient(place);
      place = slope == Point{} ? place - Point{0, 0, 1e-6}
                               : place - slope * (quadric.value(place) / dot(slope, slope));
    }
    return place;
  };
  Point best = dropped(point);
  double share = 1;
  for (int step = 0; step < 500 && share > 1e-9; ++step) {
    const Point normal = normalised(quadric.gradient(best)), offset = point - best;
    const Point next = dropped(best + (offset - normal * dot(offset, normal)) * share);
    const bool is_nearer = length_of(point - next) < length_of(offset);
    if (is_nearer) best = next;
    share *= is_nearer ? 1.25 : 0.5;
  }
  return {best, normalised(quadric.gradient(best)) * -1};
}

SurfacePoint nearest_on(const Ellipsoid& ellipsoid, const Point& point) {
  const auto [a, b, c] = ellipsoid.radii;
  const Quadric quadric{.xx = 1 / (a * a), .yy = 1 / (b * b), .zz = 1 / (c * c), .constant = -1};
  const auto [position, direction] = nearest_on(quadric, point - ellipsoid.center);
  return {position + ellipsoid.center, direction};
}

SurfacePoint nearest_on(const SurfaceMesh& mesh, const Point& point) {
  const auto [position, direction] = mesh.surface->nearest(point * (1 / mesh.scale));
  return {position * mesh.scale, direction};
}

/// Adds the nearest point on each of the shapes that this one is made of.
void add_candidates(const Shape& shape, const Pose& pose, const Point& point,
                    std::vector<SurfacePoint>& found) {
  std::visit(
      Overloaded{[&](const Combination& combination) {
                   for (const Operand& operand : combination.operands)
                     add_candidates(operand.shape, pose, point, found);
                 },
                 [&](const Moved& moved) {
                   add_candidates(moved.operand->shape, pose.holding(moved.pose), point, found);
                 },
                 [&](const auto& kind) {
                   const auto [position, direction] = nearest_on(kind, pose.own_point(point));
                   found.push_back({pose.outer_point(position), pose.outer_vector(direction)});
                 }},
      shape);
}

/// The nearest point of a part's surface may be no point of the whole. Then the nearest is at an
/// edge, which is found by going on from there to the other parts.
std::optional<SurfacePoint> search_parts(const Shape& shape, const Point& point,
                                         const Point& first) {
  constexpr std::size_t most_starts = 16;
  const double margin = clearance(shape);
  const auto distance_of = [&](const SurfacePoint& one) { return length_of(one.position - point); };
  std::optional<SurfacePoint> best;
  std::vector<Point> starts{first};
  for (int round = 0; round < 6; ++round) {
    std::vector<SurfacePoint> candidates;
    for (const Point& start : starts) add_candidates(shape, {}, start, candidates);
    std::erase_if(candidates,
                  [&](const SurfacePoint& one) { return !std::isfinite(distance_of(one)); });
    std::ranges::stable_sort(candidates, {}, distance_of);
    const std::vector<Point> tried = std::exchange(starts, {});
    for (const SurfacePoint& candidate : candidates) {
      const Point &position = candidate.position, &direction = candidate.direction;
      if (best && distance_of({position, {}}) >= distance_of(*best) - margin) break;
      const Point step = direction * (margin / 4);
      const bool is_ahead = contains(shape, position + step);
      const auto is_near = [&](const Point& start) {
        return length_of(start - position) < 2 * margin;
      };
      if (is_ahead != contains(shape, position - step)) {
        best = {position, is_ahead ? direction : direction * -1};
      } else if (starts.size() < most_starts && std::ranges::none_of(tried, is_near) &&
                 std::ranges::none_of(starts, is_near)) {
        starts.insert(starts.end(), {position + step * 4, position - step * 4});
      }
    }
  }
  return best;
}

/// Where the line from `point` to the nearest node of a grid on the other side of the surface
/// crosses that surface.
std::optional<Point> nearby_crossing(const Shape& shape, const Point& point) {
  constexpr int cells = 32;
  const Box bounds = bounds_of(shape);
  const bool is_inside = contains(shape, point);
  std::optional<Point> beyond;
  // The outer nodes lie beyond the bounds.
  for (int node = 0; node < cells * cells * cells; ++node) {
    const std::array index{node % cells, node / cells % cells, node / (cells * cells)};
    Point place = bounds.min;
    for (int axis = 0; axis < 3; ++axis)
      place[axis] += (bounds.max[axis] - bounds.min[axis]) * (index[axis] - 0.5) / (cells - 2);
    const bool is_nearer = !beyond || length_of(place - point) < length_of(*beyond - point);
    if (is_nearer && contains(shape, place) != is_inside) beyond = place;
  }
  Point before = point;
  for (int step = 0; beyond && step < 40; ++step) {
    const Point middle = (before + *beyond) * 0.5;
    (contains(shape, middle) == is_inside ? before : *beyond) = middle;
  }
  return beyond;
}

/// The search can stall among surfaces that are no part of the whole, such as a face that a hole
/// shares with its body. It then starts again from a point that surely is.
std::optional<SurfacePoint> nearest_on_parts(const Shape& shape, const Point& point) {
  if (const auto found = search_parts(shape, point, point)) return found;
  const std::optional<Point> crossing = nearby_crossing(shape, point);
  return crossing ? search_parts(shape, point, *crossing) : std::nullopt;
}

}  // namespace

std::optional<SurfacePoint> nearest_on_shape(const Shape& shape, const Boundaries& boundaries,
                                             const Point& point) {
  if (const auto* box = std::get_if<Box>(&shape)) return nearest_on(*box, boundaries, point);
  const auto* moved = std::get_if<Moved>(&shape);
  if (std::holds_alternative<Combination>(moved ? moved->operand->shape : shape))
    return nearest_on_parts(shape, point);
  std::vector<SurfacePoint> found;
  add_candidates(shape, {}, point, found);
  return found.front();
}

}  // namespace mcsim
