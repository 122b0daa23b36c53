// An array in a file, read once from first value to last, so that it is never whole in memory.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mcsim::volume_io {

enum class ElementType {
  uint8,
  int8,
  uint16,
  int16,
  uint32,
  int32,
  uint64,
  int64,
  float32,
  float64
};
constexpr auto words(ElementType /*tag*/) {
  return std::to_array<std::string_view>({"uint8", "int8", "uint16", "int16", "uint32", "int32",
                                          "uint64", "int64", "float32", "float64"});
}

std::size_t size_of(ElementType type);

/// `kind` is NumPy's letter: u, i or f. Throws InputError if there is no such type.
ElementType element_type(const std::filesystem::path& file, char kind, std::size_t size);

/// Fills its argument with the next bytes, or throws InputError.
using ByteStream = std::function<void(std::span<std::byte>)>;

/// The shape and type of an array in a file, with a stream of its bytes. Each format's reader fills
/// this in from a header, and the code that takes the values is then the same for all.
struct StoredArray {
  std::vector<std::uint64_t> sizes;  ///< In the order of the indices.
  bool first_index_fastest = true;
  ElementType type = ElementType::uint8;
  bool bytes_swapped = false;
  double slope = 1, intercept = 0;
  ByteStream next_bytes;

  /// A double, because the sizes in a damaged header can multiply past 2^64.
  [[nodiscard]] double count() const;
  [[nodiscard]] double bytes() const { return count() * static_cast<double>(size_of(type)); }

  /// Fills `values` with the next ones.
  void read(std::span<double> values) const;
};

/// Such as "3 x 5 x 7".
std::string sizes_text(std::span<const std::uint64_t> sizes);

/// Throws InputError unless `file` is a regular file.
std::uint64_t size_of_file(const std::filesystem::path& file);

/// The values of `array`, which must fill the file exactly from `offset` on.
ByteStream file_stream(const std::filesystem::path& file, std::uint64_t offset,
                       const StoredArray& array);

}  // namespace mcsim::volume_io
