#include "core/setup/uniform_boxes.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "core/scenario/spatial/uniform_reach.hpp"

namespace mcsim {
namespace {

using GridShape = std::array<std::uint32_t, 3>;

/// Whether the `box` around one voxel holds another.
bool box_holds(std::uint16_t box, const GridShape& shape, std::size_t from, std::size_t to) {
  for (std::size_t axis = 0; axis < 3; from /= shape[axis], to /= shape[axis], ++axis) {
    const int step = static_cast<int>(to % shape[axis]) - static_cast<int>(from % shape[axis]);
    if (-step > (box >> 4 * axis & 3) || step > (box >> (4 * axis + 2) & 3)) return false;
  }
  return true;
}

TEST(UniformBoxes, HoldOneLabelAndAnyCubeThatFits) {
  std::mt19937 words(1);
  for (int trial = 0; trial < 30; ++trial) {
    GridShape shape{};
    for (std::uint32_t& size : shape) size = 1 + words() % 9;
    std::vector<std::uint16_t> labels(std::size_t{shape[0]} * shape[1] * shape[2]);
    for (int speck = 0; speck < trial; ++speck) labels[words() % labels.size()] = 1 + speck % 2;
    const std::vector<std::uint16_t> boxes = uniform_boxes(labels, shape);
    const std::vector<std::uint8_t> cubes = uniform_reach(labels, shape);

    for (std::size_t here = 0; here < labels.size(); ++here) {
      for (int side = 0; side < 6; ++side)
        ASSERT_GE(boxes[here] >> 2 * side & 3, std::min<int>(cubes[here], 3)) << trial;
      for (std::size_t there = 0; there < labels.size(); ++there) {
        if (labels[there] == labels[here]) continue;
        ASSERT_FALSE(box_holds(boxes[here], shape, here, there)) << trial << " " << here;
      }
    }
  }
}

TEST(UniformBoxes, StretchAlongAThinLayer) {
  std::vector<std::uint16_t> labels(std::size_t{9} * 9 * 3);
  std::fill_n(labels.begin() + 81, 81, 1);
  EXPECT_EQ(uniform_boxes(labels, {9, 9, 3})[81 + 40], 0b00'00'11'11'11'11);
}

}  // namespace
}  // namespace mcsim
