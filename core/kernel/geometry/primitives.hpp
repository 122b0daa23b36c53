// The shapes that compound solids are made of, each in a frame of its own.
#pragma once

#include "core/kernel/geometry/triangles.hpp"

namespace mcsim {

/// The origin and the unit axes of a shape or a lattice, in the coordinates of what holds it.
using OwnFrame = RigidFrame<float>;

/// A surface, as seen from a point that is nearly on it.
struct Tangent {
  Vec3<float> normal;  ///< Outward, and of unit length.
  float offset;        ///< How far the point is outside.
  bool is_flat;
};

/// Where a t^2 + 2 b t + c falls through 0 if `entering`, or rises through it; else `endless`.
template <class Math>
MCSIM_INLINE float oriented_root(float a, float b, float c, bool entering) {
  const float discriminant = fma(b, b, -a * c);
  if (discriminant < 0) return endless;
  const float root = entering ? -Math::root(discriminant) : Math::root(discriminant);
  // Of the root's two forms, this is the one in which nothing cancels.
  const bool is_direct = root * b < 0 || b == 0;
  const float divisor = is_direct ? a : -b - root;
  return abs(divisor) < 1 / endless ? endless : Math::divide(is_direct ? root - b : c, divisor);
}

// Each kind of shape has these, in its own frame:
//   gap(point)               negative inside, and never larger than the distance to the surface
//   first(point, direction, entering, after, ...)
//                            the first Contact past `after` at which a ray goes in, or out
//   tangent(point, surface)

/// A half space is a box whose other faces are endlessly far.
struct Block {
  Vec3<float> low, high;

  template <class Math>
  [[nodiscard]] MCSIM_INLINE Contact first(const Vec3<float>& point, const Vec3<float>& direction,
                                           bool entering) const {
    Chord chord;
    chord.in_box<Math>(low, high, point, direction);
    if (!chord.exists()) return {};
    return entering ? Contact{chord.enter, chord.enter_surface}
                    : Contact{chord.exit, chord.exit_surface};
  }

  [[nodiscard]] MCSIM_INLINE Tangent tangent(const Vec3<float>& point,
                                             std::uint32_t surface) const {
    const float sign = surface % 2 == 0 ? -1.F : 1.F;
    const std::uint32_t axis = surface / 2;
    const Vec3<float> offset = point - (sign < 0 ? low : high);
    return {{axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0},
            sign * (axis == 0 ? offset.x : (axis == 1 ? offset.y : offset.z)),
            true};
  }
};

/// A cone about z with flat ends, which are its surfaces 0 and 1. With no slope it is a cylinder.
struct Frustum {
  static constexpr std::uint32_t side = 2;

  float radius, slope;  ///< The radius at z = 0, and its rise along z.
  float cosine;         ///< The cosine of the slope's angle.
  float bottom, top;

  template <class Math>
  [[nodiscard]] MCSIM_INLINE float gap_to_side(const Vec3<float>& p) const {
    return (Math::root(fma(p.x, p.x, p.y * p.y)) - fma(slope, p.z, radius)) * cosine;
  }
  template <class Math>
  [[nodiscard]] MCSIM_INLINE float gap(const Vec3<float>& point) const {
    return max(gap_to_side<Math>(point), max(bottom - point.z, point.z - top));
  }

  /// Each surface reaches `slack` past the rim, so that no ray slips between them.
  template <class Math>
  [[nodiscard]] MCSIM_INLINE Contact first(const Vec3<float>& point, const Vec3<float>& d,
                                           bool entering, float slack) const {
    Chord slab;
    slab.between<Math>(bottom, top, point.z, d.z, 0);
    if (!slab.exists()) return {};
    const float at_end = entering ? slab.enter : slab.exit;
    if (abs(at_end) < endless && gap_to_side<Math>(along(point, d, at_end)) <= slack)
      return {at_end, entering ? slab.enter_surface : slab.exit_surface};
    // Working from the nearest approach to the axis keeps the precision of a thin cone.
    const float across = fma(d.x, d.x, d.y * d.y);
    const float nearest =
        across > 1e-6F ? Math::divide(-fma(point.x, d.x, point.y * d.y), across) : 0;
    const float start = min(max(nearest, slab.enter), slab.exit);
    const Vec3<float> p = along(point, d, start);
    const float r = fma(slope, p.z, radius), rise = slope * d.z;
    const float a = fma(-rise, rise, across), b = fma(p.x, d.x, fma(p.y, d.y, -r * rise));
    float root = oriented_root<Math>(a, b, fma(p.x, p.x, fma(p.y, p.y, -r * r)), entering);
    // A ray that is steeper than the side always meets it, but at the apex rounding may say not.
    if (root == endless && a < 0) root = Math::divide(-b, a);
    if (a < 0 && entering != (rise > 0)) return {};
    const float z = fma(root, d.z, p.z);
    return root < endless && z >= bottom - slack && z <= top + slack ? Contact{start + root, side}
                                                                     : Contact{};
  }

  template <class Math>
  [[nodiscard]] MCSIM_INLINE Tangent tangent(const Vec3<float>& p, std::uint32_t surface) const {
    if (surface == 0) return {{0, 0, -1}, bottom - p.z, true};
    if (surface == 1) return {{0, 0, 1}, p.z - top, true};
    const Vec3<float> outward = unit<Math>(Vec3<float>{p.x, p.y, 0});
    return {unit<Math>(Vec3<float>{outward.x, outward.y, -slope}), gap_to_side<Math>(p), false};
  }
};

/// A torus about z.
struct Ring {
  float major, minor;

  template <class Math>
  [[nodiscard]] MCSIM_INLINE float gap(const Vec3<float>& p) const {
    const float across = Math::root(fma(p.x, p.x, p.y * p.y)) - major;
    return Math::root(fma(across, across, p.z * p.z)) - minor;
  }

  /// The quartic has at most one root between two of its turning points, and so has its slope
  /// between two inflections, which are known (Yuksel 2022). The quartic itself cancels badly, so
  /// its sign is taken from the gap.
  template <class Math>
  [[nodiscard]] MCSIM_INLINE Contact first(const Vec3<float>& point, const Vec3<float>& d,
                                           bool entering, float after, float limit) const {
    Chord hull;
    hull.within<Math>(1.01F * (major + minor), point, d, 0);
    hull.between<Math>(-1.01F * minor, 1.01F * minor, point.z, d.z, 0);
    hull.narrow(after, 0, limit, 0);
    if (!hull.exists()) return {};
    const float middle = -dot(point, d), inverse = Math::divide(1.F, major);
    const Vec3<float> m = along(point, d, middle) * inverse;
    const float thinness = minor * inverse;
    const float p = dot(m, m) + fma(-thinness, thinness, 1.F) - 2 * fma(d.x, d.x, d.y * d.y);
    const float q = -2 * fma(m.x, d.x, m.y * d.y);
    const auto rises = [&](float t) MCSIM_LAMBDA {
      const float s = (t - middle) * inverse;
      return fma(fma(s, s, p), s, q) > 0;
    };
    const auto is_past = [&](float t) MCSIM_LAMBDA {
      return (gap<Math>(along(point, d, t)) <= 0) == entering;
    };
    const float inflection = major * Math::root(max(p * (-1.F / 3), 0.F));
    float from = hull.enter;
    for (int piece = 0; piece < 6; ++piece) {
      const float end =
          piece < 2 ? middle - inflection : (piece < 4 ? middle + inflection : endless);
      float to = min(end, hull.exit);
      if (to <= from) continue;
      if (piece % 2 == 0 && rises(from) != rises(to)) to = bisect(from, to, rises);
      if (!is_past(from) && is_past(to)) return {bisect(from, to, is_past), 0};
      from = to;
    }
    return {};
  }

  template <class Math>
  [[nodiscard]] MCSIM_INLINE Tangent tangent(const Vec3<float>& p) const {
    return {unit<Math>(along(p, unit<Math>(Vec3<float>{p.x, p.y, 0}), -major)), gap<Math>(p),
            false};
  }

 private:
  /// Returns the first place at which `test` gives what it gives at `high`.
  template <class Test>
  static MCSIM_INLINE float bisect(float low, float high, Test test) {
    const bool wanted = test(high);
    for (int halving = 0; halving < 24; ++halving) {
      const float middle = 0.5F * (low + high);
      (test(middle) == wanted ? high : low) = middle;
    }
    return high;
  }
};

/// Any quadric, along its principal axes: where squares . p^2 + 2 linear . p + constant <= 0.
struct PrincipalQuadric {
  Vec3<float> squares, linear;
  float constant;

  [[nodiscard]] MCSIM_INLINE Vec3<float> half_gradient(const Vec3<float>& p) const {
    return product(squares, p) + linear;
  }
  [[nodiscard]] MCSIM_INLINE float value(const Vec3<float>& p) const {
    return dot(half_gradient(p) + linear, p) + constant;
  }

  /// The distance in which the value could reach 0 at its steepest.
  template <class Math>
  [[nodiscard]] MCSIM_INLINE float gap(const Vec3<float>& p) const {
    const float f = value(p), steepness = dot(half_gradient(p), half_gradient(p));
    const Vec3<float> toward = squares * (f > 0 ? -1.F : 1.F);
    const float bend = max(max(max(toward.x, toward.y), toward.z), 0.F);
    return Math::divide(
        f, max(Math::root(steepness) + Math::root(fma(bend, abs(f), steepness)), 1e-18F));
  }

  template <class Math>
  [[nodiscard]] MCSIM_INLINE Contact first(const Vec3<float>& point, const Vec3<float>& d,
                                           bool entering) const {
    const float a = dot(product(squares, d), d);
    // From where the value is least, a small and distant surface keeps its precision.
    const float turn = a > 1e-12F ? Math::divide(-dot(half_gradient(point), d), a) : 0;
    const Vec3<float> moved = along(point, d, turn);
    const bool helps = abs(value(moved)) < abs(value(point));
    const Vec3<float> p = helps ? moved : point;
    const float root = oriented_root<Math>(a, dot(half_gradient(p), d), value(p), entering);
    return {helps ? root + turn : root, 0};
  }

  template <class Math>
  [[nodiscard]] MCSIM_INLINE Tangent tangent(const Vec3<float>& p) const {
    const Vec3<float> slope = half_gradient(p);
    const float size = Math::root(dot(slope, slope));
    if (size == 0) return {{0, 0, 1}, 0, false};
    return {slope * Math::divide(1.F, size), gap<Math>(p), dot(squares, squares) == 0};
  }
};

/// One of the above, or a mesh.
struct Primitive {
  enum class Kind : std::uint32_t { block, frustum, ring, quadric, mesh };
  struct ScaledMesh {
    std::uint32_t number;
    float scale, inverse_scale;
  };

  OwnFrame frame;
  Kind kind;
  union {
    Block block;
    Frustum frustum;
    Ring ring;
    PrincipalQuadric quadric;
    ScaledMesh mesh;
  };

  /// See TriangleMesh for `side`.
  template <class Math>
  [[nodiscard]] MCSIM_INLINE float gap(const TriangleMesh* meshes, const Vec3<float>& point,
                                       float side) const {
    const Vec3<float> own = frame.own_point(point);
    switch (kind) {
      case Kind::block: return gap_to_box(block.low, block.high, own);
      case Kind::frustum: return frustum.gap<Math>(own);
      case Kind::ring: return ring.gap<Math>(own);
      case Kind::quadric: return quadric.gap<Math>(own);
      case Kind::mesh: break;
    }
    return mesh.scale * meshes[mesh.number].gap<Math>(own * mesh.inverse_scale, side);
  }

  /// It may give a contact that is not past `after`, or is beyond `limit`, if it has no other.
  template <class Math>
  [[nodiscard]] MCSIM_INLINE Contact first(const TriangleMesh* meshes, const Vec3<float>& point,
                                           const Vec3<float>& direction, bool entering, float after,
                                           float limit, float slack) const {
    const Vec3<float> own = frame.own_point(point), heading = frame.own_vector(direction);
    switch (kind) {
      case Kind::block: return block.first<Math>(own, heading, entering);
      case Kind::frustum: return frustum.first<Math>(own, heading, entering, slack);
      case Kind::ring: return ring.first<Math>(own, heading, entering, after, limit);
      case Kind::quadric: return quadric.first<Math>(own, heading, entering);
      case Kind::mesh: break;
    }
    return meshes[mesh.number].first<Math>(own * mesh.inverse_scale, heading * mesh.inverse_scale,
                                           entering, after, limit);
  }

  template <class Math>
  [[nodiscard]] MCSIM_INLINE Tangent tangent(const TriangleMesh* meshes, const Vec3<float>& point,
                                             std::uint32_t surface) const {
    const Vec3<float> own = frame.own_point(point);
    Tangent found{};
    switch (kind) {
      case Kind::block: found = block.tangent(own, surface); break;
      case Kind::frustum: found = frustum.tangent<Math>(own, surface); break;
      case Kind::ring: found = ring.tangent<Math>(own); break;
      case Kind::quadric: found = quadric.tangent<Math>(own); break;
      case Kind::mesh: {
        const Triangle& triangle = meshes[mesh.number].triangles[surface];
        found = {triangle.normal, dot(along(own, triangle.a, -mesh.scale), triangle.normal), true};
      }
    }
    return {frame.outer_vector(found.normal), found.offset, found.is_flat};
  }
};

}  // namespace mcsim
