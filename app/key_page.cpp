// The manual's reference of keys: a table for each section, in the order in which they are reached
// from the top level.
#include <algorithm>
#include <cmath>

#include "app/key_reference.hpp"
#include "core/io/yaml/fields.hpp"

namespace mcsim::app {
namespace {

using keys::Key;
using keys::Section;
using keys::Type;

constexpr std::string_view page_opening =
    R"(<!-- Made by `mcsim schema --markdown > docs/reference/keys.md`. -->
# Scenario keys

Every key of a scenario, with its values and its default. [Scenarios](scenario.md),
[volumes](volumes.md) and [sweeps](sweeps.md) explain them, with examples.

A quantity may carry [its own unit](scenario.md#numbers-and-units). Lengths and their limits are in
`units.length`. Where no limit is shown, the [general one](scenario.md#limits) holds.
)";

/// Such as "`a`, `b` or `c`".
std::string code_list(const keys::Names& names, std::string_view last = " or ") {
  std::string text;
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (index > 0) text += index + 1 == names.size() ? last : ", ";
    text += "`" + std::string(names[index]) + "`";
  }
  return text;
}

/// As people write it: "1e7", and not "1.0e+07".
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

std::string limits_text(const keys::Range& range) {
  const bool has_least = range.least != keys::Range{}.least;
  const bool has_most = range.most != keys::Range{}.most;
  const std::string least = short_number(range.least), most = short_number(range.most);
  if (has_least && has_most && !range.excludes_least && !range.excludes_most)
    return " from " + least + " to " + most;
  if (has_least && !has_most && !range.excludes_least) return " of " + least + " or more";
  const std::string low = has_least ? (range.excludes_least ? " above " : " from ") + least : "";
  const std::string high = has_most ? (range.excludes_most ? " below " : " up to ") + most : "";
  return low + (has_least && has_most ? " and" : "") + high;
}

std::string quantity_text(const Type& type) {
  constexpr auto nouns = std::to_array<std::string_view>(
      {"a number", "a length", "an inverse length", "a time in ns", "an angle in degrees",
       "a power in W", "an energy in J", "an energy in keV", "a density", "a wavelength in nm",
       "a frequency in MHz", "an area for each second", "a length for each second",
       "an irradiance in mW/cm2", "a time in seconds", "a charge in mAs", "an activity in Bq",
       "a number for each second", "a voltage in kV"});
  return std::string(nouns.at(static_cast<std::size_t>(type.dimension))) + limits_text(type.range) +
         (type.range.or_infinite ? ", or `inf`" : "");
}

/// Such as " 2 to 100", for a list or a map; empty if any usual length will do.
std::string lengths_text(const Type& type) {
  if (type.least == type.most) return " " + short_count(type.most);
  if (type.most == keys::unlimited) return "";
  return (type.least > 1 ? " " + short_count(type.least) + " to " : " up to ") +
         short_count(type.most);
}

std::string link_to(const Section& section) {
  std::string anchor = lower_case(section.title);
  std::erase(anchor, ',');
  std::ranges::replace(anchor, ' ', '-');
  return "[" + section.title + "](#" + anchor + ")";
}

/// Collects the page. Describing a type queues the sections that it refers to.
class KeyPage {
 public:
  std::string text() && {
    add(keys::scenario());
    return std::move(text_);
  }

 private:
  void add(const Section& section) {
    text_ += "\n## " + section.title + "\n\n" + choice_of(section) +
             "| key | value | default | meaning |\n| --- | --- | --- | --- |\n";
    const std::size_t first_new = seen_.size();
    for (const Key& row : section.rows()) {
      const std::string name = row.has_any_name ? std::string(row.name) : code_list({row.name});
      text_ += "| " + name + " | " + values_of(row, section) + " | " + presence_of(row, section) +
               " | " + meaning_of(row, section) + " |\n";
    }
    for (const Key& row : section.rows()) add_meanings(row);
    const std::vector<const Section*> inner(seen_.begin() + first_new, seen_.end());
    for (const Section* each : inner) add(*each);
  }

  void add_meanings(const Key& row) {
    if (row.type.meanings.empty()) return;
    text_ += "\n| " + code_list({row.name}) + " | meaning |\n| --- | --- |\n";
    for (std::size_t word = 0; word < row.type.words.size(); ++word)
      text_ += "| " + code_list({row.type.words[word]}) + " | " + row.type.meanings[word] + " |\n";
  }

  static std::string choice_of(const Section& section) {
    const Key* selector = section.selector();
    std::string text;
    for (std::size_t type = 0; type < (selector ? selector->type.words.size() : 1); ++type) {
      const keys::Names names = section.choices(keys::types(type));
      if (names.empty()) continue;
      text += (selector ? code_list({selector->type.words[type]}) : "It") +
              (section[names.front()].is_choice ? " takes at most one of " : " takes one of ") +
              code_list(names, " and ") + ".\n";
    }
    return text.empty() ? "" : text + "\n";
  }

  static std::string presence_of(const Key& row, const Section& section) {
    if (row.required_for == 0) return default_of(row);
    if (!row.option.empty()) return "required, or " + code_list({row.option});
    if (!row.alternatives.empty()) return "required without " + code_list(row.alternatives);
    if ((row.for_types & ~row.required_for) == 0) return "required";
    const std::string otherwise = default_of(row);
    return "required for " + code_list(words_among(row.required_for, section), " and ") +
           (otherwise.empty() ? "" : "; else " + otherwise);
  }

  std::string values_of(const Key& row, const Section& section) {
    std::string text = describe(row.type);
    if (row.stricter_type) {
      text += "; for " + code_list(words_among(row.stricter_for, section), " and ") + ", " +
              describe(*row.stricter_type);
    }
    return text + (row.is_nullable && row.null_needs.empty() ? "; or `null`" : "");
  }

  std::string describe(const Type& type) {
    switch (type.kind) {
      case Type::Kind::number: return quantity_text(type);
      case Type::Kind::count:
        return "a count from " + short_count(type.least) + " to " + short_count(type.most);
      case Type::Kind::flag: return "`true` or `false`";
      case Type::Kind::word: return code_list(type.words);
      case Type::Kind::text: return std::string(type.noun);
      case Type::Kind::null: return "`null`";
      case Type::Kind::never: break;
      case Type::Kind::list:
        if (type.is_direction) return "`[x, y, z]`, of any length but zero";
        if (type.least == 3 && type.most == 3 && type.item().kind == Type::Kind::number)
          return "`[x, y, z]`, each " + describe(type.item()) +
                 (type.noun.empty() ? "" : "; or " + std::string(type.noun));
        return "a list" + (lengths_text(type).empty() ? "" : " of" + lengths_text(type)) +
               ", each " + describe(type.item());
      case Type::Kind::nested_list: return describe(type.item()) + ", or nested lists of them";
      case Type::Kind::map:
        return "a map from" + (lengths_text(type).empty() ? "" : lengths_text(type) + " of") + " " +
               std::string(type.parts.front().noun) + ", each to " + describe(type.item());
      case Type::Kind::section:
        if (std::ranges::count(seen_, type.section) == 0) seen_.push_back(type.section);
        return link_to(*type.section) +
               (type.most == keys::unlimited ? "" : ", with" + lengths_text(type) + " entries");
      case Type::Kind::volume_file: return describe(scenario_io::volume_file_type());
      case Type::Kind::either:
      case Type::Kind::by_particle: return describe_forms(type);
    }
    return "";
  }

  std::string describe_forms(const Type& type) {
    std::string text;
    for (std::size_t form = 0; form < type.parts.size(); ++form) {
      if (type.kind == Type::Kind::by_particle) {
        text.append(form > 0 ? "<br>for " : "for ")
            .append(keys::plural_of(static_cast<Particle>(form)))
            .append(": ");
      } else if (form > 0) {
        text += "; or ";
      }
      text += describe(type.parts[form]);
    }
    return text;
  }

  std::string text_{page_opening};
  std::vector<const Section*> seen_;
};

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
  std::string text = keys::particles_note(row.particles);
  if (row.for_types != keys::all_types) {
    const keys::Names own = words_among(row.for_types, section);
    const keys::Names others = words_among(~row.for_types, section);
    text += (own.size() <= others.size() ? "For " + code_list(own, " and ")
                                         : "Not for " + code_list(others)) +
            ". ";
  }
  text += row.sentence;
  if (!row.advice.empty()) text += " " + std::string(row.advice) + ".";
  if (!row.needed.empty()) text += " It needs " + code_list(row.needed, " and ") + ".";
  if (!row.excluded.empty()) text += " Not with " + code_list(row.excluded) + ".";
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

std::string key_page() { return KeyPage().text(); }

}  // namespace mcsim::app
