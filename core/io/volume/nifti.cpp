#include "core/io/volume/nifti.hpp"

#include <nifti2_io.h>
#include <zlib.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <memory>

#include "core/model/errors.hpp"

namespace mcsim::volume_io {
namespace {

ElementType type_of(const nifti_image& header, const std::filesystem::path& file) {
  char kind = 0;
  switch (header.datatype) {
    case DT_UINT8:
    case DT_UINT16:
    case DT_UINT32:
    case DT_UINT64: kind = 'u'; break;
    case DT_INT8:
    case DT_INT16:
    case DT_INT32:
    case DT_INT64: kind = 'i'; break;
    case DT_FLOAT32:
    case DT_FLOAT64: kind = 'f'; break;
    default: break;
  }
  return element_type(file, kind, header.nbyper);
}

/// Inflates piece by piece, where the library would hold the whole array. At the last value it
/// checks that the file ends there, and so its checksum too.
ByteStream gzip_stream(const std::filesystem::path& file, std::int64_t offset, double bytes) {
  gzFile opened = gzopen(file.c_str(), "rb");
  if (!opened) throw InputError(file.string(), "cannot read it");
  const std::shared_ptr<gzFile_s> stream(opened, gzclose);
  gzseek(opened, offset, SEEK_SET);
  return [stream, file, left = bytes](std::span<std::byte> piece) mutable {
    const bool is_whole = gzfread(piece.data(), 1, piece.size(), stream.get()) == piece.size();
    left -= static_cast<double>(piece.size());
    if (is_whole && left == 0 && gzgetc(stream.get()) != -1) {
      throw InputError(file.string(), "it is too long: it holds more values than its header says");
    }
    int status = Z_OK;
    gzerror(stream.get(), &status);
    if (!is_whole || status != Z_OK) throw InputError(file.string(), "it is truncated or damaged");
  };
}

/// The header holds floats, in which 0.1 is 0.100000001490116.
double as_typed(double value) {
  std::array<char, 32> text{};
  const char* end =
      std::to_chars(text.data(), text.data() + text.size(), static_cast<float>(value)).ptr;
  std::from_chars(text.data(), end, value);
  return value;
}

double unit_in_mm(const nifti_image& header) {
  if (header.xyz_units == NIFTI_UNITS_METER) return 1000;
  return header.xyz_units == NIFTI_UNITS_MICRON ? 1e-3 : 1;
}

void place(Volume& volume, const nifti_image& header) {
  // Without a qform, the library makes one from pixdim.
  const bool has_sform = header.sform_code > 0;
  const auto& affine = has_sform ? header.sto_xyz.m : header.qto_xyz.m;
  // A quaternion of floats gives a half turn only to the square root of their precision.
  const double tolerance = has_sform ? 1e-5 : 1e-3;
  const double unit = unit_in_mm(header);

  std::array<IndexAxis, 3> axes{};
  Point widths{}, spacing{}, corner{};
  bool is_aligned = true;
  for (int index = 0; index < 3; ++index) {
    const Point step{affine[0][index], affine[1][index], affine[2][index]};
    const auto size_of_part = [](double part) { return std::abs(part); };
    const auto axis =
        static_cast<int>(std::ranges::max_element(step, {}, size_of_part) - step.begin());
    const double sideways = std::hypot(step[(axis + 1) % 3], step[(axis + 2) % 3]);
    is_aligned = is_aligned && sideways < tolerance * length_of(step) && spacing[axis] == 0;
    axes[index] = {axis, step[axis] < 0};
    spacing[axis] = widths[index] = as_typed(length_of(step) * unit);
    // The affine gives the centre of the file's first voxel.
    const double voxels_below =
        axes[index].reversed ? static_cast<double>(volume.array.sizes[index]) - 0.5 : 0.5;
    corner[axis] = as_typed(affine[axis][3] * unit) - voxels_below * spacing[axis];
  }
  if (is_aligned) volume.axes = axes;
  volume.placement = is_aligned ? Placement{spacing, corner} : Placement{widths, std::nullopt};
}

}  // namespace

Volume open_nifti(const std::filesystem::path& file) {
  nifti_set_debug_level(0);
  const std::unique_ptr<nifti_image, decltype(&nifti_image_free)> header(
      nifti_image_read(file.c_str(), 0), nifti_image_free);
  if (!header || header->nifti_type == NIFTI_FTYPE_ASCII) {
    throw InputError(file.string(), "it is not a NIfTI file, or its header is damaged");
  }
  Volume volume;
  StoredArray& array = volume.array;
  for (int index = 1; index <= std::max<int>(3, header->ndim); ++index) {
    array.sizes.push_back(index <= header->ndim ? header->dim[index] : 1);
  }
  while (array.sizes.size() > 3 && array.sizes.back() == 1) array.sizes.pop_back();
  array.type = type_of(*header, file);
  array.bytes_swapped = header->byteorder != nifti_short_order();
  if (header->scl_slope != 0) {
    array.slope = header->scl_slope;
    array.intercept = header->scl_inter;
  }
  array.next_bytes = has_extension(file, ".gz")
                         ? gzip_stream(file, header->iname_offset, array.bytes())
                         : file_stream(file, header->iname_offset, array);
  place(volume, *header);
  return volume;
}

}  // namespace mcsim::volume_io
