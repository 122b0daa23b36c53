#pragma once

#include <string>
#include <string_view>

namespace mcsim {

/// Folds ASCII letters only, whatever the locale.
inline char lower_letter(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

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
