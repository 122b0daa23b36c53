// The words that stand for enumerators in scenarios, options and results.
#pragma once

#include <cstddef>
#include <string_view>

namespace mcsim {

/// Each named enumeration overloads `words(Enum)` to give its words in the enumerators' order.
template <class Enum>
constexpr std::string_view word_for(Enum value) {
  return words(Enum{})[static_cast<std::size_t>(value)];
}

}  // namespace mcsim
