// A closed surface of triangles.
#pragma once

#include "core/kernel/geometry/cell_grid.hpp"
#include "core/kernel/geometry/chords.hpp"

namespace mcsim {

/// Its corners go anticlockwise as seen from outside.
struct alignas(16) Triangle {
  Vec3<float> a, b, c, normal;
};

/// Twice the signed area that the edge from a to b spans about the origin. The two triangles at an
/// edge get exactly opposite values, so no ray passes between them.
MCSIM_INLINE float edge_area(const Vec3<float>& a, const Vec3<float>& b) {
  return a.x * b.y - a.y * b.x;
}

/// Which side of that edge the origin is on. An origin on the edge counts as shifted a little, the
/// same way for all edges, so it is in exactly one of the triangles that meet there.
MCSIM_INLINE bool is_left_of_edge(const Vec3<float>& a, const Vec3<float>& b) {
  if (const float area = edge_area(a, b); area != 0) return area > 0;
  const double exact = double{a.x} * double{b.y} - double{a.y} * double{b.x};
  if (exact != 0) return exact > 0;
  return a.y != b.y ? a.y > b.y : b.x > a.x;
}

/// A ray, as a shear that takes it to the z axis (Woop, Benthin and Wald 2013).
class ShearedRay {
 public:
  template <class Math>
  static MCSIM_INLINE ShearedRay of(const Vec3<float>& point, const Vec3<float>& direction) {
    const Vec3<float> size = magnitudes(direction);
    ShearedRay ray;
    ray.point_ = point;
    ray.axis_ = size.z >= max(size.x, size.y) ? 2 : (size.x >= size.y ? 0 : 1);
    const Vec3<float> turned = ray.turn(direction);
    const float inverse = Math::divide(1.F, turned.z);
    ray.shear_ = {-turned.x * inverse, -turned.y * inverse, inverse};
    return ray;
  }

  /// The distance at which the ray goes in, or out, through the triangle; else `endless`.
  template <class Math>
  [[nodiscard]] MCSIM_INLINE float distance_to(const Triangle& triangle, bool entering) const {
    const Vec3<float> a = apply(triangle.a), b = apply(triangle.b), c = apply(triangle.c);
    const float sign = entering == (shear_.z > 0) ? -1.F : 1.F;
    const float u = sign * edge_area(b, c), v = sign * edge_area(c, a), w = sign * edge_area(a, b);
    if (min(min(u, v), w) < 0 || u + v + w == 0) return endless;
    return Math::divide(fma(u, a.z, fma(v, b.z, w * c.z)), u + v + w);
  }

 private:
  [[nodiscard]] MCSIM_INLINE Vec3<float> turn(const Vec3<float>& v) const {
    if (axis_ == 2) return v;
    return axis_ == 0 ? Vec3<float>{v.y, v.z, v.x} : Vec3<float>{v.z, v.x, v.y};
  }
  [[nodiscard]] MCSIM_INLINE Vec3<float> apply(const Vec3<float>& corner) const {
    const Vec3<float> own = turn(corner - point_);
    return {fma(own.z, shear_.x, own.x), fma(own.z, shear_.y, own.y), own.z * shear_.z};
  }

  Vec3<float> point_{}, shear_{};
  int axis_ = 2;
};

/// The triangles, in a grid. The label of an empty cell is its winding number: how many of the
/// surface's shells are around it, less those of cavities.
struct TriangleMesh {
  static constexpr std::int16_t unlabelled = -0x7FFF;

  const Triangle* triangles;
  CellGrids grids;
  GridCell grid;
  Vec3<float> low, high;  ///< Around all the triangles, with a margin.

  /// The first place between `after` and `limit` at which the ray goes in, or out.
  template <class Math>
  [[nodiscard]] MCSIM_INLINE Contact first(const Vec3<float>& point, const Vec3<float>& direction,
                                           bool entering, float after, float limit) const {
    Chord box;
    box.in_box<Math>(low, high, point, direction);
    const ShearedRay ray = ShearedRay::of<Math>(point, direction);
    Contact best;
    limit = min(limit, box.exit);
    for (float passed = max(max(box.enter, after), 0.F); passed <= min(limit, best.distance);) {
      const Vec3<float> here = along(point, direction, passed);
      const Neighbourhood near = grids.around(grid, here);
      for (const std::uint32_t* item = grids.lists + near.cell.content; *item != end_of_list;
           ++item) {
        const float distance = ray.distance_to<Math>(triangles[*item], entering);
        if (distance > after && distance < best.distance) best = {distance, *item};
      }
      passed = further(passed, near.distance_to_wall<Math>(here, direction));
    }
    return best;
  }

  /// Counts the crossings of a ray along +x, as far as a cell that has its label. Only triangles
  /// for which `counts` holds are seen.
  template <class Math, class Test>
  [[nodiscard]] MCSIM_INLINE int winding_number(Vec3<float> point, Test counts) const {
    int winding = 0;
    while (point.x < high.x) {
      const Neighbourhood near = grids.around(grid, point);
      if (near.is_empty() && near.cell.label != unlabelled) return winding + near.cell.label;
      const auto seen = [&](const Vec3<float>& corner) MCSIM_LAMBDA {
        return Vec3<float>{corner.y - point.y, corner.z - point.z, corner.x};
      };
      for (const std::uint32_t* item = grids.lists + near.cell.content; *item != end_of_list;
           ++item) {
        const Triangle& triangle = triangles[*item];
        const Vec3<float> a = seen(triangle.a), b = seen(triangle.b), c = seen(triangle.c);
        const bool leaves = is_left_of_edge(a, b);
        if (is_left_of_edge(b, c) != leaves || is_left_of_edge(c, a) != leaves || !counts(*item))
          continue;
        const float u = abs(edge_area(b, c)), v = abs(edge_area(c, a)), w = abs(edge_area(a, b));
        const float x =
            a.z + Math::divide(fma(v, b.z - a.z, w * (c.z - a.z)), max(u + v + w, 1e-37F));
        const bool is_a_point = a.x == b.x && a.y == b.y && a.x == c.x && a.y == c.y;
        if (x > point.x && x <= near.high.x && !is_a_point) winding += leaves ? 1 : -1;
      }
      point.x = near.high.x;
    }
    return winding;
  }

  /// Negative inside, and never larger than the distance to the surface. Near the surface a `side`
  /// of 1 or -1 is taken as the sign, which spares a ray.
  template <class Math>
  [[nodiscard]] MCSIM_INLINE float gap(const Vec3<float>& point, float side) const {
    if (const float beyond = gap_to_box(low, high, point); beyond > 0) return beyond;
    const Neighbourhood near = grids.around(grid, point);
    float distance = -gap_to_box(near.low, near.high, point);
    for (const std::uint32_t* item = grids.lists + near.cell.content; *item != end_of_list; ++item)
      distance = min(distance, abs(dot(point - triangles[*item].a, triangles[*item].normal)));
    if (side == 0 || near.is_empty()) {
      const auto all = [](std::uint32_t /*triangle*/) MCSIM_LAMBDA { return true; };
      side = winding_number<Math>(point, all) > 0 ? -1.F : 1.F;
    }
    return side * max(distance, 1 / endless);
  }
};

}  // namespace mcsim
