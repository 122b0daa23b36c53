// Arrays as netCDF readers want them: units on each, and a dimension scale on every axis.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/io/hdf5/chunk_writer.hpp"
#include "core/scenario/parallel.hpp"

namespace mcsim::h5 {

inline constexpr char dimensionless[] = "1";

/// An axis that the arrays of a group share, as an HDF5 dimension scale.
struct Dimension {
  Handle scale;
  std::uint64_t size = 0;
};
using Dimensions = std::vector<const Dimension*>;

Extents shape_from(const Dimensions& dimensions);
void label(hid_t dataset, const std::string& units, const Dimensions& dimensions);

/// Gives an array's elements from number `first` on, in C order. Threads call it at the same time.
template <class T>
using Fill = std::function<void(std::uint64_t first, std::span<T> run)>;

template <class T>
Fill<T> copy_from(const std::vector<T>& values) {
  return [&values](std::uint64_t first, std::span<T> run) {
    std::copy_n(values.data() + first, run.size(), run.begin());
  };
}

/// Writes the arrays of one group. A small array is stored whole. A large one is asked for chunk by
/// chunk and compressed on several threads, so it is never whole in memory.
class ArrayWriter {
 public:
  ArrayWriter(hid_t group, ChunkWriter& chunks) : group_(group), chunks_(chunks) {}

  /// An axis with no coordinates, which takes no space however long it is.
  [[nodiscard]] Dimension dimension(const std::string& name, std::uint64_t size) const;

  [[nodiscard]] Dimension coordinate(const std::string& name, const std::string& units,
                                     const std::vector<double>& values) const;

  template <class T>
  Handle array(const std::string& name, const std::string& units, const Dimensions& dimensions,
               const Fill<T>& fill) const {
    Handle dataset = numbers(name, shape_from(dimensions), fill);
    label(dataset, units, dimensions);
    return dataset;
  }

  void texts(const std::string& name, const Dimensions& dimensions,
             std::span<const std::string> values) const;

 private:
  template <class T>
  Handle numbers(const std::string& name, const Extents& shape, const Fill<T>& fill) const {
    if (element_count(shape) < min_compressed_elements) {
      std::vector<T> whole(element_count(shape));
      fill(0, whole);
      return write_small(group_, name, type_of<T>(), shape, whole.data());
    }
    const ChunkGrid grid(shape);
    Handle dataset = create_dataset(group_, name, type_of<T>(), shape, {grid.chunk_shape()});
    parallel_for(grid.chunks(), chunks_.threads(), [&](std::uint64_t number) {
      std::vector<T> chunk(element_count(grid.chunk_shape()));
      for (const ChunkGrid::Run& run : grid.runs(number)) {
        fill(run.in_array, std::span(chunk).subspan(run.in_chunk, run.length));
      }
      chunks_.store({dataset, sizeof(T)}, grid.corner(number), std::as_bytes(std::span(chunk)));
    });
    return dataset;
  }

  hid_t group_;
  ChunkWriter& chunks_;
};

Handle create_nexus_group(hid_t parent, const std::string& name, const char* nexus_class);

}  // namespace mcsim::h5
