// Files of arrays, put together from their formats' specifications.
#pragma once

#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tests/core/io/files/packing.hpp"

namespace mcsim::test {

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

inline std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                       bool fortran = false) {
  const std::string header = "{'descr': '" + type +
                             "', 'fortran_order': " + (fortran ? "True" : "False") +
                             ", 'shape': (" + shape + "), }\n";
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header + data;
}

/// A NIfTI-1 file of floats, with voxels of 0.1 x 2 x 3 and no affine.
class NiftiFile {
 public:
  NiftiFile(std::array<std::uint32_t, 3> dims, const std::vector<float>& values)
      : bytes(std::string(352, '\0') + bytes_of(values)) {
    set<std::int32_t>(0, {348});
    set<std::uint16_t>(40, {3, std::uint16_t(dims[0]), std::uint16_t(dims[1]),
                            std::uint16_t(dims[2]), 1, 1, 1, 1});
    set<std::int16_t>(70, {16, 32});
    set<float>(76, {1, 0.1F, 2, 3});
    set<float>(108, {352});
    bytes.replace(344, 3, "n+1");
  }

  NiftiFile& sform(const std::vector<float>& rows) {
    return set<std::int16_t>(254, {1}).set(280, rows);
  }
  NiftiFile& qform(const std::vector<float>& quaternion_and_offset) {
    return set<std::int16_t>(252, {1}).set(256, quaternion_and_offset);
  }
  NiftiFile& scale(float slope, float intercept) { return set<float>(112, {slope, intercept}); }
  NiftiFile& in_microns() { return set<char>(123, {3}); }
  NiftiFile& vox_offset(float offset) { return set<float>(108, {offset}); }
  /// Keeps the bytes of the values, so that each float counts as two.
  NiftiFile& as_int16() { return set<std::int16_t>(70, {4, 16}); }

  /// The .hdr file of a pair. Analyze has no magic string.
  [[nodiscard]] std::string pair_header(bool is_analyze = false) const {
    std::string header = NiftiFile(*this).vox_offset(0).bytes.substr(0, 348);
    return header.replace(344, 3, is_analyze ? std::string(3, '\0') : "ni1");
  }

  std::string bytes;

 private:
  template <class T>
  NiftiFile& set(std::size_t offset, const std::vector<T>& values) {
    bytes.replace(offset, values.size() * sizeof(T), bytes_of(values));
    return *this;
  }
};

inline std::string big_endian(std::size_t value) {
  return {char(value >> 24), char(value >> 16), char(value >> 8), char(value)};
}

/// An MGH file of floats. `placement` holds three widths, three directions and the centre.
inline std::string mgh_file(std::array<std::uint32_t, 3> dims, const std::vector<float>& placement,
                            const std::vector<float>& values) {
  const auto swapped = [](const std::vector<float>& numbers) {
    std::string bytes = bytes_of(numbers);
    for (auto at = bytes.begin(); at != bytes.end(); at += 4) std::reverse(at, at + 4);
    return bytes;
  };
  std::string header;
  for (const std::uint32_t word : {1U, dims[0], dims[1], dims[2], 1U, 3U, 0U})
    header += big_endian(word);
  header += big_endian(placement.empty() ? 0 : 1).substr(2) + swapped(placement);
  header.resize(284);
  return header + swapped(values) + "parameters of the scan";
}

inline std::string png_chunk(const std::string& type, std::string_view data) {
  const std::string body = type + std::string(data);
  return big_endian(data.size()) + body +
         big_endian(crc32(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

inline std::string png_header(std::size_t width, std::size_t height, char depth, char colour_type) {
  return big_endian(width) + big_endian(height) + depth + colour_type + std::string(3, '\0');
}

/// Each of the `rows` starts with the number of its filter.
inline std::string png_file(std::string_view header, const std::string& other_chunks,
                            std::string_view rows) {
  return "\x89PNG\r\n\x1a\n" + png_chunk("IHDR", header) + other_chunks +
         png_chunk("IDAT", packed(rows, "zlib")) + png_chunk("IEND", "");
}

}  // namespace mcsim::test
