// Constructive solid geometry, as reactor and shielding models have it: cells that are bounded by
// surfaces, and filled with a material, a universe of further cells, or a lattice of universes.
#pragma once

#include "core/kernel/geometry/universes.hpp"

namespace mcsim {
namespace csg {

/// A surface that a ray has reached, in the kernel's coordinates.
struct Reached {
  Vec3<float> normal;  ///< Outward.
  float gap;           ///< How far beyond it the ray has stopped.
  float step;          ///< A point this far beyond it is surely so.
  bool is_flat;
};

template <class Math>
MCSIM_INLINE Reached reached_side(const Universes& all, const Side<float>& side,
                                  const Vec3<float>& point, const Vec3<float>& direction,
                                  float margin) {
  const auto [value, gradient] = polynomial_near(side, all.quadrics, point);
  const float step = margin_beside(side, margin);
  if (!side.is(Side<float>::is_round | Side<float>::is_general))
    return {gradient, value, step, true};
  const float slope = Math::root(dot(gradient, gradient));
  if (slope < 1e-15F) return {direction, 0, step, false};  // At the tip of a cone.
  const float inverse = Math::divide(1.F, slope);
  return {gradient * inverse, value * inverse, step, false};
}

/// Goes down the path as far as the face.
template <class Math>
MCSIM_INLINE Reached reached_face(const Universes& all, Vec3<float> point, Vec3<float> direction,
                                  Path<float> path, Crossed crossed) {
  const float margin = all.margin_at(point);
  RigidFrame<float> axes{{}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  Reached face{};
  bool is_off_lattice = false;
  std::uint32_t filling = all.root;
  for (std::uint32_t level = 0;; ++level) {
    if (level == crossed.level() && crossed.side() != Crossed::wall) {
      face = reached_side<Math>(all, all.sides[crossed.side()], point, direction, margin);
      // Rounding has put the point in the next tile, where that side is somewhere else.
      if (is_off_lattice && abs(face.gap) > 16 * face.step) face = {direction, 0, margin, false};
      break;
    }
    const CellView<float>& cell = all.cells[fill::number(filling) + path.pop(fill::width(filling))];
    if (const std::uint32_t number = cell.frame & ~CellView<float>::is_last; number != 0) {
      const OwnFrame& frame = all.frames[number];
      point = frame.own_point(point);
      direction = frame.own_vector(direction);
      axes = {
          {}, axes.outer_vector(frame.x), axes.outer_vector(frame.y), axes.outer_vector(frame.z)};
    }
    filling = cell.fill;
    if (!has(filling, fill::lattice)) continue;
    const UniverseLattice& lattice = all.lattices[fill::number(filling)];
    const std::uint32_t field = path.pop(fill::width(filling));
    is_off_lattice = is_off_lattice || field == 0;
    const InTile tile = all.in_tile<Math>(lattice, field, point, direction);
    if (level == crossed.level()) {
      // Beyond the lattice, a point on a wall may count as in the tile on either side of it.
      face = {field != 0 ? tile.wall
                         : lattice.turned(lattice.tiling.nearest_wall(lattice.turned(tile.point),
                                                                      lattice.turned(direction))),
              0, margin, true};
      break;
    }
    point = tile.point;
    filling = tile.fill;
  }
  if (crossed.level() > 0 || crossed.side() == Crossed::wall)
    face.normal = axes.outer_vector(face.normal);
  return face;
}

/// All that happens at a face.
template <class Real>
struct Passage {
  Vec3<Real> onward;   ///< The face's normal.
  Vec3<Real> here;     ///< The history's position, on the face.
  Vec3<Real> beyond;   ///< Where it goes on from if it passes.
  Vec3<Real> heading;  ///< Its direction there.
  Path<Real> path;
  Word<Real> medium, kind;
};

/// The next cell is found a little way past the face, so that faces which coincide are one face.
/// The history itself stays on the face, or a thin cell would lose that much of its thickness.
template <class Math>
MCSIM_CALLED Passage<float> pass_face(const Universes& all, Vec3<float> point,
                                      Vec3<float> direction, Path<float> path, Crossed crossed,
                                      bool is_open) {
  const Reached face = reached_face<Math>(all, point, direction, path, crossed);
  // A long flight lands far less precisely than its end can be told.
  if (face.gap < 0 || face.gap > 4 * face.step) point = along(point, face.normal, -face.gap);
  Passage<float> passage{face.normal, point, point, direction, path, no_medium, 0};
  Vec3<float> probe = along(point, face.normal, face.step);

  if (crossed.side() != Crossed::wall && all.sides[crossed.side()].is(Side<float>::is_boundary)) {
    const std::uint32_t boundary = all.links[crossed.side()].boundary;
    passage.kind = boundary & ((1U << SideLinks::kind_bits) - 1);
    if (is_open || passage.kind == face::leaves)
      passage.kind = face.is_flat ? leaving_by(face.normal) : face::leaves;
    if (passage.kind != face::wraps) return passage;
    const OwnFrame& opposite = all.frames[boundary >> SideLinks::kind_bits];
    passage.beyond = opposite.own_point(point);
    passage.heading = opposite.own_vector(direction);
    probe = along(passage.beyond, opposite.own_vector(face.normal), all.margin_at(passage.beyond));
    crossed.word = Crossed::nothing;
  }

  const Whereabouts next = locate<Math>(all, probe, path, crossed);
  passage.path = next.path;
  passage.medium = next.medium;
  if (next.medium == no_medium) {
    passage.here.x = __builtin_inff();  // So it counts as lost.
    passage.kind = face::leaves;
  } else if (next.is_off_lattice || (next.path.low == path.low && next.path.high == path.high)) {
    if (passage.kind == 0) passage.beyond = probe;  // Or it would meet the same face again.
  }
  return passage;
}

/// Where a ray from a source is first inside.
struct Entrance {
  Vec3<float> point;
  float distance;  ///< It is negative if the ray starts inside.
  Whereabouts found;
};

/// `skin` lists the sides of the root universe that are boundaries.
template <class Math>
MCSIM_CALLED Entrance enter_from(const Universes& all, const std::uint32_t* skin, Vec3<float> point,
                                 Vec3<float> direction) {
  Entrance first{point, -1, locate<Math>(all, along(point, direction, all.margin_at(point)))};
  if (first.found.medium != no_medium) return first;
  first.distance = endless;
  for (; *skin != SideLinks::outside_cell; ++skin) {
    const Side<float>& side = all.sides[*skin];
    const AlongRay<float> ray = along_ray<Math, float>(true, side, all.quadrics, point, direction);
    const float distance = distance_to_leave<Math, float>(
        {-ray.a, -ray.b, -ray.c, ray.discriminant, ray.slope}, true, 0);
    if (distance >= first.distance) continue;
    Vec3<float> hit = along(point, direction, distance);
    const Reached face = reached_side<Math>(all, side, hit, direction, all.margin_at(hit));
    hit = along(hit, face.normal, -face.gap);
    const Whereabouts found = locate<Math>(all, along(hit, face.normal, -face.step));
    if (found.medium != no_medium) first = {hit, distance, found};
  }
  return first;
}

}  // namespace csg

/// A history knows its cell at every level, and its position only in the root universe. Flights
/// work out the rest, in all lanes at once. Faces are passed lane by lane.
struct Cells {
  static constexpr const char* type_name = "Cells";
  static constexpr bool is_stack = false;
  static constexpr std::uint32_t features = feature::all & ~feature::woodcock;

  csg::Universes universes;
  const std::uint32_t* skin;
  std::uint32_t outside_medium;
  bool is_open = false;  ///< Every boundary lets rays out, as those that only measure it need.

  template <class Real>
  struct Location {
    Vec3<Real> position;
    csg::Path<Real> path;
    Word<Real> medium_number;
    Word<Real> ahead;  ///< The word of the Crossed that is to be. It is `nothing` on the way in.

    [[nodiscard]] MCSIM_INLINE Vec3<Real> point() const { return position; }
    [[nodiscard]] MCSIM_INLINE Word<Real> medium() const { return medium_number; }
  };

  template <class Real>
  struct Face : SlantedFace<Real> {
    Vec3<Real> beyond, heading;
    csg::Path<Real> path;
    Word<Real> medium_number, kind;

    [[nodiscard]] MCSIM_INLINE Word<Real> medium() const { return medium_number; }
    /// A ray that grazes a mirror must surely turn back.
    [[nodiscard]] MCSIM_INLINE Real cosine(const Vec3<Real>& direction) const {
      return min(max(dot(direction, this->onward), 1e-5F), 1.F);
    }
  };

  template <class Math, class Real>
  MCSIM_INLINE Approach<Real> start(Mask<Real> mask, Location<Real>& location,
                                    const Vec3<Real>& point, const Vec3<Real>& direction) const {
    Location<Real> each = location;
    Real distance{};
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      const csg::Entrance first =
          csg::enter_from<Math>(universes, skin, lane_of(point, lane), lane_of(direction, lane));
      const bool misses = first.found.medium == no_medium;
      set_record_in_lane(
          each, lane,
          Location<float>{first.point, first.found.path,
                          misses ? outside_medium : first.found.medium, csg::Crossed::nothing});
      set_lane(distance, lane, first.distance);
    });
    location = each;
    const Mask<Real> misses = mask && distance == endless;
    const Mask<Real> arrives = mask && distance >= 0.F && !misses;
    return {arrives ? distance : Real{}, arrives,
            misses ? splat<Word<Real>>(face::leaves) : Word<Real>{}};
  }

  template <class Math, class Real>
  MCSIM_INLINE Real distance_to_face(Mask<Real> mask, Location<Real>& location,
                                     Vec3<Real> direction, Real /*reach*/) const {
    using namespace csg;
    Vec3<Real> point = location.position;
    Path<Real> path = location.path;
    const Real margin = universes.margin_at(point);
    Real nearest = splat<Real>(__builtin_inff());
    // Where faces coincide, the one that is highest in the tree of universes counts.
    Real to_beat = nearest;
    const auto offer = [&](Mask<Real> lanes, Real distance, Word<Real> crossed) MCSIM_LAMBDA {
      lanes = lanes && distance < to_beat;
      set(lanes, nearest, distance);
      set(lanes, to_beat, distance);
      set(lanes, location.ahead, crossed);
    };
    auto filling = splat<Word<Real>>(universes.root);
    for (std::uint32_t level = 0;; level += 1U << Crossed::level_shift) {
      const CellView<Real> cell = read_record<Real>(
          mask, universes.cells, fill::number(filling) + path.pop(fill::width(filling)));
      Word<Real> number = cell.first_side;
      for (Mask<Real> lanes = number != cell.end_side; any(lanes);
           number += 1U, lanes = lanes && number != cell.end_side) {
        const csg::Side<Real> side = read_record<Real>(lanes, universes.sides, number);
        offer(lanes,
              distance_to_leave<Math>(
                  along_ray<Math>(lanes, side, universes.quadrics, point, direction),
                  side.is(csg::Side<Real>::is_optional), 0.5F * margin_beside(side, margin)),
              number + level);
      }
      filling = cell.fill;
      mask = mask && has(filling, fill::nothing);
      if (!any(mask)) return nearest;
      to_beat = nearest - margin;
      enter_frames(mask, cell.frame & ~CellView<Real>::is_last, point, direction);
      const Mask<Real> tiled = mask && has(filling, fill::lattice);
      if (!any(tiled)) continue;
      const Word<Real> field = path.pop(tiled ? fill::width(filling) : Word<Real>{});
      offer(tiled, enter_tiles<Math>(tiled, field, filling, point, direction),
            splat<Word<Real>>(level + Crossed::wall));
      to_beat = nearest - margin;
    }
  }

  template <class Real>
  MCSIM_INLINE void move(Location<Real>& location, const Vec3<Real>& direction,
                         Real distance) const {
    location.position = along(location.position, direction, distance);
  }

  template <class Math, class Real>
  MCSIM_INLINE Face<Real> reach_face(Mask<Real> mask, Location<Real>& location,
                                     const Vec3<Real>& direction) const {
    const Location<Real> from = location;
    // `start` has already found the cell of a ray that is on its way in.
    csg::Passage<Real> each{direction, from.position,      from.position, direction,
                            from.path, from.medium_number, Word<Real>{}};
    for_each_lane(mask && from.ahead != csg::Crossed::nothing, [&](int lane) MCSIM_LAMBDA {
      const auto own = record_in_lane<Location<float>>(from, lane);
      set_record_in_lane(each, lane,
                         csg::pass_face<Math>(universes, own.position, lane_of(direction, lane),
                                              own.path, {own.ahead}, is_open));
    });
    location.position = each.here;
    set(has(each.kind, face::mirrors), each.medium, from.medium_number);
    set(has(each.kind, face::leaves), each.medium, outside_medium);
    return {{each.onward}, each.beyond, each.heading, each.path, each.medium, each.kind};
  }

  template <class Real>
  MCSIM_INLINE void enter(Mask<Real> mask, Location<Real>& location, const Face<Real>& face) const {
    set(mask, location.position, face.beyond);
    set_members<Real>(mask, location.path, face.path);
    set(mask, location.medium_number, face.medium_number);
  }

  [[nodiscard]] MCSIM_INLINE std::uint32_t medium_at(const Vec3<float>& point) const {
    return csg::locate<PortableMath>(universes, point).medium;
  }

 private:
  template <class Real>
  MCSIM_INLINE void enter_frames(Mask<Real> mask, Word<Real> frame, Vec3<Real>& point,
                                 Vec3<Real>& direction) const {
    for_each_lane(mask && frame != 0U, [&](int lane) MCSIM_LAMBDA {
      const OwnFrame& own = universes.frames[lane_of(frame, lane)];
      set_lane(point, lane, own.own_point(lane_of(point, lane)));
      set_lane(direction, lane, own.own_vector(lane_of(direction, lane)));
    });
  }

  /// Takes the point and the fill into their tiles, and returns the distance to the wall.
  template <class Math, class Real>
  MCSIM_INLINE Real enter_tiles(Mask<Real> mask, Word<Real> field, Word<Real>& filling,
                                Vec3<Real>& point, const Vec3<Real>& direction) const {
    Real to_wall{};
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      const csg::InTile tile = universes.in_tile<Math>(
          universes.lattices[csg::fill::number(lane_of(filling, lane))], lane_of(field, lane),
          lane_of(point, lane), lane_of(direction, lane));
      set_lane(point, lane, tile.point);
      set_lane(filling, lane, tile.fill);
      set_lane(to_wall, lane, tile.to_wall);
    });
    return to_wall;
  }
};

}  // namespace mcsim
