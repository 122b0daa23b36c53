#include "core/scenario/spatial/uniform_reach.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace mcsim {
namespace {

TEST(UniformReach, IsTheLargestCubeOfOneLabel) {
  std::mt19937 words(1);
  for (int trial = 0; trial < 30; ++trial) {
    std::array<std::uint32_t, 3> shape{};
    for (std::uint32_t& size : shape) size = 1 + words() % 11;
    std::vector<std::uint16_t> labels(std::size_t{shape[0]} * shape[1] * shape[2]);
    for (int speck = 0; speck < trial % 5; ++speck) labels[words() % labels.size()] = 1 + speck % 2;
    const std::vector<std::uint8_t> reach = uniform_reach(labels, shape);

    for (std::size_t here = 0; here < labels.size(); ++here) {
      int nearest_other = 255;
      for (std::size_t there = 0; there < labels.size(); ++there) {
        if (labels[there] == labels[here]) continue;
        int distance = 0;
        for (std::size_t a = here, b = there, axis = 0; axis < 3;
             a /= shape[axis], b /= shape[axis], ++axis) {
          distance = std::max(distance, std::abs(static_cast<int>(a % shape[axis]) -
                                                 static_cast<int>(b % shape[axis])));
        }
        nearest_other = std::min(nearest_other, distance);
      }
      ASSERT_EQ(reach[here], nearest_other - 1) << trial << " " << here;
    }
  }
}

}  // namespace
}  // namespace mcsim
