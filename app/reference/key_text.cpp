#include "app/reference/key_text.hpp"

#include <algorithm>
#include <cmath>

#include "app/text.hpp"
#include "core/io/yaml/fields.hpp"

namespace mcsim::app {
namespace {

using keys::Key;
using keys::Section;
using keys::Type;

std::string suited_particles(const Key& row) {
  std::vector<std::string> names;
  for (std::size_t index = 0; index < words(Particle{}).size(); ++index) {
    const auto particle = static_cast<Particle>(index);
    if (row.suits(particle)) names.emplace_back(keys::plural_of(particle));
  }
  return join(names, ", ", " and ");
}

/// Names the types that can have the key, or those that cannot if they are fewer.
std::string type_rule(const Key& row, const Section& section) {
  const std::string selector = code_list({section.selector()->name});
  const keys::Names own = words_among(row.for_types, section);
  const keys::Names others = words_among(~row.for_types, section);
  return own.size() <= others.size()
             ? "needs " + selector + " to be " + code_list(own)
             : "cannot be used when " + selector + " is " + code_list(others);
}

std::string initial_text(const Key& row) {
  if (const auto* number = std::get_if<double>(&row.initial)) return short_number(*number);
  if (row.type.kind == Type::Kind::count) return short_count(std::get<std::uint64_t>(row.initial));
  return scenario_io::value_text(row.initial, row.type);
}

}  // namespace

keys::Names words_among(keys::Types types, const Section& section) {
  const keys::Names& all = section.selector()->type.words;
  keys::Names names;
  for (std::size_t type = 0; type < all.size(); ++type) {
    if ((types & keys::types(type)) != 0) names.push_back(all[type]);
  }
  return names;
}

std::string meaning_of(const Key& row, const Section& section) {
  std::vector<std::string> rules;
  if (row.particles != particles::all) rules.push_back("is only for " + suited_particles(row));
  if (row.for_types != keys::all_types) rules.push_back(type_rule(row, section));
  if (!row.needed.empty()) rules.push_back("needs " + code_list(row.needed, " and "));
  if (!row.excluded.empty()) rules.push_back("cannot be used with " + code_list(row.excluded));
  std::string text = row.sentence;
  if (!row.advice.empty()) text += " " + std::string(row.advice) + ".";
  if (!rules.empty()) text += " This key " + join(rules, ", ", ", and ") + ".";
  return text;
}

bool has_plain_default(const Key& row) {
  const auto* numbers = std::get_if<std::vector<double>>(&row.initial);
  const bool has_initial = row.initial.index() > 0 && !(numbers && numbers->empty());
  return has_initial && (row.for_types & ~row.required_for) != 0 &&
         (row.default_note.empty() || row.default_note.find("{}") != std::string_view::npos);
}

std::string default_of(const Key& row) {
  std::string text(row.default_note);
  if (!has_plain_default(row)) return text;
  const std::string initial = "`" + initial_text(row) + "`";
  return text.empty() ? initial : text.replace(text.find("{}"), 2, initial);
}

std::string code_list(const keys::Names& names, std::string_view last) {
  std::vector<std::string> items;
  for (const std::string_view name : names) items.push_back("`" + std::string(name) + "`");
  return join(items, ", ", last);
}

std::string link_to(const Section& section) {
  std::string anchor = lower_case(section.title);
  std::erase(anchor, ',');
  std::ranges::replace(anchor, ' ', '-');
  return "[" + section.title + "](#" + anchor + ")";
}

std::string short_number(double value) {
  if (value == infinity) return "inf";
  std::string text = scenario_io::rough_text(value, std::abs(value) < 1e5 ? 9 : 5);
  const std::size_t mark = text.find('e');
  if (mark == std::string::npos) return text;
  return text.substr(0, mark + 1) + std::to_string(std::stoi(text.substr(mark + 1)));
}

std::string short_count(std::uint64_t count) {
  if (count == keys::unlimited) return "2^64 - 1";
  return count % 10'000 == 0 ? short_number(static_cast<double>(count)) : std::to_string(count);
}

}  // namespace mcsim::app
