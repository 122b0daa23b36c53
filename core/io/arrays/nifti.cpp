#include <nifti2_io.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>

#include "core/io/arrays/compressed.hpp"
#include "core/io/arrays/formats.hpp"
#include "core/scenario/errors.hpp"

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

/// The header as it is stored, for what the library leaves out or mends without a word.
struct StoredHeader {
  std::string bytes;
  bool swapped;

  /// 0 for Analyze.
  [[nodiscard]] int version() const { return nifti_header_version(bytes.data(), bytes.size()); }
  template <class T>
  [[nodiscard]] T at(std::size_t offset, std::size_t index = 0) const {
    return number_at<T>(bytes, offset + index * sizeof(T), swapped);
  }
  [[nodiscard]] double pixdim(std::size_t index) const {
    return version() == 2 ? at<double>(offsetof(nifti_2_header, pixdim), index)
                          : at<float>(offsetof(nifti_1_header, pixdim), index);
  }
};

double unit_in_mm(const nifti_image& header) {
  if (header.xyz_units == NIFTI_UNITS_METER) return 1000;
  return header.xyz_units == NIFTI_UNITS_MICRON ? 1e-3 : 1;
}

Affine affine_from(const nifti_dmat44& matrix, double unit) {
  Affine affine;
  for (int axis = 0; axis < 3; ++axis) {
    for (int index = 0; index < 3; ++index)
      affine.steps[index][axis] = matrix.m[axis][index] * unit;
    affine.first_centre[axis] = as_typed(matrix.m[axis][3] * unit);
  }
  return affine;
}

bool is_mirrored(const Affine& affine) {
  return dot(cross(affine.steps[0], affine.steps[1]), affine.steps[2]) < 0;
}

Affine nifti_affine(const nifti_image& header, std::vector<Doubt>& doubts) {
  // Without a qform, the library makes one from pixdim.
  Affine qform = affine_from(header.qto_xyz, unit_in_mm(header));
  // A quaternion of floats gives a half turn only to the square root of their precision.
  qform.least_tilt = 1e-3;
  if (header.sform_code <= 0) {
    if (header.qform_code <= 0) {
      doubts.push_back(
          {"it has no sform or qform, so its own axes are x, y and z, and its first voxel is at 0; "
           "check left and right, and give 'origin'",
           "origin"});
    }
    return qform;
  }
  const Affine sform = affine_from(header.sto_xyz, unit_in_mm(header));
  if (header.qform_code > 0 && is_mirrored(sform) != is_mirrored(qform)) {
    doubts.push_back(
        {"its sform, which was used, is a mirror image of its qform; check left and right, and "
         "save it with the two alike",
         ""});
  }
  return sform;
}

/// Analyze states no orientation. As in SPM and nibabel, x falls, and the world's origin is at the
/// voxel that `originator` names, counted from 1, or else in the middle.
Affine analyze_affine(const nifti_image& header, const StoredHeader& stored,
                      const std::vector<std::uint64_t>& sizes) {
  constexpr std::size_t originator_at = 253;
  Point origin{}, middle{};
  bool is_sane = true;
  for (std::size_t index = 0; index < 3; ++index) {
    const auto size = static_cast<double>(sizes[index]);
    origin[index] = stored.at<std::int16_t>(originator_at, index);
    middle[index] = (size + 1) / 2;
    is_sane = is_sane && origin[index] > -size && origin[index] < 2 * size;
  }
  if (!is_sane || origin == Point{}) origin = middle;
  Affine affine;
  for (int axis = 0; axis < 3; ++axis) {
    const double step = as_typed(std::abs(header.pixdim[axis + 1])) * (axis == 0 ? -1 : 1);
    affine.steps[axis][axis] = step;
    affine.first_centre[axis] = (1 - origin[axis]) * step;
  }
  return affine;
}

/// SPM keeps a scale in the spare fields of Analyze where NIfTI later put its own.
void set_scale(StoredArray& array, const nifti_image& header, const StoredHeader& stored) {
  const bool is_analyze = stored.version() == 0;
  const double slope =
      is_analyze ? stored.at<float>(offsetof(nifti_1_header, scl_slope)) : header.scl_slope;
  const double intercept =
      is_analyze ? stored.at<float>(offsetof(nifti_1_header, scl_inter)) : header.scl_inter;
  if (slope == 0 || !std::isfinite(slope)) return;
  array.slope = slope;
  array.intercept = std::isfinite(intercept) ? intercept : 0;
}

ByteStream nifti_stream(const std::filesystem::path& file, std::uint64_t offset,
                        const StoredArray& array) {
  return has_extension(file, ".gz") ? gzip_stream(file, offset, array)
                                    : file_stream(file, offset, array);
}

/// The format says that a smaller `vox_offset`, such as 0, stands for the first that is possible.
/// That is four bytes after the header, which a few programs leave out.
std::uint64_t single_file_offset(const std::filesystem::path& file, std::uint64_t stated,
                                 const StoredHeader& stored, const StoredArray& array) {
  if (static_cast<double>(stated) + array.bytes() == static_cast<double>(size_of_file(file)) ||
      stored.at<float>(offsetof(nifti_1_header, vox_offset)) == sizeof(nifti_1_header)) {
    return stated;
  }
  const std::size_t size = stored.version() == 2 ? sizeof(nifti_2_header) : sizeof(nifti_1_header);
  return std::max<std::uint64_t>(stated, size + sizeof(nifti1_extender));
}

std::filesystem::path image_of_pair(const std::filesystem::path& header) {
  if (const auto image = other_half(header, ".img")) return *image;
  throw InputError(header.string(), "it is half of a pair, and its .img file is missing");
}

void read_orientation(Volume& volume, const nifti_image& header, const StoredHeader& stored,
                      bool is_pair) {
  if (is_pair && stored.version() == 0) {
    volume.affine = analyze_affine(header, stored, volume.array.sizes);
    volume.doubts.push_back(
        {"Analyze 7.5 states no orientation, so it was placed as SPM does without a .mat file, "
         "with x falling along its first index; check left and right, or convert it to NIfTI",
         ""});
  } else {
    volume.affine = nifti_affine(header, volume.doubts);
  }
  if (header.sform_code <= 0 && stored.pixdim(1) * stored.pixdim(2) * stored.pixdim(3) == 0)
    volume.doubts.push_back({"a 'pixdim' of 0 was taken as 1; give 'spacing'", "spacing"});
}

}  // namespace

Volume open_nifti(const std::filesystem::path& file) {
  nifti_set_debug_level(0);
  const std::unique_ptr<nifti_image, decltype(&nifti_image_free)> header(
      nifti_image_read(file.c_str(), 0), nifti_image_free);
  if (!header || header->nifti_type == NIFTI_FTYPE_ASCII) {
    throw InputError(file.string(),
                     "it is not a NIfTI or Analyze file, or its header is truncated or damaged");
  }
  const StoredHeader stored{leading_bytes(file, sizeof(nifti_2_header)),
                            header->byteorder != nifti_short_order()};
  Volume volume;
  StoredArray& array = volume.array;
  for (int index = 1; index <= std::max<int>(3, header->ndim); ++index) {
    array.sizes.push_back(index <= header->ndim ? header->dim[index] : 1);
  }
  while (array.sizes.size() > 3 && array.sizes.back() == 1) array.sizes.pop_back();
  array.type = type_of(*header, file);
  array.bytes_swapped = stored.swapped;
  set_scale(array, *header, stored);
  const bool is_pair = has_extension(file, ".hdr") || has_extension(file, ".hdr.gz");
  const auto offset = static_cast<std::uint64_t>(std::max<std::int64_t>(header->iname_offset, 0));
  array.next_bytes =
      is_pair ? nifti_stream(image_of_pair(file), offset, array)
              : nifti_stream(file, single_file_offset(file, offset, stored, array), array);
  read_orientation(volume, *header, stored, is_pair);
  return volume;
}

}  // namespace mcsim::volume_io
