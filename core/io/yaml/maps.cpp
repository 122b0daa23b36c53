#include "core/io/yaml/maps.hpp"

#include <algorithm>
#include <unordered_map>

namespace mcsim::scenario_io {
namespace {

constexpr std::size_t max_name_bytes = 255;

/// An entry may repeat an earlier one only if it was merged in from another map.
void refuse_repeat(const Node& earlier, const Node& entry) {
  if (earlier.merge_rank != entry.merge_rank) return;
  const int line = earlier.location.line;
  entry.fail(entry.label() + " is repeated" +
             (line > 0 ? "; it is also on line " + std::to_string(line) : ""));
}

}  // namespace

void refuse_split_value(const Node& entry) {
  if (entry.kind != Node::Kind::null || entry.key.empty()) return;
  if (is_digit(entry.key.front())) {
    entry.fail("stray " + entry.label() +
               " after a comma; write numbers with a decimal point and no commas");
  }
  if (entry.key.find(':') != std::string::npos) {
    entry.fail(entry.label() + " needs a space after its colon");
  }
}

Fields::Fields(const Node& map, Words valid_keys) : map_(map) {
  std::vector<const Node*> seen(valid_keys.size());
  for (const Node& entry : map.entries()) {
    const auto index = find_in_any_case(entry.key, valid_keys);
    if (!index) {
      refuse_split_value(entry);
      entry.fail(unknown_word("key", entry.key, valid_keys));
    }
    if (seen[*index]) refuse_repeat(*seen[*index], entry);
    seen[*index] = &entry;
  }
}

const Node* Fields::find(std::string_view key) const {
  for (const Node& entry : map_.children) {
    if (same_in_any_case(entry.key, key)) return &entry;
  }
  return nullptr;
}

const Node* Fields::find_set(std::string_view key) const {
  const Node* entry = find(key);
  return entry && entry->kind != Node::Kind::null ? entry : nullptr;
}

const Node& Fields::require(std::string_view key) const {
  const Node* entry = find(key);
  if (!entry) {
    map_.fail("the key " + in_quotes(key) + " is missing" +
              (map_.key.empty() ? "" : " from " + map_.label()));
  }
  return *entry;
}

const Node& Fields::require_one_of(Words keys) const {
  const auto found = std::ranges::find_if(keys, [&](std::string_view key) { return find(key); });
  if (found == keys.end()) map_.fail(map_.label() + " needs one of these keys: " + joined(keys));
  for (auto other = found + 1; other != keys.end(); ++other) refuse_both(*found, *other);
  return require(*found);
}

void Fields::refuse_both(std::string_view first, std::string_view second) const {
  const Node* one = find(first);
  const Node* other = find(second);
  if (!one || !other) return;
  const auto [earlier, later] = std::minmax(one, other);
  culprit(*earlier, *later)
      .fail("give either " + in_quotes(first) + " or " + in_quotes(second) + ", not both");
}

void check_name(const std::string& name, const Location& location) {
  if (name.empty()) location.fail("a name cannot be empty");
  const auto refuse = [&](const std::string& fault) {
    location.fail("the name " + in_quotes(name) + " " + fault);
  };
  if (name.size() > max_name_bytes) {
    refuse("is longer than " + std::to_string(max_name_bytes) + " bytes");
  }
  if (!is_utf8(name)) location.fail("this name is not valid UTF-8; save the file as UTF-8");
  if (name.find_first_of("./") != std::string::npos) refuse("cannot hold '.' or '/'");
  if (std::ranges::any_of(name, is_control)) refuse("cannot hold control characters");
}

std::vector<const Node*> distinct_entries(const Node& map) {
  std::vector<const Node*> entries;
  std::unordered_map<std::string_view, const Node*> seen;
  for (const Node& entry : map.entries()) {
    const Node*& earlier = seen[entry.key];
    if (earlier) {
      refuse_repeat(*earlier, entry);
    } else {
      entries.push_back(&entry);
    }
    earlier = &entry;
  }
  return entries;
}

std::vector<const Node*> named_entries(const Node& map, std::size_t most) {
  for (const Node& entry : map.entries()) check_name(entry.key, entry.location);
  std::vector<const Node*> entries = distinct_entries(map);
  if (entries.size() > most) {
    entries[most]->fail(map.label() + " can hold at most " + std::to_string(most) + " entries");
  }
  return entries;
}

}  // namespace mcsim::scenario_io
