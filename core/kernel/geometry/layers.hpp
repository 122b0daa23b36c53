// Flat layers, stacked toward +z and unbounded in x and y.
#pragma once

#include "core/kernel/geometry/face.hpp"
#include "core/kernel/math/search.hpp"
#include "core/kernel/math/vec3.hpp"

namespace mcsim {

/// One layer, or the surroundings on one side. `number` is its own place in `Layers::slabs`.
template <class Real>
struct Slab {
  Real top, thickness;
  Word<Real> medium;
  Word<Real> number;
};

/// A stack of layers, as in MCML (Wang, Jacques and Zheng 1995). A location carries its layer, so a
/// flight reads no table, and the next face is one division away.
struct Layers {
  static constexpr const char* type_name = "Layers";
  static constexpr bool is_stack = true;
  static constexpr std::uint32_t features = feature::all & ~feature::woodcock;

  /// The surroundings above, `count` layers and the surroundings below; those two have no
  /// thickness.
  const Slab<float>* slabs;
  const float* tops;  ///< The top of each layer, without the surroundings.
  std::uint32_t count;
  float top, bottom;
  /// -1 or 1 if the source's centre is at or beyond the top or the bottom, else 0.
  int source_side;

  template <class Real>
  struct Location {
    /// z is from the slab's top, so that a deep, thin layer keeps its precision.
    Vec3<Real> local;
    Slab<Real> slab;

    [[nodiscard]] MCSIM_INLINE Vec3<Real> point() const {
      return {local.x, local.y, local.z + slab.top};
    }
    [[nodiscard]] MCSIM_INLINE Word<Real> medium() const { return slab.medium; }
  };

  template <class Real>
  struct Face {
    Slab<Real> next;
    Word<Real> kind;

    [[nodiscard]] MCSIM_INLINE Word<Real> medium() const { return next.medium; }
    [[nodiscard]] MCSIM_INLINE Vec3<Real> normal(const Vec3<Real>& direction) const {
      return {Real{}, Real{}, direction.z > 0.F ? splat<Real>(1.F) : splat<Real>(-1.F)};
    }
    [[nodiscard]] MCSIM_INLINE Real cosine(const Vec3<Real>& direction) const {
      return abs(direction.z);
    }

    [[nodiscard]] MCSIM_INLINE Vec3<Real> redirect(const Vec3<Real>& direction, Real scale,
                                                   Real new_cosine) const {
      return {direction.x * scale, direction.y * scale,
              direction.z > 0.F ? new_cosine : -new_cosine};
    }
  };

  template <class Math, class Real>
  MCSIM_INLINE Approach<Real> start(Mask<Real> mask, Location<Real>& location,
                                    const Vec3<Real>& point, const Vec3<Real>& direction) const {
    const Mask<Real> down = direction.z > 0.F;
    const Mask<Real> up = direction.z < 0.F;
    // A tilted beam from outside is drawn partly below the surface; that part is taken back out.
    const Mask<Real> above =
        point.z <= top || (down && point.z < (source_side < 0 ? endless : top));
    const Mask<Real> below =
        !above && (point.z >= bottom || (up && point.z > (source_side > 0 ? top : endless)));
    const Mask<Real> meets = (above && down) || (below && up);
    const Mask<Real> inside = !above && !below;

    Word<Real> number = find_interval(mask && inside, tops, count, point.z) + 1U;
    set(above, number, 0U);
    set(below, number, count + 1);
    gather(mask, location.slab, slabs, number);
    // A ray that starts on an inner face belongs to the layer that it points into.
    gather(mask && inside && up && point.z == location.slab.top, location.slab, slabs, number - 1U);

    const Real distance = meets ? Math::divide(location.slab.top - point.z, direction.z) : Real{};
    Vec3<Real> local = along(point, direction, distance);
    local.z = meets ? Real{} : point.z - location.slab.top;
    set(mask, location.local, local);

    Word<Real> missed{};
    set(above && !meets, missed, face::leaves | face::top);
    set(below && !meets, missed, face::leaves | face::bottom);
    return {max(distance, 0.F), !inside, missed};
  }

  template <class Math, class Real>
  MCSIM_INLINE Real distance_to_face(Mask<Real> /*mask*/, const Location<Real>& location,
                                     const Vec3<Real>& direction, Real /*reach*/) const {
    return distance_to_exit<Math>(Real{}, location.slab.thickness, location.local.z, direction.z);
  }

  template <class Real>
  MCSIM_INLINE void move(Location<Real>& location, const Vec3<Real>& direction,
                         Real distance) const {
    location.local = along(location.local, direction, distance);
  }

  /// Bins round upward, so only the lower face of a layer needs a margin.
  template <class Real>
  [[nodiscard]] MCSIM_INLINE Vec3<Real> inner_point(const Location<Real>& location) const {
    const Slab<Real>& slab = location.slab;
    const Real deepest = fma(abs(slab.top) + slab.thickness, -0x1p-20F, slab.thickness);
    return {location.local.x, location.local.y, min(location.local.z, deepest) + slab.top};
  }

  template <class Math, class Real>
  MCSIM_INLINE Face<Real> reach_face(Mask<Real> mask, Location<Real>& location,
                                     const Vec3<Real>& direction) const {
    const Mask<Real> down = direction.z > 0.F;
    set(mask, location.local.z, down ? location.slab.thickness : Real{});
    const Word<Real> number = down ? location.slab.number + 1U : location.slab.number - 1U;
    MCSIM_ASSERT(mask, number <= count + 1);
    Face<Real> face{};
    gather(mask, face.next, slabs, number);
    set(number == 0U, face.kind, face::leaves | face::top);
    set(number > count, face.kind, face::leaves | face::bottom);
    return face;
  }

  template <class Real>
  MCSIM_INLINE void enter(Mask<Real> mask, Location<Real>& location, const Face<Real>& face) const {
    set(mask, location.local.z,
        face.next.number > location.slab.number ? Real{} : face.next.thickness);
    set_members<Real>(mask, location.slab, face.next);
  }

  [[nodiscard]] MCSIM_INLINE std::uint32_t medium_at(const Vec3<float>& point) const {
    if (point.z < top || point.z > bottom) return no_medium;
    return slabs[find_interval(true, tops, count, point.z) + 1].medium;
  }
};

}  // namespace mcsim
