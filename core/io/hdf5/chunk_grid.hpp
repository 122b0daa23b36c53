// The shapes of arrays, and how they are cut into chunks.
#pragma once

#include <cstdint>
#include <vector>

namespace mcsim {

using Extents = std::vector<std::uint64_t>;  ///< Slowest axis first; empty for a scalar.

/// Multiplies the sides. A damaged file's shape can overflow that, which gives UINT64_MAX.
std::uint64_t element_count(const Extents& shape);

/// The coordinates of element number `index`, in C order.
Extents coordinates_of(std::uint64_t index, const Extents& shape);

Extents joined(Extents first, const Extents& second);

/// Cuts an array in C order, with at least one axis and one element, into equal boxes. They are
/// near cubes over the last three axes, so that a slice across any of those reads few of them.
class ChunkGrid {
 public:
  /// 256 kB of doubles: several fit in a reader's default chunk cache.
  static constexpr std::uint64_t max_elements = 32'768;

  /// Elements that are neighbours both in the array and in the chunk.
  struct Run {
    std::uint64_t in_array = 0, in_chunk = 0, length = 0;
  };

  explicit ChunkGrid(const Extents& array);

  [[nodiscard]] const Extents& chunk_shape() const { return chunk_; }
  [[nodiscard]] std::uint64_t chunks() const { return element_count(counts_); }

  /// The coordinates of the first element of chunk number `chunk`.
  [[nodiscard]] Extents corner(std::uint64_t chunk) const;

  /// The elements of the array from that chunk's first up to its last, with others among them.
  [[nodiscard]] Run bounds(std::uint64_t chunk) const;

  /// The part of that chunk that lies inside the array.
  [[nodiscard]] std::vector<Run> runs(std::uint64_t chunk) const;

 private:
  Extents array_, chunk_, counts_;
};

}  // namespace mcsim
