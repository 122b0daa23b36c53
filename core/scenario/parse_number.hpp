// Reading a double from text, as std::from_chars would if libc++ had it before version 20.
#pragma once

#include <cerrno>
#include <clocale>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

namespace mcsim {

/// Removes a decimal number or "inf" from the start of `text`, and returns it correctly rounded,
/// whatever the locale. Returns nothing, and leaves `text` as it is, if it does not start with one
/// or if no double can hold it.
inline std::optional<double> take_double(std::string_view& text) {
  static const locale_t c_locale = newlocale(LC_ALL_MASK, "C", nullptr);
  // Leaving out other characters keeps strtod from taking spaces, NaN and hexadecimal numbers.
  const std::string number(text.substr(0, text.find_first_not_of("0123456789.+-eEinftyINFTY")));
  char* end = nullptr;
  errno = 0;
  const double value = strtod_l(number.c_str(), &end, c_locale);
  if (end == number.c_str() || (errno == ERANGE && (value == 0 || std::isinf(value))))
    return std::nullopt;
  text.remove_prefix(end - number.c_str());
  return value;
}

/// The same for a text that must hold the number and nothing else.
inline std::optional<double> parse_double(std::string_view text) {
  const std::optional<double> value = take_double(text);
  return text.empty() ? value : std::nullopt;
}

}  // namespace mcsim
