// Puts the rows of the table of scenario keys into words, for the manual and for the schema's
// descriptions. All the text is Markdown.
#pragma once

#include <string>
#include <vector>

#include "core/scenario/key_rows.hpp"

namespace mcsim::app {

/// Returns the text of docs/reference/keys.md.
std::string key_page();

/// Returns a row's sentence, with the particles, types and other keys that it goes with.
std::string meaning_of(const keys::Key& row, const keys::Section& section);

/// The values that a key takes, and the sections to which that text links.
struct ValueText {
  std::string text;
  std::vector<const keys::Section*> links;
};
ValueText values_of(const keys::Key& row, const keys::Section& section);

/// Returns a row's default, or an empty text if it has none.
std::string default_of(const keys::Key& row);

/// Whether a row's default is a plain value, `row.initial`, in at least some scenarios.
bool has_plain_default(const keys::Key& row);

/// Returns the words by which the section's selector names these types.
keys::Names words_among(keys::Types types, const keys::Section& section);

/// Such as "`a`, `b` or `c`".
std::string code_list(const keys::Names& names, std::string_view last = " or ");

/// Returns a link to the section's heading on the page of keys.
std::string link_to(const keys::Section& section);

/// Writes a number as people do: "1e7", and not "1.0e+07".
std::string short_number(double value);
std::string short_count(std::uint64_t count);

}  // namespace mcsim::app
