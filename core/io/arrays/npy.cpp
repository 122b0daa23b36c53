#include <algorithm>
#include <bit>
#include <fstream>
#include <sstream>
#include <string>

#include "core/io/arrays/formats.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim::volume_io {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::uint64_t longest_header = 65'536;

[[noreturn]] void fail_damaged(const std::filesystem::path& file) {
  throw InputError(file.string(), "its .npy header is truncated or damaged");
}

/// The text from a key's value to the end of the header, which is a Python dictionary.
std::string value_of(const std::string& header, const std::string& key,
                     const std::filesystem::path& file) {
  const std::size_t colon = header.find(':', header.find("'" + key + "'"));
  const std::size_t start =
      colon == std::string::npos ? colon : header.find_first_not_of(' ', colon + 1);
  if (start == std::string::npos) fail_damaged(file);
  return header.substr(start);
}

std::vector<std::uint64_t> read_sizes(std::string tuple, const std::filesystem::path& file) {
  const std::size_t end = tuple.find_first_not_of("0123456789L, ", 1);
  if (tuple.front() != '(' || end == std::string::npos || tuple[end] != ')') fail_damaged(file);
  tuple = tuple.substr(1, end - 1);
  std::ranges::replace_if(
      tuple, [](char letter) { return letter == ',' || letter == 'L'; }, ' ');
  std::istringstream stream(tuple);
  std::vector<std::uint64_t> sizes;
  for (std::uint64_t size = 0; stream >> size;) sizes.push_back(size);
  if (!stream.eof()) fail_damaged(file);
  return sizes;
}

void write_header(std::ostream& stream, const std::string& type, const GridShape& shape) {
  constexpr char header_bytes = 118;  // With the 10 before it, a multiple of 64.
  std::string header = "{'descr': '" + type + "', 'fortran_order': True, 'shape': (";
  for (const std::uint32_t size : shape) header += std::to_string(size) + ", ";
  header += ")}";
  header.resize(header_bytes - 1, ' ');
  stream << magic << '\1' << '\0' << header_bytes << '\0' << header << '\n';
}

}  // namespace

StoredArray open_npy(const std::filesystem::path& file) {
  std::string start(std::min(size_of_file(file), longest_header), '\0');
  if (!std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start))) {
    throw InputError(file.string(), "cannot read it");
  }
  if (!start.starts_with(magic)) {
    throw InputError(file.string(), "it is not a .npy file; write it with numpy.save");
  }
  // Two bytes of version, then the header's length: two bytes in version 1, and four since.
  constexpr std::size_t length_at = magic.size() + 2;
  if (start.size() < length_at + 4) fail_damaged(file);
  const std::size_t header_at = length_at + (start[magic.size()] == 1 ? 2 : 4);
  std::size_t length = 0;
  for (std::size_t at = header_at; at-- > length_at;) {
    length = length << 8 | static_cast<unsigned char>(start[at]);
  }
  if (header_at + length > start.size()) fail_damaged(file);
  const std::string header = start.substr(header_at, length);

  char quote = 0, byte_order = 0, kind = 0;
  std::size_t size = 0;
  std::istringstream(value_of(header, "descr", file)) >> quote >> byte_order >> kind >> size;
  StoredArray array;
  array.type = element_type(file, kind == 'b' ? 'u' : kind, quote == '\'' ? size : 0);
  array.bytes_swapped = byte_order == (std::endian::native == std::endian::little ? '>' : '<');
  array.first_index_fastest = value_of(header, "fortran_order", file).starts_with("True");
  array.sizes = read_sizes(value_of(header, "shape", file), file);
  array.next_bytes = file_stream(file, header_at + length, array);
  return array;
}

void write_npy(std::ostream& stream, const GridShape& shape, std::span<const float> values) {
  write_header(stream, std::endian::native == std::endian::little ? "<f4" : ">f4", shape);
  stream.write(reinterpret_cast<const char*>(values.data()),
               static_cast<std::streamsize>(values.size_bytes()));
}

void write_npy(std::ostream& stream, const GridShape& shape,
               std::span<const std::uint16_t> labels) {
  const bool wide = std::ranges::max(labels) > UINT8_MAX;
  write_header(stream, wide ? "<u2" : "|u1", shape);
  for (const std::uint16_t label : labels) {
    stream.put(static_cast<char>(label));
    if (wide) stream.put(static_cast<char>(label >> 8));
  }
}

}  // namespace mcsim::volume_io
