#include "core/io/common/whole_file.hpp"

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "core/scenario/errors.hpp"
#include "core/setup/memory.hpp"

namespace mcsim {

// Reads in pieces, because a pipe has no size to ask for.
std::string read_whole_file(const std::filesystem::path& file, std::uint64_t max_bytes,
                            const std::string& where) {
  const std::string name = where == file.string() ? "the file" : file.string();
  std::ifstream stream(file, std::ios::binary);
  std::string bytes;
  std::array<char, 1 << 16> piece{};
  while (stream.read(piece.data(), piece.size()) || stream.gcount() > 0) {
    bytes.append(piece.data(), static_cast<std::size_t>(stream.gcount()));
    if (bytes.size() > max_bytes) {
      throw InputError(where,
                       name + " can be at most " + format_bytes(static_cast<double>(max_bytes)));
    }
  }
  if (!stream.eof()) {
    const std::error_code error(errno, std::generic_category());
    throw InputError(where, "cannot read " + name + ": " + error.message());
  }
  return bytes;
}

}  // namespace mcsim
