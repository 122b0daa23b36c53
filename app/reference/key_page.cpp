// The manual's reference of keys: a table for each section, in the order in which they are reached
// from the top level.
#include <algorithm>
#include <cmath>
#include <map>

#include "app/reference/key_reference.hpp"
#include "core/io/yaml/fields.hpp"

namespace mcsim::app {
namespace {

using keys::Key;
using keys::Section;
using keys::Type;

constexpr std::string_view page_opening = R"(# Scenario keys

This page lists every key that a scenario can have, with its meaning, its values and its default.
If you have not written a scenario before, start with [Scenarios](scenario.md). The
[glossary](glossary.md) defines words such as history, tally and bin. `mcsim schema --markdown`
prints this page from the table by which mcsim itself reads scenarios.

- A link in the column "value" means that the value is a map with the keys of that section.
- A plain length is in the unit `units.length`, which is mm by default. An inverse length, such as
  `mua`, is in the inverse of that unit. Any quantity can also carry
  [its own unit](scenario.md#numbers-and-units), as in `10 /cm`.
- "Above 0" means at least 1e-12. Where no limit is shown, the
  [general limits](scenario.md#limits) hold.

The keys at the [top level](#top-level) lead to these sections:
)";

/// The page that explains a section with examples, by the section's name.
std::string explanation_of(const Section& section) {
  static const std::map<std::string_view, std::vector<std::string_view>> pages{
      {"[Scenarios](scenario.md)",
       {"scenario", "units", "geometry", "layer", "regions", "boundaries", "cutoff", "roulette"}},
      {"[Random numbers](rng.md)", {"rng"}},
      {"[Materials](materials.md)",
       {"optical_material", "phase", "sphere_sizes", "sphere_index", "xray_material",
        "neutron_material"}},
      {"[Polarisation](polarisation.md)", {"linear_polarization", "birefringence"}},
      {"[Fluorescence](fluorescence.md)",
       {"fluorophore", "emission", "emission_spectrum", "emission_wavelengths"}},
      {"[Cameras](cameras.md)", {"camera"}},
      {"[Tissue](tissue.md)", {"optical_spectrum"}},
      {"[Voxels and volume files](volumes.md)",
       {"voxels", "volume_file", "calibration", "voxel_cuts", "maps"}},
      {"[Solids](solids.md)", {"solid", "operand", "lattice", "rotation"}},
      {"[Cells](cells.md)", {"cell", "surface"}},
      {"[Continuous energy](nuclides.md)", {"watt"}},
      {"[Surfaces and tetrahedra](meshes.md)", {"mesh", "tetrahedra"}},
      {"[Sources](sources.md)", {"source_keys", "spectrum", "stripes", "spread", "source_map"}},
      {"[X-ray sources](xray-sources.md)", {"tube", "bowtie", "orbit"}},
      {"[Detectors](detectors.md)", {"detector"}},
      {"[Probes](probes.md)", {"probe"}},
      {"[Tallies](tallies.md)", {"tally", "bins", "near_pairs"}},
      {"[X-ray detectors](xray-detectors.md)", {"panel", "scintillator", "grid", "broadening"}},
      {"[Neutrons](neutrons.md)", {"eigenvalue"}},
      {"[Steering](steering.md)", {"splitting"}},
      {"[Sweeps](sweeps.md)", {"sweep", "sweep_range", "until"}}};
  for (const auto& [link, names] : pages) {
    if (std::ranges::count(names, section.name) > 0)
      return "The page " + std::string(link) + " explains them.\n";
  }
  return "";
}

std::string joined(const std::vector<std::string>& items, std::string_view between,
                   std::string_view last) {
  std::string text;
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (index > 0) text += index + 1 == items.size() ? last : between;
    text += items[index];
  }
  return text;
}

/// Such as "`a`, `b` or `c`".
std::string code_list(const keys::Names& names, std::string_view last = " or ") {
  std::vector<std::string> items;
  for (const std::string_view name : names) items.push_back("`" + std::string(name) + "`");
  return joined(items, ", ", last);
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
  if (range.least == keys::smallest_size && !has_most) return " above 0";
  if (has_least && !has_most && !range.excludes_least) return " of " + least + " or more";
  const std::string low = has_least ? (range.excludes_least ? " above " : " from ") + least : "";
  const std::string high = has_most ? (range.excludes_most ? " below " : " up to ") + most : "";
  return low + (has_least && has_most ? " and" : "") + high;
}

std::string quantity_text(const Type& type) {
  constexpr auto nouns = std::to_array<std::string_view>({"a number",
                                                          "a length",
                                                          "an inverse length",
                                                          "a time in ns",
                                                          "an angle in degrees",
                                                          "a power in W",
                                                          "an energy in J",
                                                          "an energy in keV",
                                                          "a density in g/cm3",
                                                          "a wavelength in nm",
                                                          "a frequency in MHz",
                                                          "an area per second",
                                                          "a length per second",
                                                          "an irradiance in mW/cm2",
                                                          "a time in seconds",
                                                          "a charge in mAs",
                                                          "an activity in Bq",
                                                          "a number per second",
                                                          "a voltage in kV",
                                                          "a number per volume",
                                                          "a concentration in mol/L"});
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

bool is_vector(const Type& list) {
  return list.least == 3 && list.most == 3 && list.item().kind == Type::Kind::number;
}

/// Collects the page. Describing a type queues the sections that it refers to.
class KeyPage {
 public:
  std::string text() && {
    add(keys::scenario(), 0);
    std::string page = std::string(page_opening) + contents_ + "\n";
    for (const auto& [section, tables] : sections_) {
      const std::string lead = uses_of(*section) + explanation_of(*section) + choice_of(*section);
      page.append("\n## ").append(section->title).append("\n\n").append(lead).append(tables);
    }
    return page;
  }

 private:
  /// The keys of one section whose values hold another section.
  struct Use {
    const Section* section;
    std::vector<std::string> names;
  };

  void add(const Section& section, int depth) {
    add_to_contents(section, depth);
    std::string tables = "\n| key | meaning | value | default |\n| --- | --- | --- | --- |\n";
    const std::size_t first_new = seen_.size();
    section_ = &section;
    for (const Key& row : section.rows()) {
      name_ = row.has_any_name ? std::string(row.name) : code_list({row.name});
      tables += "| " + name_ + " | " + meaning_of(row, section) + " | " + values_of(row, section) +
                " | " + presence_of(row, section) + " |\n";
    }
    for (const Key& row : section.rows()) tables += meanings_of_words(row);
    sections_.emplace_back(&section, std::move(tables));
    const std::vector<const Section*> inner(seen_.begin() + first_new, seen_.end());
    for (const Section* each : inner) add(*each, depth + 1);
  }

  /// Each section of the top level starts a line, and the sections within it follow on that line.
  void add_to_contents(const Section& section, int depth) {
    if (depth == 0) return;
    if (depth == 1)
      contents_ += "\n- ";
    else
      contents_ += follows_line_start_ ? ", with " : ", ";
    contents_ += link_to(section);
    follows_line_start_ = depth == 1;
  }

  /// Notes that the key which is being described holds this section.
  void refer_to(const Section& inner) {
    std::vector<Use>& uses = uses_[&inner];
    if (uses.empty()) seen_.push_back(&inner);
    if (uses.empty() || uses.back().section != section_) uses.push_back({section_, {}});
    std::vector<std::string>& names = uses.back().names;
    if (names.empty() || names.back() != name_) names.push_back(name_);
  }

  std::string uses_of(const Section& section) {
    if (&section == &keys::scenario()) return "These keys start at the left edge of the file.\n";
    std::vector<std::string> places;
    for (const Use& use : uses_[&section]) {
      places.push_back("inside " + joined(use.names, ", ", " or ") +
                       (use.section == &keys::scenario() ? " at the top level"
                                                         : " of " + link_to(*use.section)));
    }
    return "These keys are used " + joined(places, "; ", "; and ") + ".\n";
  }

  static std::string meanings_of_words(const Key& row) {
    if (row.type.meanings.empty()) return "";
    std::string text = "\n| " + code_list({row.name}) + " | meaning |\n| --- | --- |\n";
    for (std::size_t word = 0; word < row.type.words.size(); ++word)
      text += "| " + code_list({row.type.words[word]}) + " | " + row.type.meanings[word] + " |\n";
    return text;
  }

  static std::string choice_of(const Section& section) {
    const Key* selector = section.selector();
    std::string text;
    for (std::size_t type = 0; type < (selector ? selector->type.words.size() : 1); ++type) {
      const keys::Names names = section.choices(keys::types(type));
      if (names.empty()) continue;
      text += (selector ? "For " + code_list({selector->type.words[type]}) + ", give" : "Give") +
              (section[names.front()].is_choice ? " at most one of " : " exactly one of ") +
              code_list(names, " and ") + ".\n";
    }
    return text;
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
      case Type::Kind::list: return describe_list(type);
      case Type::Kind::nested_list: return describe(type.item()) + ", or nested lists of them";
      case Type::Kind::map: return describe_map(type);
      case Type::Kind::section:
        refer_to(*type.section);
        return link_to(*type.section) +
               (type.most == keys::unlimited ? "" : ", with" + lengths_text(type) + " entries");
      case Type::Kind::volume_file: return describe(scenario_io::volume_file_type());
      case Type::Kind::either: return describe_forms(type);
      case Type::Kind::by_particle: return describe_by_particle(type);
    }
    return "";
  }

  /// Brackets keep the forms of an item apart from the forms of the list or map that holds it.
  std::string describe_item(const Type& type) {
    const std::string text = describe(type.item());
    return type.item().kind == Type::Kind::either ? "(" + text + ")" : text;
  }

  std::string describe_list(const Type& type) {
    if (type.is_direction) return "a direction `[x, y, z]`";
    if (is_vector(type))
      return "`[x, y, z]`, each " + describe(type.item()) +
             (type.noun.empty() ? "" : "; or " + std::string(type.noun));
    const std::string lengths = lengths_text(type);
    return "a list" + (lengths.empty() ? "" : " of" + lengths) + ", each " + describe_item(type);
  }

  std::string describe_map(const Type& type) {
    if (!type.noun.empty()) return std::string(type.noun);
    const std::string lengths = lengths_text(type);
    return "a map from " + std::string(type.parts.front().noun) +
           (lengths.empty() ? "" : " (" + lengths.substr(1) + ")") + " to " + describe_item(type);
  }

  /// A list whose item is one of the other forms is joined to that form, to say the item once.
  std::string describe_forms(const Type& type) {
    std::vector<std::string> forms;
    forms.reserve(type.parts.size());
    for (const Type& part : type.parts) forms.push_back(describe(part));
    for (std::size_t form = 0; form < forms.size(); ++form) {
      const Type& part = type.parts[form];
      if (part.kind != Type::Kind::list || is_vector(part)) continue;
      const auto single = std::ranges::find(forms, describe(part.item()));
      if (single == forms.end()) continue;
      const std::string lengths = lengths_text(part);
      *single += ", or a list of" + lengths + (lengths.empty() ? " them" : " of them");
      forms[form].clear();
    }
    std::erase(forms, std::string());
    return joined(forms, "; or ", "; or ");
  }

  std::string describe_by_particle(const Type& type) {
    std::vector<std::string> forms;
    forms.reserve(type.parts.size());
    for (std::size_t form = 0; form < type.parts.size(); ++form) {
      forms.push_back("for " + std::string(keys::plural_of(static_cast<Particle>(form))) + ", " +
                      describe(type.parts[form]));
    }
    return joined(forms, "; ", "; ");
  }

  std::string contents_;
  bool follows_line_start_ = false;
  std::vector<std::pair<const Section*, std::string>> sections_;  ///< Each with its tables.
  std::vector<const Section*> seen_;
  std::map<const Section*, std::vector<Use>> uses_;
  /// The section and the name of the key that is being described.
  const Section* section_ = nullptr;
  std::string name_;
};

std::string suited_particles(const Key& row) {
  std::vector<std::string> names;
  for (std::size_t index = 0; index < words(Particle{}).size(); ++index) {
    const auto particle = static_cast<Particle>(index);
    if (row.suits(particle)) names.emplace_back(keys::plural_of(particle));
  }
  return joined(names, ", ", " and ");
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
  if (!rules.empty()) text += " This key " + joined(rules, ", ", ", and ") + ".";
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
