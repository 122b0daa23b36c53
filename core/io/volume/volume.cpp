#include "core/io/volume/volume.hpp"

#include <algorithm>
#include <bit>
#include <memory>

#include "core/io/common/text.hpp"
#include "core/io/mcx/volume.hpp"
#include "core/io/volume/hdf5_array.hpp"
#include "core/io/volume/nifti.hpp"
#include "core/io/volume/npy.hpp"
#include "core/model/errors.hpp"
#include "core/model/geometry.hpp"

namespace mcsim::volume_io {
namespace {

StoredArray open_raw(const VolumeFile& file, const std::optional<GridShape>& shape) {
  if (!shape) {
    throw InputError(file.path.string(),
                     "a raw volume needs 'shape' (the other formats end in .nii, .nii.gz, .npy, "
                     ".h5, .hdf5 or .json)");
  }
  StoredArray array;
  array.sizes.assign(shape->begin(), shape->end());
  array.type = file.type;
  array.bytes_swapped = std::endian::native == std::endian::big;
  array.next_bytes = file_stream(file.path, 0, array);
  return array;
}

StoredArray open_mcx(const std::filesystem::path& file) {
  const auto data = std::make_shared<const VolumeData>(read_mcx_volume(file));
  StoredArray array;
  array.sizes.assign(data->shape.begin(), data->shape.end());
  array.type = ElementType::uint16;
  array.next_bytes =
      [data, unread = std::as_bytes(std::span(data->labels))](std::span<std::byte> bytes) mutable {
        std::ranges::copy(unread.first(bytes.size()), bytes.begin());
        unread = unread.subspan(bytes.size());
      };
  return array;
}

void check_sizes(const std::filesystem::path& file, const StoredArray& array) {
  const auto refuse = [&](const std::string& rule) {
    throw InputError(file.string(),
                     "it holds " + sizes_text(array.sizes) + " values, but a volume " + rule);
  };
  if (array.sizes.size() != 3) refuse("has three axes");
  if (array.count() == 0) refuse("cannot be empty");
  if (array.count() > max_voxels) refuse("has at most " + std::to_string(max_voxels) + " voxels");
}

}  // namespace

bool has_extension(const std::filesystem::path& file, std::string_view extension) {
  return lower_case(file.filename().string()).ends_with(extension);
}

Format VolumeFile::format() const {
  if (!dataset.empty() || has_extension(path, ".h5") || has_extension(path, ".hdf5"))
    return Format::hdf5;
  if (has_extension(path, ".nii") || has_extension(path, ".nii.gz")) return Format::nifti;
  if (has_extension(path, ".npy")) return Format::npy;
  return has_extension(path, ".json") ? Format::mcx : Format::raw;
}

GridShape Volume::shape() const {
  GridShape shape{};
  for (std::size_t index = 0; index < 3; ++index) {
    shape[axes[index].axis] = static_cast<std::uint32_t>(array.sizes[index]);
  }
  return shape;
}

Volume open_volume(const VolumeFile& file, const std::optional<GridShape>& raw_shape) {
  size_of_file(file.path);  // The system says better than any library why a file is not there.
  Volume volume;
  switch (file.format()) {
    case Format::raw: volume.array = open_raw(file, raw_shape); break;
    case Format::npy: volume.array = open_npy(file.path); break;
    case Format::hdf5: volume.array = open_hdf5(file.path, file.dataset); break;
    case Format::nifti: volume = open_nifti(file.path); break;
    case Format::mcx: volume.array = open_mcx(file.path); break;
  }
  check_sizes(file.path, volume.array);
  if (file.order == AxisOrder::zyx) std::ranges::reverse(volume.axes);
  return volume;
}

}  // namespace mcsim::volume_io
