#include "core/io/tally_reader.hpp"

#include <algorithm>

#include "core/io/hdf5/saved_file.hpp"

namespace mcsim {
namespace {

struct Hyperslab {
  Extents corner, box;
  std::uint64_t first;  ///< The number of its first element.
};

/// Returns a box that holds the element. It spans as many of the last axes as fit, so its elements
/// are consecutive in C order.
Hyperslab hyperslab_at(const Extents& shape, std::uint64_t element) {
  constexpr std::uint64_t most_elements = 1 << 18;
  Hyperslab slab{Extents(shape.size()), Extents(shape.size(), 1), 0};
  bool is_whole = true;
  std::uint64_t stride = 1;
  for (std::size_t axis = shape.size(); axis-- > 0; stride *= shape[axis]) {
    if (is_whole && stride * shape[axis] <= most_elements) {
      slab.box[axis] = shape[axis];
      continue;
    }
    slab.corner[axis] = element / stride % shape[axis];
    slab.first += slab.corner[axis] * stride;
    if (is_whole)
      slab.box[axis] = std::min(most_elements / stride, shape[axis] - slab.corner[axis]);
    is_whole = false;
  }
  return slab;
}

}  // namespace

void scan_tally(const std::filesystem::path& file, const std::string& name,
                const std::function<std::uint64_t(const TallyBlock&)>& visit) {
  SavedFile::read_once(file, [&](hid_t root) {
    const h5::Handle values = h5::open(root, "tallies/" + name + "/value");
    const h5::Handle errors = h5::open(root, "tallies/" + name + "/value_errors");
    const Extents shape = h5::shape_of(values);
    for (std::uint64_t next = 0; next < element_count(shape);) {
      const auto [corner, box, first] = hyperslab_at(shape, next);
      next = visit({first, h5::read_numbers<double>(values, corner, box),
                    h5::read_numbers<double>(errors, corner, box)});
    }
  });
}

}  // namespace mcsim
