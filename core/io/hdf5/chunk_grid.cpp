#include "core/io/hdf5/chunk_grid.hpp"

#include <algorithm>

namespace mcsim {
namespace {

/// Axes before the last three, such as time, are mostly read one index at a time: they go first.
std::uint64_t& side_to_halve(Extents& chunk) {
  const auto last_three = chunk.size() > 3 ? chunk.end() - 3 : chunk.begin();
  const auto leading = std::find_if(chunk.begin(), last_three, [](auto side) { return side > 1; });
  return leading != last_three ? *leading : *std::max_element(last_three, chunk.end());
}

}  // namespace

std::uint64_t element_count(const Extents& shape) {
  std::uint64_t count = 1;
  for (const std::uint64_t side : shape) {
    if (__builtin_mul_overflow(count, side, &count)) count = UINT64_MAX;
  }
  return count;
}

Extents coordinates_of(std::uint64_t index, const Extents& shape) {
  Extents coordinates(shape.size());
  for (std::size_t axis = shape.size(); axis-- > 0; index /= shape[axis]) {
    coordinates[axis] = index % shape[axis];
  }
  return coordinates;
}

Extents joined(Extents first, const Extents& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

ChunkGrid::ChunkGrid(const Extents& array) : array_(array), chunk_(array) {
  while (element_count(chunk_) > max_elements) {
    std::uint64_t& side = side_to_halve(chunk_);
    side = (side + 1) / 2;
  }
  for (std::size_t axis = 0; axis < array_.size(); ++axis) {
    counts_.push_back((array_[axis] + chunk_[axis] - 1) / chunk_[axis]);
  }
}

Extents ChunkGrid::corner(std::uint64_t chunk) const {
  Extents corner = coordinates_of(chunk, counts_);
  for (std::size_t axis = 0; axis < corner.size(); ++axis) corner[axis] *= chunk_[axis];
  return corner;
}

ChunkGrid::Run ChunkGrid::bounds(std::uint64_t chunk) const {
  const Extents low = corner(chunk);
  std::uint64_t first = 0, last = 0;
  for (std::size_t axis = 0; axis < array_.size(); ++axis) {
    first = first * array_[axis] + low[axis];
    last = last * array_[axis] + std::min(low[axis] + chunk_[axis], array_[axis]) - 1;
  }
  return {first, 0, last + 1 - first};
}

std::vector<ChunkGrid::Run> ChunkGrid::runs(std::uint64_t chunk) const {
  const Extents first = corner(chunk);
  const auto inside = [&](std::size_t axis) {
    return std::min(chunk_[axis], array_[axis] - first[axis]);
  };

  // Trailing axes that the chunk spans in full join up into one long run.
  std::size_t axis = array_.size() - 1;
  std::uint64_t trailing = 1;
  for (; axis > 0 && chunk_[axis] == array_[axis]; --axis) trailing *= array_[axis];
  std::vector<Run> runs{{first[axis] * trailing, 0, inside(axis) * trailing}};

  std::uint64_t array_stride = trailing * array_[axis];
  std::uint64_t chunk_stride = trailing * chunk_[axis];
  while (axis-- > 0) {
    std::vector<Run> repeated;
    for (std::uint64_t step = 0; step < inside(axis); ++step) {
      for (const Run& run : runs) {
        repeated.push_back({run.in_array + (first[axis] + step) * array_stride,
                            run.in_chunk + step * chunk_stride, run.length});
      }
    }
    runs.swap(repeated);
    array_stride *= array_[axis];
    chunk_stride *= chunk_[axis];
  }
  return runs;
}

}  // namespace mcsim
