// A regular grid of voxels.
#pragma once

#include "core/kernel/geometry/face.hpp"
#include "core/kernel/math/vec3.hpp"

namespace mcsim {

/// The planes of a grid along one axis. Indices are floats, which saves conversions.
struct GridAxis {
  float origin, spacing, count;
  float scale, offset;  ///< From a coordinate to a voxel's index.
  float tolerance;      ///< A source this near to a plane of the grid is on it.
  std::uint32_t stride;
  OuterFaces faces;

  template <class Real>
  [[nodiscard]] MCSIM_INLINE Real plane(Real index) const {
    return fma(index, spacing, origin);
  }
  template <class Real>
  [[nodiscard]] MCSIM_INLINE Real index_of(Real position) const {
    return floor(fma(position, scale, offset));
  }
  template <class Real>
  [[nodiscard]] MCSIM_INLINE Real clamp(Real index) const {
    return min(max(index, 0.F), count - 1);
  }
  template <class Real>
  [[nodiscard]] MCSIM_INLINE Mask<Real> lacks(Real index) const {
    return index < 0.F || index >= count;
  }

  /// The voxel between `low` and `high` that a ray is in, or is just entering. At an edge between
  /// boxes, the voxel that it is leaving could hand it back to the box that it came from.
  template <class Real>
  [[nodiscard]] MCSIM_INLINE Real index_ahead(Real position, Real heading, Real low,
                                              Real high) const {
    const float half = 0.5F * spacing;
    const Real ahead = heading < 0.F ? position - tolerance : position + tolerance;
    return index_of(min(max(ahead, low + half), high - half));
  }

  /// Where `index` is off the grid, gives the `kind` of the outer face. The index and the position
  /// become those that a periodic face would lead to.
  template <class Real>
  MCSIM_INLINE void leave(Real heading, Real& index, Real& position, Word<Real>& kind) const {
    const Mask<Real> off = lacks(index), up = heading > 0.F;
    set(off, kind, up ? splat<Word<Real>>(faces.high) : splat<Word<Real>>(faces.low));
    set(off, position, up ? splat<Real>(origin) : splat<Real>(plane(count)));
    set(off, index, up ? Real{} : splat<Real>(count - 1));
  }
};

/// A box of voxels of one medium.
template <class Real>
struct Region {
  Vec3<Real> low, high;
  Word<Real> label;  ///< 0 for the surroundings, else 1 + the medium.
};

/// Each voxel knows a box around it that holds only its own medium. A location carries that
/// box, and a history crosses the whole of it before it looks at the grid again.
///
/// Where neighbours seldom agree, Woodcock's method (1965) is faster. The boxes then only tell the
/// inside from the surroundings, and a voxel's medium is looked up at each collision.
struct Voxels {
  static constexpr const char* type_name = "Voxels";
  static constexpr bool is_stack = false;
  static constexpr std::uint32_t features = feature::all;

  /// With this flag, a cell's reach is two bits for each of the sides -x, +x, -y, +y, -z and +z.
  /// Without it, the reach is one number for all six.
  static constexpr std::uint32_t box_flag = 1U << 12, box_bits = 13;

  GridAxis x, y, z;
  /// A voxel's label, above `reach_bits` that say how many voxels around it share the label.
  const std::uint32_t* cells;
  std::uint32_t pairs;  ///< 1 if two 16-bit cells share a word, else 0.
  std::uint32_t reach_bits;
  std::uint32_t outside_medium;
  bool beam_from_outside;
  /// For Woodcock's method, each voxel's medium; `cells` then only tell inside from outside. Else
  /// null.
  const std::uint32_t* fine_media;

  template <class Real>
  struct Location {
    Vec3<Real> position, low, high;
    Word<Real> medium_number;

    [[nodiscard]] MCSIM_INLINE Vec3<Real> point() const { return position; }
    [[nodiscard]] MCSIM_INLINE Word<Real> medium() const { return medium_number; }
  };

  template <class Real>
  struct Face {
    Mask<Real> on_x, on_y, on_z;
    Location<Real> next;
    Word<Real> kind;
    Mask<Real> off_grid;

    [[nodiscard]] MCSIM_INLINE Word<Real> medium() const { return next.medium_number; }
    [[nodiscard]] MCSIM_INLINE Vec3<Real> normal(const Vec3<Real>& direction) const {
      const auto part = [](Mask<Real> across, Real value) MCSIM_LAMBDA {
        return across ? copysign(splat<Real>(1.F), value) : Real{};
      };
      return {part(on_x, direction.x), part(on_y, direction.y), part(on_z, direction.z)};
    }
    [[nodiscard]] MCSIM_INLINE Real cosine(const Vec3<Real>& direction) const {
      return abs(on_x ? direction.x : (on_y ? direction.y : direction.z));
    }
    [[nodiscard]] MCSIM_INLINE Vec3<Real> redirect(const Vec3<Real>& direction, Real scale,
                                                   Real new_cosine) const {
      const auto part = [&](Mask<Real> across, Real value) MCSIM_LAMBDA {
        return across ? (value > 0.F ? new_cosine : -new_cosine) : value * scale;
      };
      return {part(on_x, direction.x), part(on_y, direction.y), part(on_z, direction.z)};
    }
  };

  /// How a ray stands to the whole grid.
  template <class Real>
  struct Passage {
    Real enter, exit;
    Mask<Real> before, past;  ///< Starts on or outside an outer face, heading in or out.
    Vec3<Real> entered;       ///< For each axis, the distance to its near face.
  };

  template <class Math, class Real>
  [[nodiscard]] MCSIM_INLINE Passage<Real> passage(const Vec3<Real>& point,
                                                   const Vec3<Real>& direction) const {
    Passage<Real> passage{splat<Real>(-endless), splat<Real>(endless), {}, {}, {}};
    const auto along_axis = [&](const GridAxis& axis, Real position, Real heading) MCSIM_LAMBDA {
      // A source on a mirror or periodic face is inside the grid.
      const auto slack = [&](std::uint32_t kind) MCSIM_LAMBDA {
        return (kind & face::leaves) != 0 ? axis.tolerance : -axis.tolerance;
      };
      const Real above_low = position - axis.origin;
      const Real below_high = axis.plane(axis.count) - position;
      const Mask<Real> out_low = above_low <= slack(axis.faces.low);
      const Mask<Real> out_high = below_high <= slack(axis.faces.high);
      const Mask<Real> up = heading > 0.F;
      const Mask<Real> down = heading < 0.F;
      passage.before = passage.before || (up && out_low) || (down && out_high);
      passage.past = passage.past || (up && out_high) || (down && out_low) ||
                     (!up && !down && min(above_low, below_high) < -axis.tolerance);
      const Real inverse = Math::divide(splat<Real>(1.F), max(abs(heading), 1 / endless));
      const Real enter =
          up || down ? -(up ? above_low : below_high) * inverse : splat<Real>(-endless);
      passage.enter = max(passage.enter, enter);
      set(up || down, passage.exit, min(passage.exit, (up ? below_high : above_low) * inverse));
      return enter;
    };
    passage.entered = {along_axis(x, point.x, direction.x), along_axis(y, point.y, direction.y),
                       along_axis(z, point.z, direction.z)};
    return passage;
  }

  template <class Math, class Real>
  MCSIM_INLINE Approach<Real> start(Mask<Real> mask, Location<Real>& location,
                                    const Vec3<Real>& point, const Vec3<Real>& direction) const {
    const Passage<Real> grid = passage<Math>(point, direction);
    const Mask<Real> off_grid = grid.before || grid.exit > (beam_from_outside ? 0.F : endless);
    Mask<Real> missed = grid.past || (off_grid && grid.enter >= grid.exit);
    Real distance = off_grid && !missed ? grid.enter : Real{};
    const Vec3<Real> from = along(point, direction, distance);

    // On a plane, the voxel behind tells whether the ray is only now leaving the surroundings.
    const Region<Real> behind = region_near(mask, from, direction, -1);
    Region<Real> region = region_near(mask, from, direction, 1);
    set_members<Real>(behind.label == 0U && region.label != 0U, region, behind);
    if (any(mask && off_grid)) set_members<Real>(off_grid, region, doorstep(grid, direction));
    set_members<Real>(mask, location, location_in(region, from));

    const Mask<Real> outside = region.label == 0U;
    for (Mask<Real> flying = mask && outside && !missed; any(flying);) {
      const Real step =
          flying ? distance_to_face<Math>(flying, location, direction, Real{}) : Real{};
      move(location, direction, step);
      distance += step;
      const Face<Real> face = reach_face<Math>(flying, location, direction);
      missed = missed || (flying && face.off_grid);
      flying = flying && !face.off_grid && face.kind != 0U;
      enter(flying, location, face);
    }
    set(mask && missed, location.medium_number, outside_medium);
    return {max(distance, 0.F), outside, missed ? splat<Word<Real>>(face::leaves) : Word<Real>{}};
  }

  template <class Math, class Real>
  MCSIM_INLINE Real distance_to_face(Mask<Real> /*mask*/, const Location<Real>& location,
                                     const Vec3<Real>& direction, Real /*reach*/) const {
    const Vec3<Real> to = distances<Math>(location, direction);
    return min(min(to.x, to.y), to.z);
  }

  template <class Real>
  MCSIM_INLINE void move(Location<Real>& location, const Vec3<Real>& direction,
                         Real distance) const {
    location.position = along(location.position, direction, distance);
  }

  /// Whether the ray is still within its box after this distance. No comparison is a branch.
  [[nodiscard]] static MCSIM_INLINE bool holds(const Location<float>& location,
                                               const Vec3<float>& direction, float distance) {
    const Vec3<float> end = along(location.position, direction, distance);
    const Vec3<float>&low = location.low, &high = location.high;
    return (end.x > low.x) & (end.y > low.y) & (end.z > low.z) & (end.x < high.x) &
           (end.y < high.y) & (end.z < high.z);
  }

  template <class Real>
  [[nodiscard]] MCSIM_INLINE Vec3<Real> inner_point(const Location<Real>& location) const {
    const auto within = [](const GridAxis& axis, Real position, Real low, Real high) MCSIM_LAMBDA {
      return min(max(position, low + axis.tolerance), high - axis.tolerance);
    };
    return {within(x, location.position.x, location.low.x, location.high.x),
            within(y, location.position.y, location.low.y, location.high.y),
            within(z, location.position.z, location.low.z, location.high.z)};
  }

  template <class Math, class Real>
  MCSIM_INLINE Face<Real> reach_face(Mask<Real> mask, Location<Real>& location,
                                     const Vec3<Real>& direction) const {
    const Vec3<Real> to = distances<Math>(location, direction);
    Face<Real> face{};
    face.on_x = to.x <= min(to.y, to.z);
    face.on_y = !face.on_x && to.y <= to.z;
    face.on_z = !face.on_x && !face.on_y;

    // Only the axis that is crossed may leave the box, so rounding cannot skip a voxel.
    const auto along_axis = [&](const GridAxis& axis, Mask<Real> crossed, Real& position, Real low,
                                Real high, Real heading) MCSIM_LAMBDA {
      set(mask && crossed, position, heading > 0.F ? high : low);
      const Real beyond = crossed ? splat<Real>(axis.spacing) : Real{};
      const Real index = axis.index_ahead(position, heading, low - beyond, high + beyond);
      face.off_grid = face.off_grid || axis.lacks(index);
      return index;
    };
    Vec3<Real>& at = location.position;
    Vec3<Real> index{along_axis(x, face.on_x, at.x, location.low.x, location.high.x, direction.x),
                     along_axis(y, face.on_y, at.y, location.low.y, location.high.y, direction.y),
                     along_axis(z, face.on_z, at.z, location.low.z, location.high.z, direction.z)};
    Vec3<Real> arrival = at;
    if (any(mask && face.off_grid)) {
      x.leave(direction.x, index.x, arrival.x, face.kind);
      y.leave(direction.y, index.y, arrival.y, face.kind);
      z.leave(direction.z, index.z, arrival.z, face.kind);
    }

    Region<Real> region = region_of(mask && (face.kind & ~face::wraps) == 0U, index);
    Word<Real> into_surroundings = splat<Word<Real>>(face::leaves);
    set(face.on_z && direction.z < 0.F, into_surroundings, face::leaves | face::top);
    set(face.on_z && direction.z > 0.F, into_surroundings, face::leaves | face::bottom);
    set(region.label == 0U && (face.kind & ~face::wraps) == 0U, face.kind, into_surroundings);
    face.next = location_in(region, arrival);
    return face;
  }

  template <class Real>
  MCSIM_INLINE void enter(Mask<Real> mask, Location<Real>& location, const Face<Real>& face) const {
    set_members<Real>(mask, location, face.next);
  }

  [[nodiscard]] MCSIM_INLINE std::uint32_t medium_at(const Vec3<float>& point) const {
    const Vec3<float> index{x.index_of(point.x), y.index_of(point.y), z.index_of(point.z)};
    const bool on_grid =
        index.x == x.clamp(index.x) && index.y == y.clamp(index.y) && index.z == z.clamp(index.z);
    const Region<float> region = region_of(on_grid, index);
    if (region.label == 0) return no_medium;
    Location<float> location = location_in(region, point);
    if (fine_media != nullptr) resolve<PortableMath>(true, location, Vec3<float>{});
    return location.medium_number;
  }

  /// Gives a location the medium of its voxel, or of the one behind if it is on a face.
  template <class Math, class Real>
  MCSIM_INLINE void resolve(Mask<Real> mask, Location<Real>& location,
                            const Vec3<Real>& direction) const {
    const auto index = [&](const GridAxis& axis, Real position, Real heading) MCSIM_LAMBDA {
      return to_word(axis.clamp(axis.index_of(fma(heading, -axis.tolerance, position)))) *
             axis.stride;
    };
    const Vec3<Real>& at = location.position;
    gather(mask, location.medium_number, fine_media,
           index(x, at.x, direction.x) + index(y, at.y, direction.y) + index(z, at.z, direction.z));
  }

  /// In a grid for Woodcock's method, shrinks a location's box to its own voxel, or to the one
  /// ahead if it is on a face. In any other grid the box already has one medium.
  template <class Math, class Real>
  MCSIM_INLINE void confine(Mask<Real> mask, Location<Real>& location,
                            const Vec3<Real>& direction) const {
    if (fine_media == nullptr) return;
    const auto along_axis = [&](const GridAxis& axis, Real position, Real heading, Real& low,
                                Real& high) MCSIM_LAMBDA {
      const Real index = axis.clamp(axis.index_ahead(position, heading, low, high));
      set(mask, low, axis.plane(index));
      set(mask, high, axis.plane(index + 1.F));
      return to_word(index) * axis.stride;
    };
    const Vec3<Real>& at = location.position;
    gather(mask, location.medium_number, fine_media,
           along_axis(x, at.x, direction.x, location.low.x, location.high.x) +
               along_axis(y, at.y, direction.y, location.low.y, location.high.y) +
               along_axis(z, at.z, direction.z, location.low.z, location.high.z));
  }

 private:
  template <class Math, class Real>
  static MCSIM_INLINE Vec3<Real> distances(const Location<Real>& location,
                                           const Vec3<Real>& direction) {
    return {
        distance_to_exit<Math>(location.low.x, location.high.x, location.position.x, direction.x),
        distance_to_exit<Math>(location.low.y, location.high.y, location.position.y, direction.y),
        distance_to_exit<Math>(location.low.z, location.high.z, location.position.z, direction.z)};
  }

  template <class Real>
  [[nodiscard]] MCSIM_INLINE Location<Real> location_in(const Region<Real>& region,
                                                        const Vec3<Real>& position) const {
    return {position, region.low, region.high,
            region.label == 0U ? splat<Word<Real>>(outside_medium) : region.label - 1U};
  }

  /// The box around a voxel, cut to the grid. Lanes outside `mask` get the surroundings.
  template <class Real>
  [[nodiscard]] MCSIM_INLINE Region<Real> region_of(Mask<Real> mask,
                                                    const Vec3<Real>& index) const {
    const Word<Real> voxel =
        to_word(index.x) + to_word(index.y) * y.stride + to_word(index.z) * z.stride;
    Word<Real> cell{};
    gather(mask, cell, cells, voxel >> pairs);
    cell = (cell >> ((voxel & pairs) * 16U)) & (~0U >> (16 * pairs));
    const Word<Real> reach = cell & ((1U << reach_bits) - 1);
    const Mask<Real> is_box = has(reach, box_flag);
    const auto toward = [&](std::uint32_t side) MCSIM_LAMBDA {
      return to_real(bits_as<Int<Real>>(is_box ? (reach >> (2 * side)) & 3U : reach));
    };
    const auto low = [&](const GridAxis& axis, Real own, std::uint32_t side)
                         MCSIM_LAMBDA { return axis.plane(max(own - toward(side), 0.F)); };
    const auto high = [&](const GridAxis& axis, Real own, std::uint32_t side) MCSIM_LAMBDA {
      return axis.plane(min(own + 1.F + toward(side), axis.count));
    };
    return {{low(x, index.x, 0), low(y, index.y, 2), low(z, index.z, 4)},
            {high(x, index.x, 1), high(y, index.y, 3), high(z, index.z, 5)},
            cell >> reach_bits};
  }

  /// The region just ahead of a point, or with `way` = -1 just behind it.
  template <class Real>
  [[nodiscard]] MCSIM_INLINE Region<Real> region_near(Mask<Real> mask, const Vec3<Real>& point,
                                                      const Vec3<Real>& direction,
                                                      float way) const {
    const auto index = [&](const GridAxis& axis, Real position, Real heading) MCSIM_LAMBDA {
      const Real step = heading == 0.F ? splat<Real>(axis.tolerance)
                                       : copysign(splat<Real>(axis.tolerance), heading * way);
      return axis.clamp(axis.index_of(position + step));
    };
    return region_of(mask,
                     Vec3<Real>{index(x, point.x, direction.x), index(y, point.y, direction.y),
                                index(z, point.z, direction.z)});
  }

  /// A layer of surroundings, one voxel thick, outside the face by which a ray comes in.
  template <class Real>
  [[nodiscard]] MCSIM_INLINE Region<Real> doorstep(const Passage<Real>& grid,
                                                   const Vec3<Real>& direction) const {
    Region<Real> region{};
    Mask<Real> found{};
    const auto along_axis = [&](const GridAxis& axis, Real entered, Real heading, Real& low,
                                Real& high) MCSIM_LAMBDA {
      const Mask<Real> here = !found && entered == grid.enter;
      found = found || here;
      const Real first =
          here ? (heading > 0.F ? splat<Real>(-1.F) : splat<Real>(axis.count)) : Real{};
      low = axis.plane(first);
      high = axis.plane(here ? first + 1.F : splat<Real>(axis.count));
    };
    along_axis(z, grid.entered.z, direction.z, region.low.z, region.high.z);
    along_axis(y, grid.entered.y, direction.y, region.low.y, region.high.y);
    along_axis(x, grid.entered.x, direction.x, region.low.x, region.high.x);
    return region;
  }
};

}  // namespace mcsim
