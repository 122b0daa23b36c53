// YAML in flow style. Braced lists are evaluated in order, so the random choices made within one
// are the same with every compiler.
#pragma once

#include <sstream>
#include <string>
#include <vector>

namespace mcsim::test {

/// The text of one value. Empty text leaves its key out.
struct Yaml {
  Yaml() = default;
  Yaml(const char* word) : text(word) {}
  Yaml(std::string words) : text(std::move(words)) {}
  Yaml(int number) : text(std::to_string(number)) {}
  Yaml(double number) {
    std::ostringstream digits;
    digits.precision(12);
    digits << number;
    text = digits.str();
  }

  std::string text;
};

struct YamlEntry {
  std::string key;
  Yaml value;
};
using YamlEntries = std::vector<YamlEntry>;

inline Yaml list_of(const std::vector<Yaml>& items) {
  std::string text;
  for (const Yaml& item : items) text += (text.empty() ? "" : ", ") + item.text;
  return "[" + text + "]";
}

/// With a line for each key, this is a whole document.
inline std::string joined(const YamlEntries& entries, const char* separator) {
  std::string text;
  for (const auto& [key, value] : entries) {
    if (!value.text.empty()) text += (text.empty() ? "" : separator) + key + ": " + value.text;
  }
  return text;
}

inline Yaml map_of(const YamlEntries& entries) { return "{" + joined(entries, ", ") + "}"; }

inline void operator+=(YamlEntries& entries, const YamlEntries& more) {
  entries.insert(entries.end(), more.begin(), more.end());
}

}  // namespace mcsim::test
