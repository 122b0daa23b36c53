// The manual's reference of keys: a table for each section, in the order in which they are reached
// from the top level.
#include <algorithm>
#include <map>

#include "app/reference/key_text.hpp"
#include "app/text.hpp"
#include "core/scenario/keys.hpp"

namespace mcsim::app {
namespace {

using keys::Key;
using keys::Section;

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

/// Returns a sentence that points to the page which explains the section with examples.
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

std::string meanings_of_words(const Key& row) {
  if (row.type.meanings.empty()) return "";
  std::string text = "\n| " + code_list({row.name}) + " | meaning |\n| --- | --- |\n";
  for (std::size_t word = 0; word < row.type.words.size(); ++word)
    text += "| " + code_list({row.type.words[word]}) + " | " + row.type.meanings[word] + " |\n";
  return text;
}

std::string choice_of(const Section& section) {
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

std::string presence_of(const Key& row, const Section& section) {
  if (row.required_for == 0) return default_of(row);
  if (!row.option.empty()) return "required, or " + code_list({row.option});
  if (!row.alternatives.empty()) return "required without " + code_list(row.alternatives);
  if ((row.for_types & ~row.required_for) == 0) return "required";
  const std::string otherwise = default_of(row);
  return "required for " + code_list(words_among(row.required_for, section), " and ") +
         (otherwise.empty() ? "" : "; else " + otherwise);
}

/// Lays out the page. Each section is followed by those that it is the first to link to.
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
    for (const Key& row : section.rows()) tables += table_row(row, section);
    for (const Key& row : section.rows()) tables += meanings_of_words(row);
    sections_.emplace_back(&section, std::move(tables));
    const std::vector<const Section*> inner(seen_.begin() + first_new, seen_.end());
    for (const Section* each : inner) add(*each, depth + 1);
  }

  std::string table_row(const Key& row, const Section& section) {
    const std::string name = row.has_any_name ? std::string(row.name) : code_list({row.name});
    const ValueText values = values_of(row, section);
    for (const Section* inner : values.links) note_use(*inner, section, name);
    return "| " + name + " | " + meaning_of(row, section) + " | " + values.text + " | " +
           presence_of(row, section) + " |\n";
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

  /// Notes that the key `name` of the section `outer` holds the section `inner`.
  void note_use(const Section& inner, const Section& outer, const std::string& name) {
    std::vector<Use>& uses = uses_[&inner];
    if (uses.empty()) seen_.push_back(&inner);
    if (uses.empty() || uses.back().section != &outer) uses.push_back({&outer, {}});
    std::vector<std::string>& names = uses.back().names;
    if (names.empty() || names.back() != name) names.push_back(name);
  }

  std::string uses_of(const Section& section) {
    if (&section == &keys::scenario()) return "These keys start at the left edge of the file.\n";
    std::vector<std::string> places;
    for (const Use& use : uses_[&section]) {
      places.push_back("inside " + join(use.names, ", ", " or ") +
                       (use.section == &keys::scenario() ? " at the top level"
                                                         : " of " + link_to(*use.section)));
    }
    return "These keys are used " + join(places, "; ", "; and ") + ".\n";
  }

  std::string contents_;
  bool follows_line_start_ = false;
  std::vector<std::pair<const Section*, std::string>> sections_;  ///< Each with its tables.
  std::vector<const Section*> seen_;
  std::map<const Section*, std::vector<Use>> uses_;
};

}  // namespace

std::string key_page() { return KeyPage().text(); }

}  // namespace mcsim::app
