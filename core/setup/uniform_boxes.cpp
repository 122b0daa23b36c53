// Boxes grow by one voxel on each side in turn. A side may grow if the next voxel that way has the
// same label and a box that is at least as large, since that box then covers the new layer.
#include "core/setup/uniform_boxes.hpp"

#include <algorithm>

namespace mcsim {
namespace {

constexpr int most_box_reach = 3;

/// Whether `other` reaches at least as far as `own` on every side. Alternate sides are subtracted
/// at once, each from below a guard bit that a borrow would clear.
bool reaches_as_far(std::uint16_t other, std::uint16_t own) {
  constexpr std::uint16_t sides = 0x333, guards = 0x444;
  const auto even = static_cast<std::uint16_t>(((other & sides) | guards) - (own & sides));
  const auto odd = static_cast<std::uint16_t>(((other >> 2 & sides) | guards) - (own >> 2 & sides));
  return (even & odd & guards) == guards;
}

template <class Label>
class BoxGrower {
 public:
  BoxGrower(const std::vector<Label>& labels, std::vector<std::uint16_t>& boxes,
            const std::array<std::uint32_t, 3>& shape)
      : labels_(labels.data()), boxes_(boxes.data()), shape_(shape) {}

  /// Grows both sides along `axis` in the `count` voxels from `first`, which hold whole lines along
  /// that axis.
  void grow_along(int axis, std::int64_t first, std::int64_t count) {
    std::int64_t stride = 1;
    for (int before = 0; before < axis; ++before) stride *= shape_[before];
    const std::int64_t block = stride * shape_[axis], inner = block - stride;
    // A voxel at the edge of the grid is compared with itself, and so always grows outward.
    for (std::int64_t start = first; start < first + count; start += block) {
      grow(2 * axis, start + stride, inner, -stride);
      grow(2 * axis, start, stride, 0);
      grow(2 * axis + 1, start, inner, stride);
      grow(2 * axis + 1, start + inner, stride, 0);
    }
  }

 private:
  /// Each voxel is compared with the one at `offset`. New boxes are worked out aside, a piece at a
  /// time, so that the loop can be vectorised.
  void grow(int side, std::int64_t first, std::int64_t count, std::int64_t offset) {
    constexpr std::int64_t piece = 1024;
    const auto step = static_cast<std::uint16_t>(1 << 2 * side);
    const auto opposite = static_cast<std::uint16_t>(most_box_reach << 2 * (side ^ 1));
    std::uint16_t grown[piece];
    for (std::int64_t start = first; start < first + count; start += piece) {
      const std::int64_t size = std::min(piece, first + count - start);
      const Label* const labels = labels_ + start;
      std::uint16_t* const boxes = boxes_ + start;
      for (std::int64_t i = 0; i < size; ++i) {
        const bool is_alike = labels[i + offset] == labels[i];
        const bool is_covered = reaches_as_far(boxes[i + offset] | opposite, boxes[i]);
        grown[i] = boxes[i] + ((is_alike & is_covered) != 0 ? step : 0);
      }
      std::copy_n(grown, size, boxes);
    }
  }

  const Label* labels_;
  std::uint16_t* boxes_;
  std::array<std::uint32_t, 3> shape_;
};

}  // namespace

template <class Label>
std::vector<std::uint16_t> uniform_boxes(const std::vector<Label>& labels,
                                         const std::array<std::uint32_t, 3>& shape) {
  std::vector<std::uint16_t> boxes(labels.size());
  BoxGrower<Label> grower(labels, boxes, shape);
  const std::int64_t slice = std::int64_t{shape[0]} * shape[1], all = slice * shape[2];
  for (int round = 0; round < most_box_reach; ++round) {
    // A slice stays in the cache for four of the six sides.
    for (std::int64_t first = 0; first < all; first += slice) {
      grower.grow_along(0, first, slice);
      grower.grow_along(1, first, slice);
    }
    grower.grow_along(2, 0, all);
  }
  return boxes;
}

template std::vector<std::uint16_t> uniform_boxes(const std::vector<std::uint16_t>&,
                                                  const std::array<std::uint32_t, 3>&);
template std::vector<std::uint16_t> uniform_boxes(const std::vector<std::uint32_t>&,
                                                  const std::array<std::uint32_t, 3>&);

}  // namespace mcsim
