// Constructive solid geometry: unions and intersections of primitives and of their complements.
#pragma once

#include "core/kernel/geometry/primitives.hpp"

namespace mcsim {

/// One primitive of an expression, in postfix order.
struct Term {
  static constexpr std::uint32_t deepest = 16;

  Primitive primitive;
  bool is_complement;
  std::uint8_t merges;   ///< How many operations follow it.
  std::uint16_t unions;  ///< A bit for each, from the lowest: a union, or else an intersection.
};

/// A whole expression. A difference is an intersection with complements, so the solid is entered
/// only where one of its terms is.
struct Compound {
  const Term* terms;
  std::uint32_t count;
  const TriangleMesh* meshes;
};

/// Where a ray crosses the surface of a solid.
struct Crossing {
  float distance;
  Tangent tangent;  ///< At the point that far along the ray, or at its start if that is negative.
};

/// A point that is surely beyond a face, even at an edge: `step` along its normal, which points
/// onward, and further along the ray.
MCSIM_INLINE Vec3<float> leaning_past(const Vec3<float>& point, const Vec3<float>& onward,
                                      const Vec3<float>& direction, float step) {
  return along(along(point, onward, step), direction, 2 * step);
}

/// Negative inside, and never larger than the distance to the surface. `side` is the sign that the
/// caller expects, or 0.
template <class Math>
MCSIM_CALLED float gap_to(Compound compound, Vec3<float> point, float side) {
  MCSIM_LANES_MAY_PART(compound.count == 0);
  float waiting[Term::deepest + 1];
  std::uint32_t depth = 0;
  float gap = 0;
  for (const Term* term = compound.terms; term != compound.terms + compound.count; ++term) {
    waiting[depth++] = gap;
    gap = term->primitive.gap<Math>(compound.meshes, point, compound.count == 1 ? side : 0);
    if (term->is_complement) gap = -gap;
    for (std::uint32_t merge = 0; merge < term->merges; ++merge) {
      const float other = waiting[--depth];
      gap = (term->unions >> merge & 1U) != 0 ? min(gap, other) : max(gap, other);
    }
  }
  return gap;
}

/// The first place within `limit` at which a ray goes in, or out. Its distance is `endless` if
/// there is none, and a little below 0 if rounding has already put the ray through. `step` is a
/// length that rounding cannot undo.
template <class Math>
MCSIM_CALLED Crossing first_crossing(Compound compound, Vec3<float> point, Vec3<float> direction,
                                     bool entering, float step, float limit) {
  for (float after = -64 * step;;) {
    Contact best;
    const Term* owner = nullptr;
    for (const Term* term = compound.terms; term != compound.terms + compound.count; ++term) {
      const Contact contact = term->primitive.first<Math>(compound.meshes, point, direction,
                                                          entering != term->is_complement, after,
                                                          min(limit, best.distance), step);
      if (contact.distance > after && contact.distance < best.distance) {
        best = contact;
        owner = term;
      }
    }
    if (owner == nullptr || best.distance > limit) return {endless, {}};
    const Vec3<float> hit = along(point, direction, max(best.distance, 0.F));
    const Tangent tangent = owner->primitive.tangent<Math>(compound.meshes, hit, best.surface);
    if (compound.count == 1 && best.distance >= 0) return {best.distance, tangent};

    // Looking just past the surface makes one face of two that coincide.
    const Vec3<float> onward = tangent.normal * (dot(tangent.normal, direction) < 0 ? -1.F : 1.F);
    const Vec3<float> on_surface =
        along(hit, tangent.normal, best.distance < 0 ? 0 : -tangent.offset);
    const float gap = gap_to<Math>(compound, leaning_past(on_surface, onward, direction, step), 0);
    if ((gap <= 0) == entering) return {best.distance, tangent};
    after = best.distance;
  }
}

}  // namespace mcsim
