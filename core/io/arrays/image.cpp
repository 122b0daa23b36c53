#include "core/io/arrays/image.hpp"

#include <cmath>
#include <utility>

#include "core/io/arrays/formats.hpp"
#include "core/io/arrays/text_cells.hpp"
#include "core/io/arrays/text_table.hpp"
#include "core/io/arrays/volume.hpp"
#include "core/io/arrays/voxel_values.hpp"
#include "core/io/common/reading.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim::volume_io {
namespace {

Pattern read_npy_image(const std::filesystem::path& file) {
  Volume volume;
  volume.array = open_npy(file);
  std::vector<std::uint64_t>& sizes = volume.array.sizes;
  if (sizes.size() != 2 || volume.array.count() == 0 || volume.array.count() > max_pixels) {
    throw InputError(file.string(), "it holds " + sizes_text(sizes) +
                                        " values, but an image has two axes and 1 to " +
                                        std::to_string(max_pixels) + " pixels");
  }
  require_memory(file, 2 * sizeof(double) * volume.array.count());
  sizes.push_back(1);
  volume.axes = {{{1}, {0}, {2}}};
  const auto checked = [&](double weight, auto where) {
    if (std::isfinite(weight) && weight >= 0) return weight;
    throw InputError(file.string(), "the pixel [" + std::to_string(where()[1]) + ", " +
                                        std::to_string(where()[0]) + "] is negative or not finite");
  };
  return {volume.shape()[0], volume.shape()[1], read_voxels<double>(volume, checked), {}};
}

Pattern read_text_image(const std::filesystem::path& file) {
  TextTable table = read_text_table(file, max_pixels);
  if (table.doubtful_heading > 0) {
    fail_at(file.string(), table.doubtful_heading,
            "this could be a heading or a row of the image; correct it, or start it with '#'");
  }
  for (std::size_t pixel = 0; pixel < table.values.size(); ++pixel) {
    if (table.values[pixel] < 0)
      fail_at(file.string(), table.lines[pixel / table.columns], "a pixel cannot be negative");
  }
  return {static_cast<std::uint32_t>(table.columns),
          static_cast<std::uint32_t>(table.lines.size()),
          std::move(table.values),
          {}};
}

}  // namespace

Pattern read_image(const std::filesystem::path& file) {
  if (has_extension(file, ".png")) return read_png(file);
  return has_extension(file, ".npy") ? read_npy_image(file) : read_text_image(file);
}

}  // namespace mcsim::volume_io
