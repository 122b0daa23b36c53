#include "core/io/arrays/volume.hpp"

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "core/io/arrays/compressed.hpp"
#include "core/io/arrays/formats.hpp"
#include "core/io/common/reading.hpp"
#include "core/io/import/mcx/volume.hpp"
#include "core/scenario/errors.hpp"
#include "core/scenario/geometry.hpp"

namespace mcsim::volume_io {
namespace {

constexpr auto formats_by_extension =
    std::to_array<std::pair<std::string_view, Format>>({{".h5", Format::hdf5},
                                                        {".hdf5", Format::hdf5},
                                                        {".npy", Format::npy},
                                                        {".json", Format::mcx},
                                                        {".inp", Format::mcx},
                                                        {".nii", Format::nifti},
                                                        {".nii.gz", Format::nifti},
                                                        {".hdr", Format::nifti},
                                                        {".hdr.gz", Format::nifti},
                                                        {".mgh", Format::mgh},
                                                        {".mgz", Format::mgh},
                                                        {".mgh.gz", Format::mgh},
                                                        {".dcm", Format::dicom},
                                                        {".ima", Format::dicom},
                                                        {".mha", Format::metaimage},
                                                        {".mhd", Format::metaimage}});

Volume open_mcx(const VolumeFile& file) {
  const auto data = std::make_shared<const VolumeData>(read_mcx_volume(file.path, file.array));
  Volume volume;
  if (data->states_spacing) {
    volume.doubts.push_back(
        {"only its labels are read, and not its LengthUnit or Step; give 'spacing'", "spacing"});
  }
  StoredArray& array = volume.array;
  array.sizes.assign(data->shape.begin(), data->shape.end());
  array.type = file.array.empty() ? ElementType::uint16 : ElementType::float32;
  auto unread = file.array.empty() ? std::as_bytes(std::span(data->labels))
                                   : std::as_bytes(std::span(data->arrays.at(file.array)));
  array.next_bytes = [data, unread](std::span<std::byte> bytes) mutable {
    std::ranges::copy(unread.first(bytes.size()), bytes.begin());
    unread = unread.subspan(bytes.size());
  };
  return volume;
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

GridShape sizes_of(const StoredArray& array) {
  GridShape sizes{};
  std::ranges::copy(array.sizes, sizes.begin());
  return sizes;
}

void place_volume(Volume& volume, const VolumeFile& file) try {
  volume.placement =
      placement_of(*volume.affine, sizes_of(volume.array), file.resample.value_or(true));
  volume.axes = volume.placement->index_axes;
} catch (const std::length_error&) {
  throw InputError(file.path.string(),
                   "its affine is so sheared that a grid with right angles "
                   "would need over " +
                       std::to_string(max_voxels) + " voxels");
}

}  // namespace

bool has_extension(const std::filesystem::path& file, std::string_view extension) {
  return lower_case(file.filename().string()).ends_with(extension);
}

std::optional<std::filesystem::path> other_half(const std::filesystem::path& file,
                                                std::string_view extension) {
  std::filesystem::path stem = file;
  if (has_extension(stem, ".gz")) stem.replace_extension();
  stem.replace_extension();
  for (const char* zipped : {"", ".gz"}) {
    const std::string lower = std::string(extension) + zipped;
    std::string upper = lower;
    for (char& letter : upper)
      letter = letter == '.' ? letter : static_cast<char>(letter - 'a' + 'A');
    for (const std::string& ending : {lower, upper}) {
      std::filesystem::path other = stem.string() + ending;
      if (std::error_code error; std::filesystem::is_regular_file(other, error)) return other;
    }
  }
  return std::nullopt;
}

std::optional<std::filesystem::path> pair_header(const std::filesystem::path& image) {
  if (!has_extension(image, ".img") && !has_extension(image, ".img.gz")) return std::nullopt;
  auto header = other_half(image, ".hdr");
  if (!header) return std::nullopt;
  // These headers start with their own size. ENVI's and Interfile's have the same name, and are
  // text.
  const std::string start = leading_bytes(*header, sizeof(std::int32_t));
  for (const bool swapped : {false, true}) {
    const auto size = number_at<std::int32_t>(start, 0, swapped);
    if (size == 348 || size == 540) return header;
  }
  return std::nullopt;
}

Format VolumeFile::format() const {
  if (!dataset.empty()) return Format::hdf5;
  if (std::error_code error; !series.empty() || std::filesystem::is_directory(path, error))
    return Format::dicom;
  for (const auto& [extension, format] : formats_by_extension) {
    if (has_extension(path, extension)) return format;
  }
  return Format::raw;
}

GridShape Volume::shape() const { return grid_shape(sizes_of(array), axes); }

Volume open_volume(const VolumeFile& file, const std::optional<GridShape>& raw_shape) {
  // The system says better than any library why a file is not there.
  if (std::error_code error; !std::filesystem::is_directory(file.path, error))
    size_of_file(file.path);
  Volume volume;
  switch (file.format()) {
    case Format::raw: volume = open_raw(file, raw_shape); break;
    case Format::npy: volume.array = open_npy(file.path); break;
    case Format::hdf5: volume = open_hdf5(file); break;
    case Format::mcx: volume = open_mcx(file); break;
    case Format::nifti: volume = open_nifti(file.path); break;
    case Format::mgh: volume = open_mgh(file.path); break;
    case Format::dicom: volume = open_dicom(file); break;
    case Format::metaimage: volume = open_metaimage(file.path); break;
  }
  check_sizes(file.path, volume.array);
  if (file.order == AxisOrder::zyx) std::ranges::reverse(volume.axes);
  if (volume.affine) place_volume(volume, file);
  return volume;
}

}  // namespace mcsim::volume_io
