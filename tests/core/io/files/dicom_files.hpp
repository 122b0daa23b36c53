// DICOM files, put together as part 10 of the standard lays them out.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <sstream>
#include <string>

#include "tests/core/io/files/array_files.hpp"
#include "tests/core/io/hdf5/scratch_folder.hpp"

namespace mcsim::test {

/// The values of a file's elements, by their tags.
using DicomTags = std::map<std::uint32_t, std::string>;

/// The type of an element is implicit, so only those that hold 16-bit numbers need to be known.
inline std::string dicom_element(std::uint32_t tag, std::string value) {
  const bool has_numbers =
      tag == 0x7FE0'0010 || tag == 0x0028'0002 || tag >> 4 == 0x0028'001 || tag >> 8 == 0x0028'01;
  if (has_numbers) {
    std::vector<std::uint16_t> numbers;
    std::istringstream words(value);
    for (long number = 0; words >> number;) numbers.push_back(static_cast<std::uint16_t>(number));
    value = bytes_of(numbers);
  }
  if (value.size() % 2 != 0) value += '\0';
  return bytes_of<std::uint32_t>({tag << 16 | tag >> 16, std::uint32_t(value.size())}) + value;
}

inline std::string dicom_file(DicomTags tags) {
  using namespace std::string_literals;
  std::string bytes = std::string(128, '\0') + "DICM\2\0\0\0UL\4\0\x1A\0\0\0"s +
                      "\2\0\x10\0UI\x12\0"s + "1.2.840.10008.1.2\0"s;
  tags.emplace(0x0008'0016, "1.2.840.10008.5.1.4.1.1.2");  // It is an image from CT.
  for (const auto& [tag, value] : tags) bytes += dicom_element(tag, value);
  return bytes;
}

/// Each line of `text` is a tag and its value, as in "0028,0010 512". An empty line starts another
/// slice, which keeps the values that it does not replace. The files are 1.dcm, 2.dcm and so on.
inline void write_dicom_series(const std::filesystem::path& folder, std::string_view text) {
  DicomTags tags;
  std::istringstream lines(std::string(text) + "\n");
  int count = 0;
  for (std::string line; count < 8 && std::getline(lines, line);) {
    if (line.empty()) write_file(folder / (std::to_string(++count) + ".dcm"), dicom_file(tags));
    if (line.size() < 10) continue;
    const auto half = [&](int at) { return std::strtoul(&line[at], nullptr, 16) & 0xFFFF; };
    tags[half(0) << 16 | half(5)] = line.substr(10);
  }
}

}  // namespace mcsim::test
