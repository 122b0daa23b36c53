// Matching what a user typed against valid words, and quoting it in messages.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/common/reading.hpp"

namespace mcsim::scenario_io {

using mcsim::lower_case;

using Words = std::span<const std::string_view>;

bool is_digit(char character);

bool is_utf8(const std::string& text);

/// The text with only its first letter a capital, as an element's symbol is spelt.
std::string capitalised(std::string_view text);

bool same_in_any_case(std::string_view left, std::string_view right);

std::optional<std::size_t> find_in_any_case(std::string_view typed, Words valid);

/// Quotes a user's text for a message. It is put on one line, and cut short if it is long.
std::string in_quotes(std::string_view text);

/// The YAML value that reads back as `text`, on one line.
std::string yaml_string(const std::string& text);

/// Removes `prefix` from the start of `text` if it is there, and returns whether it was.
bool take_prefix(std::string_view& text, std::string_view prefix);

/// Appends an item to a list such as "a, b, c", with a comma unless it is the first.
void add_to_list(std::string& list, std::string_view item);

/// The words as such a list.
std::string joined(Words words);

/// The runs of `text` between any of the characters in `separators`.
std::vector<std::string_view> words_of(std::string_view text, std::string_view separators);

/// The valid word that `typed` misspells, shortens or is a part of, if there is one.
std::optional<std::string_view> near_word(std::string_view typed, Words valid);

/// Such as "unknown key 'mau'; did you mean 'mua'? (valid: mua, mus)". It suggests only a word that
/// is near.
std::string unknown_word(std::string_view kind, std::string_view typed, Words valid);

}  // namespace mcsim::scenario_io
