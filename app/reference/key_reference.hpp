// The table of scenario keys in words, for the manual and for the schema's descriptions.
#pragma once

#include <string>

#include "core/scenario/key_rows.hpp"

namespace mcsim::app {

/// The text of docs/reference/keys.md.
std::string key_page();

/// A row's sentence, with the particles, types and other keys that it goes with, in Markdown.
std::string meaning_of(const keys::Key& row, const keys::Section& section);

/// Its default, in Markdown; empty if it has none.
std::string default_of(const keys::Key& row);

/// Whether its default is a plain value, `row.initial`, in at least some scenarios.
bool has_plain_default(const keys::Key& row);

/// Those words of the section's selector.
keys::Names words_among(keys::Types types, const keys::Section& section);

}  // namespace mcsim::app
