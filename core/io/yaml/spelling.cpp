#include "core/io/yaml/spelling.hpp"

#include <algorithm>
#include <array>
#include <cwchar>
#include <locale>
#include <utility>

namespace mcsim::scenario_io {
namespace {

/// Insertions, deletions, replacements and swaps of neighbours, ignoring letter case.
int edit_distance(std::string_view left, std::string_view right) {
  constexpr std::size_t compared = 40;  // Bounds the cost of a search among many long names.
  const std::string a = lower_case(left.substr(0, compared));
  const std::string b = lower_case(right.substr(0, compared));
  std::array<std::array<int, compared + 1>, compared + 1> cost;
  for (std::size_t i = 0; i <= a.size(); ++i) cost[i][0] = static_cast<int>(i);
  for (std::size_t j = 0; j <= b.size(); ++j) cost[0][j] = static_cast<int>(j);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const int replaced = cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      cost[i][j] = std::min({replaced, cost[i - 1][j] + 1, cost[i][j - 1] + 1});
      const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (swapped) cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  }
  return cost[a.size()][b.size()];
}

/// One edit in three letters is a slip, up to three edits in all. More make another word.
bool is_misspelling(std::string_view typed, std::string_view word, int distance) {
  const auto longer = static_cast<int>(std::max(typed.size(), word.size()));
  return distance <= std::min(longer / 3, 3);
}

/// As "dir" is of "direction", and "angle" is of "half_angle".
bool is_short_for(std::string_view typed, std::string_view word) {
  return typed.size() >= 3 && (same_in_any_case(typed, word.substr(0, typed.size())) ||
                               find_in_any_case(typed, words_of(word, " ,._-()")));
}

/// As "thickness_mm" is for "thickness", and "n2" is for "n".
bool has_suffix_on(std::string_view typed, std::string_view word) {
  return typed.size() > word.size() && same_in_any_case(typed.substr(0, word.size()), word) &&
         (typed.size() == word.size() + 1 || typed[word.size()] == '_');
}

/// Whether every YAML reader takes `name`, unquoted, for a string.
bool is_plain_word(const std::string& name) {
  constexpr auto keywords = std::to_array<std::string_view>(
      {"null", "true", "false", "yes", "no", "on", "off", "y", "n"});
  constexpr std::string_view word_characters = "abcdefghijklmnopqrstuvwxyz0123456789_.";
  return !name.empty() && !is_digit(name.front()) && name.front() != '.' &&
         !find_in_any_case(name, keywords) &&
         lower_case(name).find_first_not_of(word_characters) == std::string::npos;
}

/// The text in double quotes, with escapes for what cannot stand in them.
std::string with_escapes(const std::string& text) {
  constexpr char hex[] = "0123456789abcdef";
  std::string quoted = "\"";
  for (const char byte : text) {
    if (is_control(byte) || byte == '"' || byte == '\\') {
      quoted += {'\\', 'x', hex[byte / 16], hex[byte % 16]};
    } else {
      quoted += byte;
    }
  }
  return quoted + '"';
}

}  // namespace

bool is_digit(char character) { return character >= '0' && character <= '9'; }

bool is_utf8(const std::string& text) {
  const auto& utf8 =
      std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  const std::u8string bytes(text.begin(), text.end());
  std::mbstate_t state{};
  const int valid = utf8.length(state, bytes.data(), bytes.data() + bytes.size(), bytes.size());
  return static_cast<std::size_t>(valid) == bytes.size();
}

std::string capitalised(std::string_view text) {
  std::string word = lower_case(text);
  if (!word.empty() && word[0] >= 'a' && word[0] <= 'z')
    word[0] = static_cast<char>(word[0] - 'a' + 'A');
  return word;
}

bool same_in_any_case(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, {}, lower_letter, lower_letter);
}

std::optional<std::size_t> find_in_any_case(std::string_view typed, Words valid) {
  for (std::size_t index = 0; index < valid.size(); ++index) {
    if (same_in_any_case(typed, valid[index])) return index;
  }
  return std::nullopt;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::size_t shown = std::min(text.size(), longest);
  const auto continues_utf8_character = [](char byte) { return (byte & 0xC0) == 0x80; };
  while (shown > 0 && shown < text.size() && continues_utf8_character(text[shown])) --shown;
  std::string quoted = "'";
  for (const char byte : text.substr(0, shown)) {
    quoted += static_cast<unsigned char>(byte) < ' ' ? '?' : byte;
  }
  return quoted + (shown < text.size() ? "...'" : "'");
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

void add_to_list(std::string& list, std::string_view item) {
  list.append(list.empty() ? "" : ", ").append(item);
}

std::string joined(Words words) {
  std::string text;
  for (const std::string_view word : words) add_to_list(text, word);
  return text;
}

std::vector<std::string_view> words_of(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
    if (end > start) words.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return words;
}

std::optional<std::string_view> near_word(std::string_view typed, Words valid) {
  std::optional<std::string_view> nearest;
  std::pair<bool, int> best;  // A misspelling comes before a part of a word, and then fewer edits.
  for (const std::string_view word : valid) {
    const int distance = edit_distance(typed, word);
    const bool misspelt = is_misspelling(typed, word, distance);
    if (!misspelt && !is_short_for(typed, word) && !has_suffix_on(typed, word)) continue;
    if (const std::pair rank(!misspelt, distance); !nearest || rank < best) {
      nearest = word;
      best = rank;
    }
  }
  return nearest;
}

std::string unknown_word(std::string_view kind, std::string_view typed, Words valid) {
  std::string message = "unknown " + std::string(kind) + " " + in_quotes(typed);
  if (valid.empty()) return message + "; none is defined";
  const std::optional<std::string_view> near = near_word(typed, valid);
  if (near) message += "; did you mean " + in_quotes(*near) + "?";
  // Without a suggestion the list is all the help there is, so it may be longer.
  const std::size_t most_listed = near ? 20 : 40;
  if (near && (valid.size() == 1 || valid.size() > most_listed)) return message;
  return message + " (valid: " + joined(valid.first(std::min(valid.size(), most_listed))) +
         (valid.size() > most_listed ? " ...)" : ")");
}

std::string yaml_string(const std::string& text) {
  if (is_plain_word(text)) return text;
  if (std::ranges::any_of(text, is_control)) return with_escapes(text);
  std::string quoted = "'";
  for (const char byte : text) quoted.append(byte == '\'' ? 2 : 1, byte);
  return quoted + "'";
}

}  // namespace mcsim::scenario_io
