// The header is big-endian. It holds a version, four sizes, a type, the degrees of freedom, a flag
// for whether the rest is valid, three voxel widths, three directions and the volume's centre.
#include "core/io/arrays/compressed.hpp"
#include "core/io/arrays/formats.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim::volume_io {
namespace {

constexpr std::size_t mgh_header_size = 284;
constexpr std::size_t sizes_at = 4, type_at = 20, flag_at = 28, widths_at = 30, directions_at = 42,
                      centre_at = 78;
constexpr bool mgh_is_swapped = std::endian::native != std::endian::big;

Point point_at(std::string_view header, std::size_t offset) {
  Point point{};
  for (std::size_t axis = 0; axis < 3; ++axis)
    point[axis] = number_at<float>(header, offset + axis * sizeof(float), mgh_is_swapped);
  return point;
}

ElementType mgh_type(std::string_view header, const std::filesystem::path& file) {
  const auto code = number_at<std::int32_t>(header, type_at, mgh_is_swapped);
  switch (code) {
    case 0: return ElementType::uint8;
    case 1: return ElementType::int32;
    case 3: return ElementType::float32;
    case 4: return ElementType::int16;
    case 10: return ElementType::uint16;
    default: break;
  }
  throw InputError(file.string(), "its values have the MGH type " + std::to_string(code) +
                                      "; save them as uchar, short, ushort, int or float");
}

/// The stated centre is that of the voxel whose indices are half the sizes.
Affine mgh_affine(std::string_view header, const std::vector<std::uint64_t>& sizes) {
  Affine affine{.first_centre = point_at(header, centre_at)};
  const Point widths = point_at(header, widths_at);
  for (std::size_t index = 0; index < 3; ++index) {
    const Point direction = point_at(header, directions_at + index * 3 * sizeof(float));
    affine.steps[index] = direction * widths[index];
    affine.first_centre =
        affine.first_centre - affine.steps[index] * (static_cast<double>(sizes[index]) / 2);
  }
  for (double& part : affine.first_centre) part = as_typed(part);
  return affine;
}

}  // namespace

Volume open_mgh(const std::filesystem::path& file) {
  const std::string header = leading_bytes(file, mgh_header_size);
  if (header.size() < mgh_header_size || number_at<std::int32_t>(header, 0, mgh_is_swapped) != 1)
    throw InputError(file.string(), "it is not an MGH file, or its header is truncated or damaged");
  Volume volume;
  StoredArray& array = volume.array;
  for (std::size_t index = 0; index < 4; ++index)
    array.sizes.push_back(number_at<std::uint32_t>(header, sizes_at + 4 * index, mgh_is_swapped));
  if (array.sizes.back() == 1) array.sizes.pop_back();
  array.type = mgh_type(header, file);
  array.bytes_swapped = mgh_is_swapped;
  // The scan's parameters and history follow the values.
  array.next_bytes = gzip_stream(file, mgh_header_size, array, Trailer::skipped);
  if (number_at<std::int16_t>(header, flag_at, mgh_is_swapped) != 0) {
    volume.affine = mgh_affine(header, array.sizes);
  } else {
    volume.doubts.push_back(
        {"its header has no spacing or orientation, so its own axes are x, y and z; give 'spacing'",
         "spacing"});
  }
  return volume;
}

}  // namespace mcsim::volume_io
