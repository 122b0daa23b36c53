#include "core/io/arrays/dicom_slice.hpp"

#include <gdcmImageReader.h>
#include <gdcmTrace.h>

#include <cmath>
#include <cstring>
#include <fstream>
#include <sstream>

#include "core/io/arrays/stored_array.hpp"
#include "core/io/common/reading.hpp"
#include "core/scenario/errors.hpp"
#include "core/scenario/parse_number.hpp"

namespace mcsim::volume_io {
namespace {

const gdcm::Tag pixel_data(0x7FE0, 0x0010);
constexpr std::size_t preamble_bytes = 132;

std::string_view bytes_of(const gdcm::DataSet& header, std::uint16_t group, std::uint16_t element) {
  const gdcm::Tag tag(group, element);
  const gdcm::ByteValue* const value =
      header.FindDataElement(tag) ? header.GetDataElement(tag).GetByteValue() : nullptr;
  return value != nullptr ? std::string_view(value->GetPointer(), value->GetLength()) : "";
}

std::string unpadded(std::string_view text) {
  std::string kept(text);
  std::erase_if(kept, [](char letter) { return is_control(letter); });
  return without_blanks(kept);
}

/// Splits a value at its backslashes. Returns nothing unless every part is a number below 1e9.
std::vector<double> decimals_in(std::string_view text) {
  std::vector<double> numbers;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\\', start), text.size());
    const std::optional<double> number = parse_double(unpadded(text.substr(start, end - start)));
    if (!number || !(std::abs(*number) < 1e9)) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

template <class Short = std::uint16_t>
std::optional<Short> short_in(std::string_view bytes) {
  Short value = 0;
  if (bytes.size() != sizeof value) return std::nullopt;
  std::memcpy(&value, bytes.data(), bytes.size());
  return value;
}

int bits_per_pixel(const gdcm::DataSet& header) {
  return short_in(bytes_of(header, 0x28, 0x100)).value_or(0);
}

bool has_dicom_mark(const std::filesystem::path& file) {
  std::array<char, preamble_bytes> start{};
  std::ifstream(file, std::ios::binary).read(start.data(), start.size());
  return std::string_view(start.data(), start.size()).ends_with("DICM");
}

void read_placement(const gdcm::DataSet& header, DicomSlice& slice) {
  const std::vector<double> position = decimals_in(bytes_of(header, 0x20, 0x32));
  const std::vector<double> cosines = decimals_in(bytes_of(header, 0x20, 0x37));
  const std::vector<double> spacing = decimals_in(bytes_of(header, 0x28, 0x30));
  if (position.size() != 3) slice.fault = "it has no ImagePositionPatient";
  if (cosines.size() != 6) slice.fault = "it has no ImageOrientationPatient";
  if (spacing.size() != 2 || !(std::min(spacing[0], spacing[1]) > 0))
    slice.fault = "it has no PixelSpacing";
  if (!slice.fault.empty()) return;
  const Point along_row{cosines[0], cosines[1], cosines[2]},
      along_column{cosines[3], cosines[4], cosines[5]};
  if (!(std::abs(length_of(cross(along_row, along_column)) - 1) < 0.01))
    slice.fault = "its ImageOrientationPatient is not two directions at right angles";
  // The spacing of the rows comes first.
  slice.steps = {normalised(along_row) * spacing[1], normalised(along_column) * spacing[0]};
  slice.position = {position[0], position[1], position[2]};
}

DicomSlice slice_of(const gdcm::DataSet& header, const std::filesystem::path& file) {
  const auto number = [&](std::uint16_t group, std::uint16_t element, double otherwise) {
    const std::vector<double> numbers = decimals_in(bytes_of(header, group, element));
    return numbers.empty() ? otherwise : numbers.front();
  };
  DicomSlice slice;
  slice.file = file;
  slice.series_uid = unpadded(bytes_of(header, 0x20, 0x0E));
  slice.series_number = unpadded(bytes_of(header, 0x20, 0x11));
  slice.description = unpadded(bytes_of(header, 0x08, 0x103E));
  slice.modality = unpadded(bytes_of(header, 0x08, 0x60));
  slice.rows = short_in(bytes_of(header, 0x28, 0x10)).value_or(0);
  slice.columns = short_in(bytes_of(header, 0x28, 0x11)).value_or(0);
  slice.thickness = number(0x18, 0x50, 0);
  slice.intercept = number(0x28, 0x1052, 0);
  slice.slope = number(0x28, 0x1053, 1);
  if (const std::string_view padding = bytes_of(header, 0x28, 0x120); short_in(padding)) {
    const bool is_signed = short_in(bytes_of(header, 0x28, 0x103)) == 1;
    slice.padding = is_signed ? int{short_in<std::int16_t>(padding).value_or(0)}
                              : short_in(padding).value_or(0);
  }
  read_placement(header, slice);
  if (slice.modality == "CT" && decimals_in(bytes_of(header, 0x28, 0x1052)).empty())
    slice.fault = "it has no RescaleIntercept, so its Hounsfield units are unknown";
  if (short_in(bytes_of(header, 0x28, 0x02)).value_or(1) != 1) slice.fault = "it is in colour";
  if (const int bits = bits_per_pixel(header); bits != 8 && bits != 16 && bits != 32)
    slice.fault = "its BitsAllocated is " + std::to_string(bits) + ", and not 8, 16 or 32";
  // GDCM aborts on any other code.
  if (const std::string_view code = bytes_of(header, 0x08, 0x10);
      !code.empty() && !code.starts_with("ACR-NEMA") && !code.starts_with("ACRNEMA"))
    slice.fault = "its RecognitionCode is not ACR-NEMA";
  if (number(0x28, 0x08, 1) > 1)
    slice.fault = "it has several frames (enhanced DICOM); convert it, as with dcm2niix";
  return slice;
}

ElementType pixel_type(const gdcm::PixelFormat& format, const std::filesystem::path& file) {
  return element_type(file, format.GetPixelRepresentation() == 1 ? 'i' : 'u',
                      format.GetPixelSize());
}

}  // namespace

std::optional<DicomSlice> read_dicom_header(const std::filesystem::path& file) {
  // Old files lack the mark, and GDCM would take any others for such.
  const bool is_marked = has_dicom_mark(file);
  if (!is_marked && !lower_case(file.extension().string()).ends_with("dcm")) return std::nullopt;
  // The shadows that macOS leaves on other disks have the names of the files themselves.
  if (file.filename().string().starts_with("._")) return std::nullopt;
  const DicomLayout layout = check_dicom_layout(file, is_marked ? preamble_bytes : 0);
  gdcm::Trace::WarningOff();
  gdcm::Trace::ErrorOff();
  gdcm::Reader reader;
  reader.SetFileName(file.c_str());
  if (!layout.has_header || !reader.ReadUpToTag(pixel_data, {pixel_data}))
    throw InputError(file.string(), "it is not DICOM, or is truncated or damaged");
  const gdcm::DataSet& header = reader.GetFile().GetDataSet();
  DicomSlice slice = slice_of(header, file);
  slice.end_of_pixels = layout.end_of_pixels;
  if (slice.rows == 0 && slice.modality == "CT")
    throw InputError(file.string(), "it has no pixels, and may be truncated");
  if (slice.rows == 0 || slice.columns == 0 ||
      bytes_of(header, 0x08, 0x08).find("LOCALIZER") != std::string_view::npos)
    return std::nullopt;
  // GDCM would fill in what is missing with zeros.
  const std::uint64_t bytes =
      std::uint64_t{slice.rows} * slice.columns * bits_per_pixel(header) / 8;
  const gdcm::TransferSyntax& syntax = reader.GetFile().GetHeader().GetDataSetTransferSyntax();
  const bool is_plain = !syntax.IsEncapsulated() && !syntax.IsEncoded();
  if (layout.end_of_pixels == 0 ||
      (is_plain && reader.GetStreamCurrentPosition() + bytes > layout.end_of_pixels))
    slice.fault = "it is truncated";
  return slice;
}

std::vector<float> read_dicom_pixels(const DicomSlice& slice) {
  require_memory(slice.file.string(), 3 * static_cast<double>(slice.end_of_pixels));
  std::string contents(slice.end_of_pixels, '\0');
  std::ifstream(slice.file, std::ios::binary).read(contents.data(), std::ssize(contents));
  std::istringstream stream(contents);
  gdcm::PixmapReader reader;
  reader.SetStream(stream);
  const auto damaged = [&] {
    return InputError(slice.file.string(),
                      "its pixels are damaged, or compressed in a way that GDCM cannot read");
  };
  if (!reader.Read()) throw damaged();
  const gdcm::Pixmap& image = reader.GetPixmap();
  std::vector<double> stored(std::size_t{slice.rows} * slice.columns);
  StoredArray array;
  array.type = pixel_type(image.GetPixelFormat(), slice.file);
  array.next_bytes = [&](std::span<std::byte> bytes) {
    if (image.GetBufferLength() != bytes.size() ||
        !image.GetBuffer(reinterpret_cast<char*>(bytes.data())))
      throw damaged();
  };
  array.read(stored);
  std::vector<float> values(stored.size());
  std::ranges::transform(stored, values.begin(), [&](double value) {
    const double number = value * slice.slope + slice.intercept;
    // Some scanners name a padding that real tissue has too, and it is then no padding.
    return static_cast<float>(value == slice.padding && std::abs(number) > 900 ? -1024 : number);
  });
  return values;
}

}  // namespace mcsim::volume_io
