// Solids with exact surfaces, and lattices of them.
#pragma once

#include "core/kernel/geometry/solid_search.hpp"

namespace mcsim {

/// A list of solids, in which a later one overrides an earlier one, and the first is the world.
///
/// The region beyond a face is found by looking a few units in the last place past it. So faces
/// that coincide are one face, and rounding cannot lose a history. The history itself stays on the
/// face, or a thin film would lose that much of its thickness.
///
/// Searches are too branchy for vectors, and run lane by lane. Most flights need none, since they
/// end within a ball that is known to hold no face.
struct Solids {
  static constexpr const char* type_name = "Solids";
  static constexpr bool is_stack = false;
  static constexpr std::uint32_t features = feature::all;

  SolidTables tables;
  OuterFaces x_faces, y_faces, z_faces;
  std::uint32_t outside_medium;
  bool beam_from_outside;
  bool by_woodcock;
  /// By Woodcock's method in a box, a box just inside that takes the place of the balls.
  bool has_inner_box;
  Vec3<float> inner_low, inner_high;
  std::uint32_t forms_held;  ///< See `forms`.

  template <class Real>
  struct Location {
    Vec3<Real> position;
    /// A ball's centre and squared radius, which is negative if a ball is wanted. On the way to a
    /// face they are its FaceAhead::onward and FaceAhead::shift instead.
    Vec3<Real> centre;
    Real room;
    /// That face's step and flags, which replace the lowest bits of the float. For a ball, it is
    /// the squared radius of its hole.
    Word<Real> step_and_flags;
    Word<Real> solid, medium_number;

    [[nodiscard]] MCSIM_INLINE Vec3<Real> point() const { return position; }
    [[nodiscard]] MCSIM_INLINE Word<Real> medium() const { return medium_number; }
  };

  template <class Real>
  struct Face : SlantedFace<Real> {
    Vec3<Real> beyond;  ///< Where it goes on from if it passes.
    Word<Real> solid, medium_number, kind;

    [[nodiscard]] MCSIM_INLINE Word<Real> medium() const { return medium_number; }
  };

  template <class Math, class Real>
  MCSIM_INLINE Approach<Real> start(Mask<Real> mask, Location<Real>& location,
                                    const Vec3<Real>& point, const Vec3<Real>& direction) const {
    Real distance{};
    Word<Real> outside{};
    Word<Real> missed{};
    set(mask, location.room, -1.F);
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      const Vec3<float> heading = lane_of(direction, lane);
      const Vec3<float> from = off_closed_faces(lane_of(point, lane));
      const Entry entry = entry_of<Math>(from, heading, beam_from_outside);
      const std::uint32_t solid =
          entry.is_inside ? solid_at<Math>(tables, along(from, heading, entry.margin)).number : 0;
      const bool arrives = entry.face.distance < endless;
      set_lane(location.position, lane, along(from, heading, arrives ? entry.face.distance : 0.F));
      set_lane(location.solid, lane,
               by_woodcock ? +SolidTables::any_solid : (arrives ? +SolidTables::unknown : solid));
      set_lane(location.medium_number, lane,
               entry.is_inside ? tables.solids[solid].medium : outside_medium);
      if (arrives) keep(location, lane, entry.face);
      set_lane(distance, lane, arrives ? max(entry.face.distance, 0.F) : 0.F);
      set_lane(outside, lane, arrives ? 1U : 0U);
      set_lane(missed, lane, arrives || entry.is_inside ? 0U : face::leaves);
    });
    return {distance, outside != 0U, missed};
  }

  template <class Features, class Real>
  [[nodiscard]] MCSIM_INLINE Mask<Real> has_room(Features used, const Location<Real>& location,
                                                 const Vec3<Real>& direction, Real distance) const {
    const Vec3<Real> end = along(location.position, direction, distance);
    if (used.has(feature::woodcock) && has_inner_box) {
      const Vec3<Real> below = splat3<Real>(inner_low) - end,
                       above = end - splat3<Real>(inner_high);
      return max(max(max(below.x, above.x), max(below.y, above.y)), max(below.z, above.z)) < 0.F;
    }
    const Vec3<Real> offset = end - location.centre;
    const Real squared = dot(offset, offset);
    if constexpr ((forms::possible & forms::bit_of(Form::sphere)) == 0)
      return squared < location.room;
    // A flight that is shorter than the tangent from its end to the hole cannot have met the hole.
    return squared < location.room &&
           fma(-distance, distance, squared) > bits_as<Real>(location.step_and_flags);
  }

  template <class Math, class Features, class Real>
  MCSIM_INLINE void find_room(Features used, Mask<Real> mask, Location<Real>& location) const {
    if (used.has(feature::woodcock) && has_inner_box) return;
    for_each_lane(mask && location.room < 0.F, [&](int lane) MCSIM_LAMBDA {
      const Room room = room_around<Math>(tables, lane_of(location.position, lane),
                                          lane_of(location.solid, lane));
      set_lane(location.centre, lane, room.centre);
      set_lane(location.room, lane, room.radius > 0 ? room.radius * room.radius : 0.F);
      set_lane(location.step_and_flags, lane,
               bits_as<std::uint32_t>(room.hole > 0 ? room.hole * room.hole : -endless));
      if (room.is_misplaced) set_lane(location.solid, lane, +SolidTables::unknown);
    });
  }

  template <class Math, class Real>
  MCSIM_INLINE Real distance_to_face(Mask<Real> mask, Location<Real>& location,
                                     const Vec3<Real>& direction, Real reach) const {
    Real distance = splat<Real>(__builtin_inff());
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      const FaceAhead face =
          look_ahead<Math>(tables, lane_of(location.position, lane), lane_of(direction, lane),
                           lane_of(location.solid, lane), lane_of(reach, lane));
      set_lane(distance, lane, face.distance);
      keep(location, lane, face);
    });
    set(mask && distance > reach, location.room, -1.F);
    return distance;
  }

  template <class Real>
  MCSIM_INLINE void move(Location<Real>& location, const Vec3<Real>& direction,
                         Real distance) const {
    location.position = along(location.position, direction, distance);
  }

  template <class Math, class Real>
  MCSIM_INLINE Face<Real> reach_face(Mask<Real> mask, Location<Real>& location,
                                     const Vec3<Real>& direction) const {
    Face<Real> face{};
    face.onward = location.centre;
    set(mask, location.position, along(location.position, face.onward, location.room));
    set(mask, location.room, -1.F);
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      const std::uint32_t flags = lane_of(location.step_and_flags, lane);
      const auto step = bits_as<float>(flags);
      const Vec3<float> point = lane_of(location.position, lane),
                        normal = lane_of(face.onward, lane);
      Vec3<float> beyond = has(flags, FaceAhead::is_of_compound)
                               ? leaning_past(point, normal, lane_of(direction, lane), step)
                               : along(point, normal, step);
      const std::uint32_t kind =
          through_world<Math>(beyond, normal, has(flags, FaceAhead::is_flat));
      const SolidAtPoint next = solid_at<Math>(tables, beyond);
      const std::uint32_t before = lane_of(location.solid, lane);
      const std::uint32_t solid = before == SolidTables::any_solid ? before : next.number;
      set_lane(face.solid, lane, solid);
      set_lane(face.medium_number, lane,
               has(kind, face::leaves) ? outside_medium : tables.solids[next.number].medium);
      // Only rounding leads back into the same solid. Counting that as a turn bounds every history.
      const bool same = kind == 0 && solid == before && !has(flags, FaceAhead::is_wall);
      set_lane(face.kind, lane, same ? face::wraps : kind);
      // A lattice knows its cells by position alone, so no history may stay on one of their walls.
      const bool is_on_wall = next.to_wall < 4 * step && before != SolidTables::any_solid;
      if (is_on_wall) set_lane(location.position, lane, along(point, normal, -step));
      // One that has not moved since its last face must step on, or it could circle an edge.
      const bool steps_on = same || is_on_wall || kind == face::wraps ||
                            has(flags, FaceAhead::is_at_hand | FaceAhead::is_wall);
      set_lane(face.beyond, lane, steps_on ? beyond : point);
    });
    return face;
  }

  template <class Real>
  MCSIM_INLINE void enter(Mask<Real> mask, Location<Real>& location, const Face<Real>& face) const {
    set(mask, location.position, face.beyond);
    set(mask, location.solid, face.solid);
    set(mask, location.medium_number, face.medium_number);
  }

  [[nodiscard]] MCSIM_INLINE std::uint32_t medium_at(const Vec3<float>& point) const {
    if (tables.gap<PortableMath>(tables.solids[0], point) > 0) return no_medium;
    return tables.solids[solid_at<PortableMath>(tables, point).number].medium;
  }

  /// Gives a location the medium at its point, or just behind it if it has a direction.
  template <class Math, class Real>
  MCSIM_INLINE void resolve(Mask<Real> mask, Location<Real>& location,
                            const Vec3<Real>& direction) const {
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      const std::uint32_t solid =
          solid_beside<Math>(lane_of(location.position, lane), lane_of(direction, lane) * -1.F);
      set_lane(location.medium_number, lane, tables.solids[solid].medium);
    });
  }

  /// Makes a location that has seen only the world see every solid.
  template <class Math, class Real>
  MCSIM_INLINE void confine(Mask<Real> mask, Location<Real>& location,
                            const Vec3<Real>& direction) const {
    for_each_lane(mask && location.solid == SolidTables::any_solid, [&](int lane) MCSIM_LAMBDA {
      const std::uint32_t solid =
          solid_beside<Math>(lane_of(location.position, lane), lane_of(direction, lane));
      set_lane(location.solid, lane, solid);
      set_lane(location.medium_number, lane, tables.solids[solid].medium);
    });
  }

  /// How a new ray stands to the world.
  struct Entry {
    FaceAhead face;  ///< By which it comes in; at an endless distance if there is none.
    bool is_inside;
    float margin;  ///< A face this near is at the ray's start.
  };

  /// With `goes_back`, a ray that starts inside is taken back to where its line came in.
  template <class Math>
  [[nodiscard]] MCSIM_INLINE Entry entry_of(const Vec3<float>& point, const Vec3<float>& direction,
                                            bool goes_back) const {
    const SolidView& world = tables.solids[0];
    const float step = tables.nudge(world.scale, point, direction);
    Entry entry{{endless, {}, 0, 0, 0}, false, step};
    // `crossing` is of a ray from `start` along the line, which goes forward or back.
    const auto take = [&](const Crossing& crossing, float start, float way) MCSIM_LAMBDA {
      const auto [normal, offset, is_flat] = crossing.tangent;
      const Vec3<float> hit =
          along(along(point, direction, start), direction, way * crossing.distance);
      const float distance = fma(way, crossing.distance, start);
      const Vec3<float> onward = normal * (dot(normal, direction) < 0 ? -1.F : 1.F);
      entry.face = {distance, onward,
                    dot(along(hit, normal, -offset) - along(point, direction, distance), onward),
                    tables.nudge(world.scale, hit, normal),
                    (is_flat ? FaceAhead::is_flat : 0) |
                        (world.is(Form::compound) ? FaceAhead::is_of_compound : 0)};
      entry.is_inside = false;
    };
    if (!world.is(Form::compound)) {
      const Chord chord = world.chord<Math>(point, direction);
      entry.is_inside = chord.exists() && chord.exit > step;
      if (entry.is_inside && (chord.enter >= -step || goes_back)) {
        const Vec3<float> hit = along(point, direction, chord.enter);
        take({chord.enter, world.tangent<Math>(hit, chord.enter_surface)}, 0, 1);
      }
      return entry;
    }
    const Compound compound = tables.compound(world);
    const float margin = 8 * step;
    entry.is_inside = gap_to<Math>(compound, along(point, direction, margin), 0) <= 0;
    const Crossing ahead =
        first_crossing<Math>(compound, along(point, direction, -margin), direction, true, step,
                             entry.is_inside ? 2 * margin : endless / 2);
    if (ahead.distance >= 0 && ahead.distance < endless) take(ahead, -margin, 1);
    if (entry.is_inside && goes_back) {
      const Crossing behind =
          first_crossing<Math>(compound, point, direction * -1.F, false, step, tables.span);
      if (behind.distance < endless) take(behind, 0, -1);
    }
    return entry;
  }

 private:
  template <class Real>
  static MCSIM_INLINE void keep(Location<Real>& location, int lane, const FaceAhead& face) {
    set_lane(location.centre, lane, face.onward);
    set_lane(location.room, lane, face.shift);
    set_lane(location.step_and_flags, lane,
             (bits_as<std::uint32_t>(face.step) & ~FaceAhead::all_flags) | face.flags);
  }

  template <class Math>
  [[nodiscard]] MCSIM_INLINE std::uint32_t solid_beside(const Vec3<float>& point,
                                                        const Vec3<float>& way) const {
    const float step = tables.nudge(tables.solids[0].scale, point, way);
    return solid_at<Math>(tables, along(point, way, step)).number;
  }

  /// The kind of face that `point` has passed. A periodic one moves it to the opposite side.
  template <class Math>
  MCSIM_INLINE std::uint32_t through_world(Vec3<float>& point, const Vec3<float>& normal,
                                           bool is_flat) const {
    const SolidView& world = tables.solids[0];
    if (tables.gap<Math>(world, point) <= 0) return 0;
    if (!world.is(Form::box)) return is_flat ? leaving_by(normal) : face::leaves;
    // At an edge, only the face that lies across the normal has been met.
    std::uint32_t kind = 0;
    const auto along_axis = [&](float& position, float low, float high, float facing,
                                OuterFaces faces) MCSIM_LAMBDA {
      const bool below = position < low;
      if (!below && position <= high) return;
      const bool met = kind == 0 && (below ? facing < 0 : facing > 0);
      if (met) kind = below ? faces.low : faces.high;
      const bool wraps = met && (kind & face::wraps) != 0;
      const bool to_low = below != wraps;
      position = to_low ? low + margin_at(low) : high - margin_at(high);
    };
    along_axis(point.x, world.a.x, world.b.x, normal.x, x_faces);
    along_axis(point.y, world.a.y, world.b.y, normal.y, y_faces);
    along_axis(point.z, world.a.z, world.b.z, normal.z, z_faces);
    return kind;
  }

  [[nodiscard]] MCSIM_INLINE float margin_at(float plane) const {
    return 0x1p-21F * (abs(plane) + tables.least_scale);
  }

  /// A source on a mirror or periodic face is inside the world.
  [[nodiscard]] MCSIM_INLINE Vec3<float> off_closed_faces(const Vec3<float>& point) const {
    const auto along_axis = [&](float position, float low, float high,
                                OuterFaces faces) MCSIM_LAMBDA {
      const float low_margin = 64 * margin_at(low);
      const float high_margin = 64 * margin_at(high);
      if ((faces.low & face::leaves) == 0 && abs(position - low) < low_margin)
        return low + low_margin;
      if ((faces.high & face::leaves) == 0 && abs(position - high) < high_margin)
        return high - high_margin;
      return position;
    };
    const SolidView& world = tables.solids[0];
    return {along_axis(point.x, world.a.x, world.b.x, x_faces),
            along_axis(point.y, world.a.y, world.b.y, y_faces),
            along_axis(point.z, world.a.z, world.b.z, z_faces)};
  }
};

}  // namespace mcsim
