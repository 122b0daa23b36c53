// A mesh of tetrahedra.
#pragma once

#include "core/kernel/geometry/cell_grid.hpp"
#include "core/kernel/geometry/chords.hpp"

namespace mcsim {

/// An element's four faces, with their normals outward.
template <class Real>
struct ElementFaces {
  FacePlane<Real> of[4];
};

/// The elements, and a grid that finds them.
struct ElementTables {
  /// These stand in `neighbours` for the surroundings, and for a neighbour that must be looked up.
  /// That is so beyond a sliver too thin for floats, which no history is ever in.
  static constexpr std::uint32_t none = ~0U, uncertain = ~1U;

  const ElementFaces<float>* faces;
  const std::uint32_t* neighbours;  ///< Four for each element.
  CellGrids grids;
  GridCell grid;
  Vec3<float> low, high;  ///< Around the mesh, with a margin.
  Vec3<float> rounding;   ///< About that of a coordinate, along each axis.

  [[nodiscard]] MCSIM_INLINE float rounding_across(const FacePlane<float>& plane) const {
    return dot(rounding, magnitudes(plane.normal));
  }

  /// How far a point is within all the faces but `other_than`, in units of their rounding.
  template <class Math>
  [[nodiscard]] MCSIM_INLINE float depth_in(std::uint32_t element, const Vec3<float>& point,
                                            std::uint32_t other_than) const {
    float depth = endless;
    for (std::uint32_t side = 0; side < 4; ++side) {
      const FacePlane<float>& plane = faces[element].of[side];
      if (side != other_than)
        depth = min(depth, Math::divide(plane.gap(point), rounding_across(plane)));
    }
    return depth;
  }
};

/// The element that a point is deepest in, other than `left`. It may be `slack` roundings outside.
template <class Math>
MCSIM_CALLED std::uint32_t element_at(ElementTables tables, Vec3<float> point, std::uint32_t left,
                                      float slack) {
  std::uint32_t found = ElementTables::none;
  float deepest = -slack;
  for (const std::uint32_t* item =
           tables.grids.lists + tables.grids.around(tables.grid, point).cell.content;
       *item != end_of_list && deepest < 4; ++item) {
    const float depth = tables.depth_in<Math>(*item, point, 4);
    if (depth < deepest || *item == left) continue;
    deepest = depth;
    found = *item;
  }
  return found;
}

/// The first outer face by which a ray goes in, or out, within `limit`. Its surface is 4 times its
/// element, plus its side. A ray that starts on such a face meets it at once.
template <class Math>
MCSIM_CALLED Contact outer_face_ahead(ElementTables tables, Vec3<float> point,
                                      Vec3<float> direction, bool entering, float limit) {
  constexpr float slack = 4;
  Chord box;
  box.in_box<Math>(tables.low, tables.high, point, direction);
  Contact best;
  float squareness = 0;
  limit = min(limit, box.exit);
  for (float passed = max(box.enter, 0.F); passed <= min(limit, best.distance);) {
    const Vec3<float> here = along(point, direction, passed);
    const Neighbourhood near = tables.grids.around(tables.grid, here);
    for (const std::uint32_t* item = tables.grids.lists + near.cell.content; *item != end_of_list;
         ++item) {
      for (std::uint32_t side = 0; side < 4; ++side) {
        if (tables.neighbours[4 * *item + side] != ElementTables::none) continue;
        const FacePlane<float>& plane = tables.faces[*item].of[side];
        const float closing = dot(plane.normal, direction), gap = plane.gap(here);
        if ((entering ? -closing : closing) < 1e-6F) continue;
        const float margin = slack * tables.rounding_across(plane);
        const float step = passed == 0 && abs(gap) <= margin ? 0 : Math::divide(gap, closing);
        const float distance = passed + step;
        // Of faces that meet where the ray does, the one that it meets most squarely wins.
        const bool is_first =
            distance < best.distance + (abs(closing) > squareness ? margin : -margin);
        if (distance < 0 || distance > limit || !is_first ||
            tables.depth_in<Math>(*item, along(here, direction, step), side) < -slack)
          continue;
        best = {distance, 4 * *item + side};
        squareness = abs(closing);
      }
    }
    passed = further(passed, near.distance_to_wall<Math>(here, direction));
  }
  return best;
}

/// A location carries the faces of its element, so a flight reads no table. Two neighbours have
/// exactly opposite planes for their common face, and a ray always goes on to the neighbour behind
/// the face that it leaves by. So it cannot fall between elements, even along an edge.
struct Tetrahedra {
  static constexpr const char* type_name = "Tetrahedra";
  static constexpr bool is_stack = false;
  static constexpr std::uint32_t features = feature::all & ~feature::woodcock;

  ElementTables tables;
  const std::uint32_t* media;  ///< The medium of each element.
  std::uint32_t outside_medium;
  /// No flight to a face is shorter, so none can circle a vertex for ever.
  float least_step;
  float span;  ///< No line within the mesh is as long.
  bool beam_from_outside;

  /// A flag on an element that a ray from outside is about to enter.
  static constexpr std::uint32_t arriving = 1U << 31;

  template <class Real>
  struct Location {
    Vec3<Real> position;
    ElementFaces<Real> faces;
    Word<Real> element, medium_number;

    [[nodiscard]] MCSIM_INLINE Vec3<Real> point() const { return position; }
    [[nodiscard]] MCSIM_INLINE Word<Real> medium() const { return medium_number; }
  };

  template <class Real>
  struct Face : SlantedFace<Real> {
    Word<Real> element, medium_number, kind;

    [[nodiscard]] MCSIM_INLINE Word<Real> medium() const { return medium_number; }
  };

  template <class Math, class Real>
  MCSIM_INLINE Approach<Real> start(Mask<Real> mask, Location<Real>& location,
                                    const Vec3<Real>& point, const Vec3<Real>& direction) const {
    Real distance{};
    Word<Real> element = splat<Word<Real>>(ElementTables::none), door = element;
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      const Entry entry =
          entry_of<Math>(lane_of(point, lane), lane_of(direction, lane), beam_from_outside);
      set_lane(element, lane, entry.element);
      if (entry.face.distance == endless) return;
      set_lane(distance, lane, entry.face.distance);
      set_lane(door, lane, entry.face.surface);
    });
    const Mask<Real> inside = element != ElementTables::none, arrives = door != ElementTables::none;
    set(mask, location.position, along(point, direction, distance));
    set(mask, location.element,
        arrives ? (door >> 2) | arriving : (inside ? element : Word<Real>{}));
    set(mask, location.medium_number, outside_medium);
    gather(inside, location.medium_number, media, element);
    gather(inside, location.faces, tables.faces, element);
    // Until it has entered, all its faces are the one that it comes in by.
    FacePlane<Real> plane{};
    gather(arrives, plane, tables.faces->of, door);
    for (FacePlane<Real>& own : location.faces.of)
      set_members<Real>(arrives, own,
                        FacePlane<Real>{plane.normal * splat<Real>(-1.F), -plane.level});
    return {max(distance, 0.F), arrives,
            inside || arrives ? Word<Real>{} : splat<Word<Real>>(face::leaves)};
  }

  template <class Math, class Real>
  MCSIM_INLINE Real distance_to_face(Mask<Real> /*mask*/, const Location<Real>& location,
                                     const Vec3<Real>& direction, Real /*reach*/) const {
    // Comparing cross products leaves one division.
    Real gap = splat<Real>(span), closing = splat<Real>(1.F);
    for_each_constant<4>([&](auto side) MCSIM_LAMBDA {
      const FacePlane<Real>& plane = location.faces.of[side.value];
      const Real own_gap = plane.gap(location.position), own_closing = dot(plane.normal, direction);
      const Mask<Real> is_nearer =
          own_closing > least_closing && own_gap * closing < gap * own_closing;
      set(is_nearer, gap, own_gap);
      set(is_nearer, closing, own_closing);
    });
    return max(Math::divide(gap, closing), least_step);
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
    face.onward = direction;
    Real gap = splat<Real>(endless);
    Word<Real> nearest{};
    for_each_constant<4>([&](auto side) MCSIM_LAMBDA {
      const FacePlane<Real>& plane = location.faces.of[side.value];
      const Real own_gap = plane.gap(location.position);
      const Mask<Real> is_nearer = dot(plane.normal, direction) > least_closing && own_gap < gap;
      set(is_nearer, gap, own_gap);
      set(is_nearer, face.onward, plane.normal);
      set(is_nearer, nearest, side.value);
    });
    const Mask<Real> goes_on = mask && !has(location.element, arriving);
    face.element = location.element & ~arriving;
    gather(goes_on, face.element, tables.neighbours, location.element * 4U + nearest);
    const Mask<Real> must_look =
        mask && (face.element == ElementTables::uncertain || gap == endless);
    if (rarely(must_look)) look_beyond<Math>(must_look, location, face);

    const Mask<Real> leaves = face.element == ElementTables::none;
    face.medium_number = splat<Word<Real>>(outside_medium);
    gather(mask && !leaves, face.medium_number, media, face.element);
    set(leaves, face.kind, leaving_by(face.onward));
    // Only where the face matters is the step that may have gone past it taken back.
    const Mask<Real> settles =
        mask && (leaves || face.medium_number != location.medium_number) && gap < endless;
    set(settles, location.position, along(location.position, face.onward, gap));
    return face;
  }

  template <class Real>
  MCSIM_INLINE void enter(Mask<Real> mask, Location<Real>& location, const Face<Real>& face) const {
    gather(mask, location.faces, tables.faces, face.element);
    set(mask, location.element, face.element);
    set(mask, location.medium_number, face.medium_number);
    // A GPU runs other warps while one waits for memory, but a CPU would stand still.
#ifndef __CUDACC_RTC__  // NVRTC does not know the name.
    if constexpr (lane_count<Real> != 1) {
      for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
        for (std::uint32_t side = 0; side < 4; ++side) {
          const std::uint32_t next = tables.neighbours[4 * lane_of(face.element, lane) + side];
          if (next >= ElementTables::uncertain) continue;
          __builtin_prefetch(tables.faces + next);
          __builtin_prefetch(tables.faces[next].of + 3);
          __builtin_prefetch(tables.neighbours + 4 * std::uint64_t{next});
          __builtin_prefetch(media + next);
        }
      });
    }
#endif
  }

  [[nodiscard]] MCSIM_INLINE std::uint32_t medium_at(const Vec3<float>& point) const {
    const std::uint32_t element = element_at<PortableMath>(tables, point, ElementTables::none, 1);
    return element == ElementTables::none ? no_medium : media[element];
  }

  /// How a new ray stands to the mesh: it starts in an element, comes to a face, or misses.
  struct Entry {
    std::uint32_t element;
    Contact face;
  };

  /// With `goes_back`, a ray that starts inside is taken back to where its line came in.
  template <class Math>
  [[nodiscard]] MCSIM_INLINE Entry entry_of(const Vec3<float>& point, const Vec3<float>& direction,
                                            bool goes_back) const {
    constexpr std::uint32_t none = ElementTables::none;
    const bool is_near = gap_to_box(tables.low, tables.high, point) <= 0;
    const Vec3<float> ahead =
        along(point, direction, 8 * dot(tables.rounding, magnitudes(direction)));
    // The slack is for a point in a sliver.
    std::uint32_t element = is_near ? element_at<Math>(tables, ahead, none, 16) : none;
    const float depth = element == none ? -endless : tables.depth_in<Math>(element, point, 4);
    if (depth > 8 && !goes_back) return {element, {}};
    Contact face = outer_face_ahead<Math>(tables, point, direction, true,
                                          element == none ? endless / 2 : 64 * least_step);
    if (face.distance < endless || element == none) return {none, face};
    face = outer_face_ahead<Math>(tables, point, direction * -1.F, false, goes_back ? span : 0);
    if (face.distance < endless) return {none, {-face.distance, face.surface}};
    const bool heads_out = outer_face_ahead<Math>(tables, point, direction, false, 0).distance == 0;
    return {heads_out ? none : element, {}};
  }

 private:
  /// A ray that closes on a face more slowly than rounding can tell is taken to run along it.
  static constexpr float least_closing = 0x1p-22F;

  template <class Math, class Real>
  MCSIM_INLINE void look_beyond(Mask<Real> mask, const Location<Real>& location,
                                Face<Real>& face) const {
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      const Vec3<float> normal = lane_of(face.onward, lane);
      const Vec3<float> beyond = along(lane_of(location.position, lane), normal,
                                       20 * dot(tables.rounding, magnitudes(normal)));
      set_lane(face.element, lane,
               element_at<Math>(tables, beyond, lane_of(location.element, lane), 256));
    });
  }
};

}  // namespace mcsim
