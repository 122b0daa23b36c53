// Says in words which values a key takes, by walking the tree of its type.
#include <algorithm>

#include "app/reference/key_text.hpp"
#include "app/text.hpp"
#include "core/io/yaml/fields.hpp"

namespace mcsim::app {
namespace {

using keys::Key;
using keys::Section;
using keys::Type;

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

/// Describes the types of one key, and notes the sections that it links to on the way.
class TypeDescriber {
 public:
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
        links.push_back(type.section);
        return link_to(*type.section) +
               (type.most == keys::unlimited ? "" : ", with" + lengths_text(type) + " entries");
      case Type::Kind::volume_file: return describe(scenario_io::volume_file_type());
      case Type::Kind::either: return describe_forms(type);
      case Type::Kind::by_particle: return describe_by_particle(type);
    }
    return "";
  }

  std::vector<const Section*> links;

 private:
  /// Brackets keep the forms of an item apart from the forms of the list or map that holds it.
  std::string describe_item(const Type& type) {
    const std::string text = describe(type.item());
    return type.item().kind == Type::Kind::either ? "(" + text + ")" : text;
  }

  std::string describe_list(const Type& type) {
    if (type.is_direction) return "a direction `[x, y, z]`";
    if (type.is_vector)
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
      if (part.kind != Type::Kind::list || part.is_vector) continue;
      const auto single = std::ranges::find(forms, describe(part.item()));
      if (single == forms.end()) continue;
      const std::string lengths = lengths_text(part);
      *single += ", or a list of" + lengths + (lengths.empty() ? " them" : " of them");
      forms[form].clear();
    }
    std::erase(forms, std::string());
    return join(forms, "; or ");
  }

  std::string describe_by_particle(const Type& type) {
    std::vector<std::string> forms;
    forms.reserve(type.parts.size());
    for (std::size_t form = 0; form < type.parts.size(); ++form) {
      forms.push_back("for " + std::string(keys::plural_of(static_cast<Particle>(form))) + ", " +
                      describe(type.parts[form]));
    }
    return join(forms, "; ");
  }
};

}  // namespace

ValueText values_of(const Key& row, const Section& section) {
  TypeDescriber describer;
  std::string text = describer.describe(row.type);
  if (row.stricter_type) {
    text += "; for " + code_list(words_among(row.stricter_for, section), " and ") + ", " +
            describer.describe(*row.stricter_type);
  }
  if (row.is_nullable && row.null_needs.empty()) text += "; or `null`";
  return {text, describer.links};
}

}  // namespace mcsim::app
