// Spheres, boxes and cylinders with exact surfaces.
#pragma once

#include "core/kernel/geometry/chords.hpp"
#include "core/kernel/geometry/face.hpp"

namespace mcsim {

/// A node in the hierarchy of bounding boxes around all solids but the world. Nodes are in
/// depth-first order, and each knows where to skip to, so a search needs no stack.
struct TreeNode {
  Vec3<float> low, high;
  std::uint32_t after;       ///< The next node that is not beneath this one.
  std::uint32_t last_solid;  ///< The latest beneath it; a leaf holds one.
};

/// A list of solids, in which a later one overrides an earlier one, and the first is the world.
///
/// The region beyond a face is found by looking a few units in the last place past it. So faces
/// that coincide are one face, and rounding cannot lose a history. The history itself stays on the
/// face, or a thin film would lose that much of its thickness. The work is too branchy for vectors,
/// and runs lane by lane.
struct Solids {
  static constexpr const char* type_name = "Solids";
  static constexpr bool is_stack = false;
  static constexpr std::uint32_t features = feature::all & ~feature::woodcock;

  const SolidView* solids;
  const TreeNode* nodes;
  std::uint32_t node_count;
  OuterFaces x_faces, y_faces, z_faces;
  std::uint32_t outside_medium;
  float least_scale;  ///< Stands for the size of coordinates near zero.
  /// From further away than this, rounding can hide a thin solid behind its neighbour. A flight
  /// then stops short, at a waypoint, and looks again.
  float sure_distance;
  bool beam_from_outside;

  /// Flags on the number of a surface.
  static constexpr std::uint32_t waypoint = 1U << 31, is_at_hand = 1U << 30;

  template <class Real>
  struct Location {
    Vec3<Real> position;
    Real clearance;  ///< No face is nearer than this, so shorter flights need no search.
    Word<Real> solid, medium_number;
    Word<Real> surface_ahead;  ///< 8 times its solid, plus its number there.

    [[nodiscard]] MCSIM_INLINE Vec3<Real> point() const { return position; }
    [[nodiscard]] MCSIM_INLINE Word<Real> medium() const { return medium_number; }
  };

  template <class Real>
  struct Face {
    Vec3<Real> onward;  ///< The unit normal, on the side that the history was heading for.
    Vec3<Real> beyond;  ///< Where it goes on from if it passes.
    Word<Real> solid, medium_number, kind;

    [[nodiscard]] MCSIM_INLINE Word<Real> medium() const { return medium_number; }
    [[nodiscard]] MCSIM_INLINE Vec3<Real> normal(const Vec3<Real>& direction) const {
      return onward * (dot(direction, onward) < 0.F ? splat<Real>(-1.F) : splat<Real>(1.F));
    }
    [[nodiscard]] MCSIM_INLINE Real cosine(const Vec3<Real>& direction) const {
      return min(dot(direction, onward), 1.F);
    }
    [[nodiscard]] MCSIM_INLINE Vec3<Real> redirect(const Vec3<Real>& direction, Real scale,
                                                   Real new_cosine) const {
      const Vec3<Real> turned =
          along(along(direction, onward, -dot(direction, onward)) * scale, onward, new_cosine);
      return turned *
             fma(dot(turned, turned), -0.5F, 1.5F);  // Else errors add up over reflections.
    }
  };

  template <class Math, class Real>
  MCSIM_INLINE Approach<Real> start(Mask<Real> mask, Location<Real>& location,
                                    const Vec3<Real>& point, const Vec3<Real>& direction) const {
    Real distance{};
    Word<Real> outside{};
    Word<Real> missed{};
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      const Vec3<float> heading = lane_of(direction, lane);
      const Vec3<float> from = off_closed_faces(lane_of(point, lane));
      const Chord chord = solids[0].template chord<Math>(from, heading);
      const float margin = nudge(solids[0], from, heading);
      const bool misses = !chord.exists() || chord.exit <= margin;
      const bool arrives = !misses && (chord.enter >= -margin || beam_from_outside);
      const std::uint32_t solid = solid_at<Math>(along(from, heading, margin));
      set_lane(location.position, lane, along(from, heading, arrives ? chord.enter : 0.F));
      set_lane(location.solid, lane, solid);
      set_lane(location.medium_number, lane,
               arrives || misses ? outside_medium : solids[solid].medium);
      set_lane(location.surface_ahead, lane, chord.enter_surface);
      set_lane(distance, lane, arrives ? max(chord.enter, 0.F) : 0.F);
      set_lane(outside, lane, arrives ? 1U : 0U);
      set_lane(missed, lane, misses ? face::leaves : 0U);
    });
    set(mask, location.clearance, 0.F);
    return {distance, outside != 0U, missed};
  }

  template <class Math, class Real>
  MCSIM_INLINE Real distance_to_face(Mask<Real> mask, Location<Real>& location,
                                     const Vec3<Real>& direction, Real reach) const {
    Real distance = splat<Real>(__builtin_inff());
    for_each_lane(mask && reach >= location.clearance, [&](int lane) MCSIM_LAMBDA {
      const Outlook outlook = look<Math>(lane_of(location.position, lane), lane_of(direction, lane),
                                         lane_of(location.solid, lane), lane_of(reach, lane));
      set_lane(distance, lane, max(outlook.distance, 0.F));
      set_lane(location.surface_ahead, lane, outlook.surface);
      set_lane(location.clearance, lane, outlook.clearance);
    });
    return distance;
  }

  template <class Real>
  MCSIM_INLINE void move(Location<Real>& location, const Vec3<Real>& direction,
                         Real distance) const {
    location.position = along(location.position, direction, distance);
    location.clearance -= distance;
  }

  /// Bins do not follow the surfaces of solids, so there is nothing to agree with.
  template <class Real>
  [[nodiscard]] MCSIM_INLINE Vec3<Real> inner_point(const Location<Real>& location) const {
    return location.position;
  }

  template <class Math, class Real>
  MCSIM_INLINE Face<Real> reach_face(Mask<Real> mask, Location<Real>& location,
                                     const Vec3<Real>& direction) const {
    Face<Real> face{};
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      const std::uint32_t flagged = lane_of(location.surface_ahead, lane);
      Vec3<float> point = lane_of(location.position, lane);
      if (flagged == waypoint) {
        set_lane(face.onward, lane, lane_of(direction, lane));
        set_lane(face.beyond, lane, point);
        set_lane(face.solid, lane, lane_of(location.solid, lane));
        set_lane(face.medium_number, lane, lane_of(location.medium_number, lane));
        return;
      }
      const std::uint32_t surface = flagged & ~is_at_hand;
      const SolidView& owner = solids[surface / 8];
      Vec3<float> normal = owner.template settle<Math>(point, surface % 8);
      if (dot(normal, lane_of(direction, lane)) < 0) normal = normal * -1.F;
      const float step = nudge(owner, point, normal);
      Vec3<float> beyond = along(point, normal, step);
      const std::uint32_t kind = through_world<Math>(beyond, normal);
      const std::uint32_t solid = solid_at<Math>(beyond);
      set_lane(location.position, lane, point);
      set_lane(face.onward, lane, normal);
      set_lane(face.solid, lane, solid);
      set_lane(face.medium_number, lane,
               (kind & face::leaves) != 0 ? outside_medium : solids[solid].medium);
      // Only rounding leads back into the same solid. Counting that as a turn bounds every history.
      const bool same = kind == 0 && solid == lane_of(location.solid, lane);
      set_lane(face.kind, lane, same ? face::wraps : kind);
      // One that has not moved since its last face must step on, or it could circle an edge.
      const bool steps_on = same || kind == face::wraps || flagged != surface;
      set_lane(face.beyond, lane, steps_on ? beyond : point);
    });
    set(mask, location.clearance, 0.F);
    return face;
  }

  template <class Real>
  MCSIM_INLINE void enter(Mask<Real> mask, Location<Real>& location, const Face<Real>& face) const {
    set(mask, location.position, face.beyond);
    set(mask, location.solid, face.solid);
    set(mask, location.medium_number, face.medium_number);
  }

  [[nodiscard]] MCSIM_INLINE std::uint32_t medium_at(const Vec3<float>& point) const {
    if (solids[0].gap<PortableMath>(point) > 0) return no_medium;
    return solids[solid_at<PortableMath>(point)].medium;
  }

  /// A step along `normal` that rounding cannot undo.
  [[nodiscard]] MCSIM_INLINE float nudge(const SolidView& solid, const Vec3<float>& point,
                                         const Vec3<float>& normal) const {
    const Vec3<float> sizes{abs(point.x) + solid.scale.x, abs(point.y) + solid.scale.y,
                            abs(point.z) + solid.scale.z};
    return 0x1p-21F * (dot(sizes, {abs(normal.x), abs(normal.y), abs(normal.z)}) + least_scale);
  }

 private:
  /// The next face along a ray, and the clearance about its start.
  struct Outlook {
    float distance;
    std::uint32_t surface;
    float clearance;
  };

  /// The world stands for points outside it too.
  template <class Math>
  [[nodiscard]] MCSIM_INLINE std::uint32_t solid_at(const Vec3<float>& point) const {
    std::uint32_t found = 0;
    for (std::uint32_t i = 0; i < node_count;) {
      const TreeNode& node = nodes[i];
      const bool matters = node.last_solid > found && gap_to_box(node.low, node.high, point) <= 0;
      if (matters && node.after == i + 1 &&
          solids[node.last_solid].template gap<Math>(point) <= 0) {
        found = node.last_solid;
      }
      i = matters ? i + 1 : node.after;
    }
    return found;
  }

  /// The region ends where its solid or the world does, or where a later solid begins.
  template <class Math>
  [[nodiscard]] MCSIM_INLINE Outlook look(const Vec3<float>& point, const Vec3<float>& direction,
                                          std::uint32_t current, float reach) const {
    Outlook outlook{__builtin_inff(), 0, endless};
    const auto consider = [&](std::uint32_t number, bool is_around) MCSIM_LAMBDA {
      const SolidView& solid = solids[number];
      const float gap = solid.template gap<Math>(point);
      outlook.clearance = min(outlook.clearance, is_around ? -gap : gap);
      if ((is_around ? -gap : gap) > reach) return;
      const Chord chord = solid.template chord<Math>(point, direction);
      // A collision may be rounded to just inside a solid that it is about to enter.
      const float step = nudge(solid, point, direction);
      const bool is_met =
          chord.exists() || (chord.enter == chord.exit && chord.enter > sure_distance);
      const bool enters = is_met && chord.enter + chord.exit > 0 && chord.enter > -64 * step;
      const float distance = is_around ? chord.exit : chord.enter;
      if ((is_around || enters) && distance < outlook.distance) {
        outlook.distance = distance;
        outlook.surface = 8 * number + (is_around ? chord.exit_surface : chord.enter_surface) +
                          (distance < step ? is_at_hand : 0);
      }
    };
    for (std::uint32_t around = 0;; around = current) {
      consider(around, true);
      if (around == current) break;
    }
    for (std::uint32_t i = 0; i < node_count;) {
      const TreeNode& node = nodes[i];
      bool opens = node.last_solid > current;
      if (opens) {
        const float gap = gap_to_box(node.low, node.high, point);
        opens = gap <= 0 || meets<Math>(node, gap, point, direction, min(reach, outlook.distance));
        if (!opens) outlook.clearance = min(outlook.clearance, gap);
      }
      if (opens && node.after == i + 1) consider(node.last_solid, false);
      i = opens ? i + 1 : node.after;
    }
    if (outlook.distance > sure_distance)
      outlook = {outlook.distance * (1 - 0x1p-12F), waypoint, outlook.clearance};
    return outlook;
  }

  template <class Math>
  static MCSIM_INLINE bool meets(const TreeNode& node, float gap, const Vec3<float>& point,
                                 const Vec3<float>& direction, float reach) {
    if (gap > reach) return false;
    Chord chord;
    chord.in_box<Math>(node.low, node.high, point, direction);
    return chord.enter <= chord.exit && chord.exit >= 0 && chord.enter <= reach;
  }

  /// The kind of face that `point` has passed. A periodic one moves it to the opposite side.
  template <class Math>
  MCSIM_INLINE std::uint32_t through_world(Vec3<float>& point, const Vec3<float>& normal) const {
    const SolidView& world = solids[0];
    if (world.template gap<Math>(point) <= 0) return 0;
    if (world.form != Form::box) {
      const bool flat = normal.x == 0 && normal.y == 0 && world.form == Form::cylinder;
      return face::leaves | (flat ? (normal.z < 0 ? face::top : face::bottom) : 0);
    }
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
    return 0x1p-21F * (abs(plane) + least_scale);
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
    const SolidView& world = solids[0];
    return {along_axis(point.x, world.a.x, world.b.x, x_faces),
            along_axis(point.y, world.a.y, world.b.y, y_faces),
            along_axis(point.z, world.a.z, world.b.z, z_faces)};
  }
};

}  // namespace mcsim
