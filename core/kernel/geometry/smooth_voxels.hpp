// Voxels whose staircases are cut back to the surfaces that they stand for.
#pragma once

#include "core/kernel/geometry/voxels.hpp"

namespace mcsim {

/// A voxel that a plane parts into two media. Their labels are as in a Region.
template <class Real>
struct VoxelCut {
  FacePlane<Real> plane;
  Word<Real> behind, ahead;
};

/// Each voxel that a surface passes through has a label of its own, which leads to its cut. The
/// planes of two neighbours need not meet exactly, and the small step between them is a face too.
struct SmoothVoxels {
  static constexpr const char* type_name = "SmoothVoxels";
  static constexpr bool is_stack = false;
  static constexpr std::uint32_t features = feature::all & ~feature::woodcock;

  Voxels grid;
  const VoxelCut<float>* cuts;
  std::uint32_t first_cut;  ///< The grid has the number of a cut as this much more than a medium's.

  /// It is behind its plane. Where there is no cut, the normal is zero.
  template <class Real>
  struct Location {
    Voxels::Location<Real> box;
    FacePlane<Real> plane;
    Word<Real> label_behind, label_ahead;

    [[nodiscard]] MCSIM_INLINE Vec3<Real> point() const { return box.position; }
    [[nodiscard]] MCSIM_INLINE Word<Real> medium() const { return box.medium_number; }
  };

  template <class Real>
  struct Face : SlantedFace<Real> {
    Location<Real> next;
    Word<Real> kind;
    Mask<Real> off_grid;

    [[nodiscard]] MCSIM_INLINE Word<Real> medium() const { return next.medium(); }
  };

  template <class Math, class Real>
  MCSIM_INLINE Approach<Real> start(Mask<Real> mask, Location<Real>& location,
                                    const Vec3<Real>& point, const Vec3<Real>& direction) const {
    Approach<Real> approach = grid.start<Math>(mask, location.box, point, direction);
    // On a plane, the side behind tells whether the ray is only now leaving the surroundings.
    const float margin = 2 * (grid.x.tolerance + grid.y.tolerance + grid.z.tolerance);
    const Mask<Real> is_beside =
        take_side(mask, location, along(location.point(), direction, splat<Real>(-margin)));
    approach.outside = approach.outside || is_beside;
    for (Mask<Real> flying = mask && approach.outside && approach.missed == 0U; any(flying);) {
      const Real step =
          flying ? distance_to_face<Math>(flying, location, direction, Real{}) : Real{};
      move(location, direction, step);
      approach.distance += step;
      const Face<Real> face = reach_face<Math>(flying, location, direction);
      set(flying && face.off_grid, approach.missed, face::leaves);
      flying = flying && !face.off_grid && face.kind != 0U;
      enter(flying, location, face);
    }
    return approach;
  }

  template <class Math, class Real>
  MCSIM_INLINE Real distance_to_face(Mask<Real> mask, const Location<Real>& location,
                                     const Vec3<Real>& direction, Real reach) const {
    const Real to_box = grid.distance_to_face<Math>(mask, location.box, direction, reach);
    const Real closing = dot(location.plane.normal, direction);
    const Real to_plane =
        Math::divide(max(location.plane.gap(location.point()), 0.F), max(closing, 1e-20F));
    return closing > 0.F ? min(to_box, to_plane) : to_box;
  }

  template <class Real>
  MCSIM_INLINE void move(Location<Real>& location, const Vec3<Real>& direction,
                         Real distance) const {
    grid.move(location.box, direction, distance);
  }

  template <class Real>
  [[nodiscard]] MCSIM_INLINE Vec3<Real> inner_point(const Location<Real>& location) const {
    return grid.inner_point(location.box);
  }

  template <class Math, class Real>
  MCSIM_INLINE Face<Real> reach_face(Mask<Real> mask, Location<Real>& location,
                                     const Vec3<Real>& direction) const {
    const FacePlane<Real>& plane = location.plane;
    const Mask<Real> on_plane =
        mask && dot(plane.normal, direction) > 0.F &&
        plane.gap(location.point()) <=
            grid.distance_to_face<Math>(mask, location.box, direction, Real{});
    const Mask<Real> on_wall = mask && !on_plane;
    const Voxels::Face<Real> wall = grid.reach_face<Math>(on_wall, location.box, direction);
    Face<Real> face{
        {wall.normal(direction)}, {wall.next, {}, {}, {}}, wall.kind, on_wall && wall.off_grid};
    set(take_side(on_wall, face.next, face.next.point()), face.kind, face::leaves);
    if (!any(on_plane)) return face;

    const Mask<Real> leaves = location.label_ahead == 0U;
    Location<Real> across{location.box,
                          {plane.normal * splat<Real>(-1.F), -plane.level},
                          location.label_ahead,
                          location.label_behind};
    across.box.medium_number =
        leaves ? splat<Word<Real>>(grid.outside_medium) : location.label_ahead - 1U;
    set_members<Real>(on_plane, face.next, across);
    set(on_plane, face.onward, plane.normal);
    set(on_plane, face.kind, leaves ? leaving_by(plane.normal) : Word<Real>{});
    return face;
  }

  template <class Real>
  MCSIM_INLINE void enter(Mask<Real> mask, Location<Real>& location, const Face<Real>& face) const {
    set_members<Real>(mask, location, face.next);
  }

  [[nodiscard]] MCSIM_INLINE std::uint32_t medium_at(const Vec3<float>& point) const {
    Location<float> location{};
    location.box.medium_number = grid.medium_at(point);
    if (location.medium() == no_medium || take_side(true, location, point)) return no_medium;
    return location.medium();
  }

 private:
  /// Gives a location whose box is new the side of any cut that `point` is on. Returns the lanes
  /// for which that is the surroundings.
  template <class Real>
  MCSIM_INLINE Mask<Real> take_side(Mask<Real> mask, Location<Real>& location,
                                    const Vec3<Real>& point) const {
    const Mask<Real> is_cut = mask && location.medium() >= first_cut;
    VoxelCut<Real> cut{};
    gather(is_cut, cut, cuts, location.medium() - first_cut);
    const Mask<Real> is_behind = cut.plane.gap(point) >= 0.F;
    const Real sign = is_behind ? splat<Real>(1.F) : splat<Real>(-1.F);
    set_members<Real>(mask, location.plane,
                      FacePlane<Real>{cut.plane.normal * sign, cut.plane.level * sign});
    set(mask, location.label_ahead, is_behind ? cut.ahead : cut.behind);
    const Word<Real> label = is_behind ? cut.behind : cut.ahead;
    set(mask, location.label_behind, label);
    set(is_cut, location.box.medium_number,
        label == 0U ? splat<Word<Real>>(grid.outside_medium) : label - 1U);
    return is_cut && label == 0U;
  }
};

}  // namespace mcsim
