#include "core/io/hdf5/chunk_grid.hpp"

#include <gtest/gtest.h>

namespace mcsim {
namespace {

TEST(ChunkGrid, SmallArrayIsOneChunkAndOneRun) {
  const ChunkGrid grid({3, 5, 7});
  EXPECT_EQ(grid.chunks(), 1U);
  ASSERT_EQ(grid.runs(0).size(), 1U);
  EXPECT_EQ(grid.runs(0)[0].length, 105U);
}

TEST(ChunkGrid, VolumesAreCutIntoCubesAtOneTime) {
  EXPECT_EQ(ChunkGrid({512, 512, 512}).chunk_shape(), (Extents{32, 32, 32}));
  EXPECT_EQ(ChunkGrid({50, 60, 60, 60}).chunk_shape(), (Extents{1, 30, 30, 30}));
}

TEST(ChunkGrid, ManySmallVolumesShareAChunk) {
  EXPECT_EQ(ChunkGrid({1024, 4, 4, 4}).chunk_shape(), (Extents{512, 4, 4, 4}));
}

TEST(ChunkGrid, IndicesPass32Bits) {
  const ChunkGrid grid({2048, 2048, 2048});
  const ChunkGrid::Run last = grid.runs(grid.chunks() - 1).back();
  EXPECT_EQ(last.in_array + last.length, std::uint64_t{1} << 33);
}

TEST(ChunkGrid, ElementCountDoesNotWrapAround) {
  EXPECT_EQ(element_count({1ULL << 32, 1ULL << 32, 3}), UINT64_MAX);
  EXPECT_EQ(element_count({1ULL << 32, 1ULL << 32, 0}), 0U);
}

}  // namespace
}  // namespace mcsim
