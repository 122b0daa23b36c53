// What the readers of all formats share: limits on size and memory, and helpers for text.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace mcsim {

/// Throws InputError, placed at `where`, if the file is unreadable, or holds more than `max_bytes`
/// or than the free memory.
std::string read_whole_file(const std::filesystem::path& file, std::uint64_t max_bytes,
                            const std::string& where);

/// A few bytes of a file can ask for any amount of memory, so readers look before they allocate.
/// This returns such as "needs 2 GB of memory, and 1 GB are free", or nothing if the bytes fit.
std::optional<std::string> lack_of_memory(double bytes);

/// Throws InputError, placed at `where`, unless the bytes fit.
void require_memory(const std::string& where, double bytes);

/// Folds ASCII letters only, whatever the locale.
inline char lower_letter(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

/// Drops the blanks at both ends.
std::string without_blanks(std::string_view text, std::string_view blanks = " \t\r");

inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = lower_letter(letter);
  return lower;
}

inline bool is_control(unsigned char byte) { return byte < ' ' || byte == 0x7F; }

inline void drop_byte_order_mark(std::string& text) {
  constexpr std::string_view mark = "\uFEFF";
  if (text.starts_with(mark)) text.erase(0, mark.size());
}

}  // namespace mcsim
