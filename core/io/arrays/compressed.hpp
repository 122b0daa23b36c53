// Headers and arrays in files that may be compressed. Arrays are inflated piece by piece, where the
// formats' own libraries would hold them whole.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "core/io/arrays/stored_array.hpp"

namespace mcsim::volume_io {

/// Up to `most` bytes from the start of a file, inflated if it is gzipped.
std::string leading_bytes(const std::filesystem::path& file, std::size_t most);

/// A number in a binary header, which must be long enough.
template <class T>
T number_at(std::string_view header, std::size_t offset, bool swapped) {
  std::array<char, sizeof(T)> bytes{};
  header.copy(bytes.data(), bytes.size(), offset);
  if (swapped) std::ranges::reverse(bytes);
  return std::bit_cast<T>(bytes);
}

/// Whether other data may follow an array.
enum class Trailer { refused, skipped };

/// The values of `array`, from `offset` on in a file that is gzipped as a whole, or not at all.
ByteStream gzip_stream(const std::filesystem::path& file, std::uint64_t offset,
                       const StoredArray& array, Trailer trailer = Trailer::refused);

/// The values of `array`, from a zlib or gzip stream that starts at `offset` in the file.
ByteStream deflated_stream(const std::filesystem::path& file, std::uint64_t offset,
                           const StoredArray& array);

}  // namespace mcsim::volume_io
