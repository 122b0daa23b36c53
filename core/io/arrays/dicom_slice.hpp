// One file of a DICOM series, as GDCM reads it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/scenario/points.hpp"

namespace mcsim::volume_io {

/// The header of a slice. Lengths are in mm, along the patient's left, back and head.
struct DicomSlice {
  std::filesystem::path file;
  std::string series_uid, series_number, description, modality;
  std::uint32_t columns = 0, rows = 0;
  std::array<Point, 2> steps{};     ///< From one column to the next, and from one row to the next.
  Point position{};                 ///< The centre of its first pixel.
  std::uint64_t end_of_pixels = 0;  ///< What follows them in the file is never read.
  double thickness = 0;
  double slope = 1, intercept = 0;
  std::optional<double> padding;  ///< The stored value of pixels outside the scan.
  std::string fault;              ///< Why it cannot be part of a volume, if it cannot.
};

/// How far the lengths of a file's elements fit within it.
struct DicomLayout {
  bool has_header = false;
  std::uint64_t end_of_pixels = 0;  ///< It is 0 if the file ends before they do.
};

/// The first element is at `start`. Throws InputError if sequences are nested too deeply.
DicomLayout check_dicom_layout(const std::filesystem::path& file, std::uint64_t start);

/// Returns nothing for a file that is no DICOM image, or is a scout view. Throws InputError if it
/// is marked as DICOM and cannot be read.
std::optional<DicomSlice> read_dicom_header(const std::filesystem::path& file);

/// Returns the rescaled pixels, row by row. Padding reads as air. Throws InputError.
std::vector<float> read_dicom_pixels(const DicomSlice& slice);

}  // namespace mcsim::volume_io
