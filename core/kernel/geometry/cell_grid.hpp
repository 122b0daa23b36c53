// Nested uniform grids, whose cells list the things that are near them: solids, triangles or
// tetrahedra (Jevans and Wyvill 1989). A cell that would list many holds a finer grid instead.
#pragma once

#include "core/kernel/geometry/face.hpp"

namespace mcsim {

/// Ends each list. The list at 0 is empty.
inline constexpr std::uint32_t end_of_list = ~0U;

/// A cell of a grid, or a whole grid.
struct alignas(8) GridCell {
  static constexpr std::uint16_t divided = 0xFFFF;

  std::uint32_t content;  ///< The start of its list or, if it is divided, the number of its node.
  std::uint16_t reach;    ///< How many cells around it have the same list, or `divided`.
  std::int16_t label;     ///< For the grid's owner to set.
};

/// One uniform grid. Its cells have x fastest.
struct alignas(16) GridNode {
  Vec3<float> low, width, inverse_width;
  Vec3<float> last;  ///< The highest index along each axis.
  /// A cell also lists what lies this near to it, so neighbours overlap and rounding hides nothing.
  Vec3<float> padding;
  std::uint32_t first_cell;
};

/// A box around a point, and the list that holds for all of that box.
struct Neighbourhood {
  Vec3<float> low, high;
  GridCell cell;
  std::uint32_t cell_number;

  [[nodiscard]] MCSIM_INLINE bool is_empty() const { return cell.content == 0; }

  template <class Math>
  [[nodiscard]] MCSIM_INLINE float distance_to_wall(const Vec3<float>& point,
                                                    const Vec3<float>& direction) const {
    return min(min(distance_to_exit<Math>(low.x, high.x, point.x, direction.x),
                   distance_to_exit<Math>(low.y, high.y, point.y, direction.y)),
               distance_to_exit<Math>(low.z, high.z, point.z, direction.z));
  }
};

/// Where a ray that has come `passed` is after `step` more. It is further on, however small that
/// is.
MCSIM_INLINE float further(float passed, float step) {
  return max(passed + step, fma(abs(passed), 0x1p-22F, passed));
}

/// The tables of any number of grids.
struct CellGrids {
  const GridNode* nodes;
  const GridCell* cells;
  const std::uint32_t* lists;

  /// Beyond the grid, the outermost cells reach on without end.
  [[nodiscard]] MCSIM_INLINE Neighbourhood around(GridCell grid, const Vec3<float>& point) const {
    Neighbourhood found{{-endless, -endless, -endless}, {endless, endless, endless}, grid, 0};
    if (grid.reach != GridCell::divided) return found;
    const Vec3<float> first = place_in(nodes[grid.content], point);
    const Vec3<float> last = nodes[grid.content].last;
    const GridNode* node = nullptr;
    Vec3<float> index{};
    do {
      node = nodes + found.cell.content;
      index = place_in(*node, point);
      index = {min(max(index.x, 0.F), node->last.x), min(max(index.y, 0.F), node->last.y),
               min(max(index.z, 0.F), node->last.z)};
      const float place = fma(fma(index.z, node->last.y + 1, index.y), node->last.x + 1, index.x);
      found.cell_number = node->first_cell + to_word(place);
      found.cell = cells[found.cell_number];
    } while (found.cell.reach == GridCell::divided);

    const auto reach = static_cast<float>(found.cell.reach);
    const auto along_axis = [&](float Vec3<float>::*axis) MCSIM_LAMBDA {
      const float low = node->low.*axis, width = node->width.*axis, padding = node->padding.*axis;
      if (first.*axis >= 0)
        found.low.*axis = fma(max(index.*axis - reach, 0.F), width, low - padding);
      if (first.*axis <= last.*axis)
        found.high.*axis =
            fma(min(index.*axis + reach, node->last.*axis) + 1, width, low + padding);
    };
    along_axis(&Vec3<float>::x);
    along_axis(&Vec3<float>::y);
    along_axis(&Vec3<float>::z);
    return found;
  }

 private:
  static MCSIM_INLINE Vec3<float> place_in(const GridNode& node, const Vec3<float>& point) {
    const Vec3<float> place = product(point - node.low, node.inverse_width);
    return {floor(place.x), floor(place.y), floor(place.z)};
  }
};

}  // namespace mcsim
