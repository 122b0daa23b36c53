#include "core/io/common/reading.hpp"

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "core/scenario/errors.hpp"
#include "core/setup/job_limits.hpp"

namespace mcsim {

// Reads in pieces, because a pipe has no size to ask for.
std::string read_whole_file(const std::filesystem::path& file, std::uint64_t max_bytes,
                            const std::string& where) {
  const std::string name = where == file.string() ? "the file" : file.string();
  const auto check_size = [&](std::uint64_t size) {
    if (size > max_bytes)
      throw InputError(where,
                       name + " can be at most " + format_bytes(static_cast<double>(max_bytes)));
  };
  std::string bytes;
  std::error_code has_no_size;
  if (const std::uint64_t size = std::filesystem::file_size(file, has_no_size); !has_no_size) {
    check_size(size);
    require_memory(where, static_cast<double>(size));
    bytes.reserve(size);
  }
  std::ifstream stream(file, std::ios::binary);
  std::array<char, 1 << 16> piece{};
  while (stream.read(piece.data(), piece.size()) || stream.gcount() > 0) {
    bytes.append(piece.data(), static_cast<std::size_t>(stream.gcount()));
    check_size(bytes.size());
  }
  if (!stream.eof()) {
    const std::error_code error(errno, std::generic_category());
    throw InputError(where, "cannot read " + name + ": " + error.message());
  }
  return bytes;
}

std::optional<std::string> lack_of_memory(double bytes) {
  constexpr double not_worth_asking = 1e6;
  if (bytes < not_worth_asking) return std::nullopt;
  const double available = free_memory();
  if (bytes <= available) return std::nullopt;
  return "needs " + format_bytes(bytes) + " of memory, and " + format_bytes(available) +
         " are free" + memory_limit_note();
}

void require_memory(const std::string& where, double bytes) {
  if (const auto lack = lack_of_memory(bytes)) throw InputError(where, "reading it " + *lack);
}

std::string without_blanks(std::string_view text, std::string_view blanks) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return std::string(text.substr(0, text.find_last_not_of(blanks) + 1));
}

}  // namespace mcsim
