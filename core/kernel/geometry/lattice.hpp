// A lattice of rectangular or hexagonal cells.
#pragma once

#include "core/kernel/geometry/compound.hpp"

namespace mcsim {

/// Cells that fill all space, about an origin at the centre of the first. Hexagons have neighbours
/// along x, and each row of them starts half a cell further along x than the one before.
struct Tiling {
  /// The spacing of rows of hexagons, over their pitch.
  static constexpr float row_height = 0.8660254F;

  /// From one cell, row and layer to the next. Both are 0 along z if it has no layers.
  Vec3<float> pitch, inverse_pitch;
  Vec3<float> last;  ///< The highest index along each axis.
  std::uint32_t first_cell;
  Vec3<std::uint32_t> strides;  ///< All 0 if one part fills it.
  bool is_hexagonal;

  struct Cell {
    Vec3<float> index;
    Vec3<float> point;  ///< From the cell's centre.
  };

  [[nodiscard]] MCSIM_INLINE Cell cell_at(const Vec3<float>& point) const {
    const auto nearest = [](float position, float inverse)
                             MCSIM_LAMBDA { return floor(fma(position, inverse, 0.5F)); };
    const float layer = nearest(point.z, inverse_pitch.z);
    const auto in_row = [&](float row) MCSIM_LAMBDA {
      const float x = is_hexagonal ? fma(row, -0.5F * pitch.x, point.x) : point.x;
      const float column = nearest(x, inverse_pitch.x);
      return Cell{
          {column, row, layer},
          {fma(column, -pitch.x, x), fma(row, -pitch.y, point.y), fma(layer, -pitch.z, point.z)}};
    };
    if (!is_hexagonal) return in_row(nearest(point.y, inverse_pitch.y));
    const float row = floor(point.y * inverse_pitch.y);
    const Cell below = in_row(row), above = in_row(row + 1);
    const auto remoteness = [](const Cell& cell) MCSIM_LAMBDA {
      return fma(cell.point.x, cell.point.x, cell.point.y * cell.point.y);
    };
    return remoteness(below) <= remoteness(above) ? below : above;
  }

  [[nodiscard]] MCSIM_INLINE bool has(const Vec3<float>& index) const {
    return gap_to_box({0, 0, 0}, last, index) <= 0;
  }
  [[nodiscard]] MCSIM_INLINE std::uint32_t number_of(const Vec3<float>& index) const {
    return first_cell + to_word(index.x) * strides.x + to_word(index.y) * strides.y +
           to_word(index.z) * strides.z;
  }

  /// Calls `visit(normal, half)` for each pair of a cell's walls, which are `half` from its centre.
  template <class Visit>
  MCSIM_INLINE void for_each_wall(Visit visit) const {
    visit(Vec3<float>{1, 0, 0}, 0.5F * pitch.x);
    if (is_hexagonal) visit(Vec3<float>{-0.5F, row_height, 0}, 0.5F * pitch.x);
    visit(is_hexagonal ? Vec3<float>{0.5F, row_height, 0} : Vec3<float>{0, 1, 0},
          0.5F * (is_hexagonal ? pitch.x : pitch.y));
    if (pitch.z > 0) visit(Vec3<float>{0, 0, 1}, 0.5F * pitch.z);
  }

  [[nodiscard]] MCSIM_INLINE Vec3<float> centre_of(const Vec3<float>& index) const {
    return product({is_hexagonal ? fma(index.y, 0.5F, index.x) : index.x, index.y, index.z}, pitch);
  }

  /// The first wall on a ray from a point within a cell, which is given from its centre.
  template <class Math>
  [[nodiscard]] MCSIM_INLINE Crossing first_wall(const Vec3<float>& point,
                                                 const Vec3<float>& direction) const {
    Crossing wall{endless, {}};
    float level = 0;
    for_each_wall([&](const Vec3<float>& normal, float half) MCSIM_LAMBDA {
      const float closing = dot(direction, normal);
      const Vec3<float> outward = normal * (closing < 0 ? -1.F : 1.F);
      const float distance =
          Math::divide(max(half - dot(point, outward), 0.F), max(abs(closing), 1e-20F));
      if (distance >= wall.distance || closing == 0) return;
      wall = {distance, {outward, 0, true}};
      level = half;
    });
    wall.tangent.offset = dot(along(point, direction, wall.distance), wall.tangent.normal) - level;
    return wall;
  }

  /// The normal of the wall that such a point is nearest to, on the side that the ray heads for.
  [[nodiscard]] MCSIM_INLINE Vec3<float> nearest_wall(const Vec3<float>& point,
                                                      const Vec3<float>& direction) const {
    Vec3<float> onward{};
    float least = endless;
    for_each_wall([&](const Vec3<float>& normal, float half) MCSIM_LAMBDA {
      const float gap = half - abs(dot(point, normal)), closing = dot(direction, normal);
      if (gap >= least || closing == 0) return;
      least = gap;
      onward = normal * (closing < 0 ? -1.F : 1.F);
    });
    return onward;
  }
};

/// A lattice among solids.
struct LatticeView : Tiling {
  static constexpr std::uint32_t deepest = 8;

  OwnFrame frame;
  Vec3<float> low, high;  ///< Around all that it holds.

  /// The distance to the nearest wall, from a point within a cell or outside the lattice.
  [[nodiscard]] MCSIM_INLINE float clearance(const Vec3<float>& point, bool is_within) const {
    if (!is_within) return gap_to_box(low, high, point);
    float least = endless;
    for_each_wall([&](const Vec3<float>& normal, float half)
                      MCSIM_LAMBDA { least = min(least, half - abs(dot(point, normal))); });
    return least;
  }

  /// The first wall on a ray from such a point.
  template <class Math>
  [[nodiscard]] MCSIM_INLINE Crossing wall_ahead(const Vec3<float>& point,
                                                 const Vec3<float>& direction,
                                                 bool is_within) const {
    if (is_within) return first_wall<Math>(point, direction);
    const Block bounds{low, high};
    const Contact contact = bounds.first<Math>(point, direction, true);
    if (contact.distance < 0 || contact.distance == endless) return {endless, {}};
    return {contact.distance,
            bounds.tangent(along(point, direction, contact.distance), contact.surface)};
  }
};

}  // namespace mcsim
