// `schema` prints the JSON Schema (draft 7) of scenarios, which it makes from the table of keys.
#include <cmath>
#include <iostream>

#include "app/commands/commands.hpp"
#include "app/json.hpp"
#include "app/reference/key_text.hpp"
#include "core/io/yaml/fields.hpp"

namespace mcsim::app {
namespace {

using keys::Key;
using keys::Section;
using keys::Type;

/// How the quantities of one dimension are spelt. YAML reads one that has a unit as a string.
struct QuantityPattern {
  const char* name;
  const char* units;
};

constexpr QuantityPattern quantity_patterns[] = {
    {"number", ""},
    {"length", R"(\s*([nNuUµμmMcC]?[mM])?)"},
    {"inverse_length", R"(\s*((/ ?|1/)[nNuUµμmMcC]?[mM]|[nNuUµμmMcC]?[mM](\^?-1|⁻¹))?)"},
    {"time", R"(\s*([fFpPnNuUµμmM]?[sS])?)"},
    {"angle", R"(\s*([dD][eE][gG]|°|[rR][aA][dD])?)"},
    {"power", R"(\s*([uUµμmkK]?[wW])?)"},
    {"pulse_energy", R"(\s*([nNuUµμm]?[jJ])?)"},
    {"photon_energy", R"(\s*((?!meV)[kKmM]?[eE][vV])?)"},
    {"density", R"(\s*(([mM]?[gG]/[cC]|[kK][gG]/)[mM](\^?3|³)|[gG]/([cC][cC]|[mM][lL]))?)"},
    {"wavelength", R"(\s*([nNuUµμmMcC]?[mM])?)"},
    {"frequency", R"(\s*((?!mHz)[kKmMgG]?[hH][zZ])?)"},
    {"diffusivity", R"(\s*([nNuUµμmMcC]?[mM](\^?2|²)/s)?)"},
    {"speed", R"(\s*([nNuUµμmMcC]?[mM]/s)?)"},
    {"irradiance", R"(\s*(([wW]/|m?[wW]/[cCmM])[mM](\^?2|²))?)"},
    {"duration", R"(\s*([mM]?[sS]|[mM][iI][nN]|[hH])?)"},
    {"charge", R"(\s*([uUµμmM]?[aA][sS])?)"},
    {"activity", R"(\s*([kKMgGtT]?[bB][qQ]|[uUµμmkK]?[cC][iI])?)"},
    {"rate", R"(\s*([1nN]?/[sS]|[sS]\^?-1)?)"},
    {"voltage", R"(\s*([vV]|[kK][vV][pP]?)?)"},
    {"number_density", R"(\s*((/ ?|1/)([nNuUµμmMcC]?[mM](\^?3|³)|[nNuUµμmM]?[lL]|[cC][cC])|)"
                       R"([nNuUµμmMcC]?[mM](\^?-3|⁻³)|([nNuUµμmM]?[lL]|[cC][cC])(\^?-1|⁻¹))?)"},
    {"molarity", R"(\s*([pPnNuUµμmM]?(M|[mM][oO][lL]/[lL]))?)"}};

/// Returns the definitions of the basic types, which do not depend on the table.
Json fixed_definitions() {
  Json definitions = Json::parse(R"json({
    "flag": {"enum": [true, false, "true", "false", "yes", "no", "on", "off"]},
    "not_negative": {"pattern": "^[^-−]", "patternErrorMessage": "It cannot be negative."},
    "infinity": {
      "$comment": "JSON cannot write .inf, so this takes the numbers that are nearly as large.",
      "type": ["number", "string"],
      "minimum": 1e308,
      "pattern": "^\\+?(\\.?[iI][nN][fF]|[iI]nfinity)$",
      "patternErrorMessage": "Expected a number or inf.",
      "examples": ["inf"]
    },
    "count": {
      "$comment": "YAML 1.1 reads 1e7 as a string, and YAML 1.2 reads 20_000 as one.",
      "type": ["integer", "string"],
      "pattern": "^\\+?\\d[\\d_]*((\\.\\d*)?[eE]\\+?\\d+)?$",
      "patternErrorMessage": "Expected a whole number, such as 20_000 or 1e7."
    }
  })json");
  for (std::size_t dimension = 0; dimension < std::size(quantity_patterns); ++dimension) {
    const auto& [name, units] = quantity_patterns[dimension];
    definitions[name] = {
        {"type", {"number", "string"}},
        {"pattern", "^" + std::string(keys::number_pattern) + units + "$"},
        {"patternErrorMessage",
         "Expected " + scenario_io::describe(static_cast<keys::Dimension>(dimension)) + "."}};
  }
  return definitions;
}

Json reference_to(std::string_view name) {
  return {{"$ref", "#/definitions/" + std::string(name)}};
}

Json json_number(double value) {
  if (value == infinity) return "inf";
  const bool is_whole = value == std::trunc(value) && std::abs(value) < 0x1p53;
  return is_whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

Json json_value(const keys::Value& value, const Type& type) {
  if (type.kind == Type::Kind::either) return json_value(value, type.parts.front());
  if (const auto* number = std::get_if<double>(&value)) return json_number(*number);
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* whole = std::get_if<std::uint64_t>(&value)) {
    if (type.kind == Type::Kind::word) return type.words.at(*whole);
    return type.kind == Type::Kind::flag ? Json(*whole != 0) : Json(*whole);
  }
  Json numbers = Json::array();
  for (const double number : std::get<std::vector<double>>(value))
    numbers.push_back(json_number(number));
  return numbers;
}

Json number_schema(const Type& type) {
  const keys::Range& range = type.range;
  Json schema;
  schema["allOf"].push_back(
      reference_to(quantity_patterns[static_cast<std::size_t>(type.dimension)].name));
  if (type.dimension != keys::Dimension::none && range.least >= 0)
    schema["allOf"].push_back(reference_to("not_negative"));
  schema[range.excludes_least ? "exclusiveMinimum" : "minimum"] = json_number(range.least);
  schema[range.excludes_most ? "exclusiveMaximum" : "maximum"] = json_number(range.most);
  if (!range.or_infinite) return schema;
  return {{"anyOf", Json::array({schema, reference_to("infinity")})}};
}

/// `what` is "Length", "Items" or "Properties".
Json with_lengths(Json schema, const Type& type, const std::string& what) {
  if (type.least > 0) schema["min" + what] = type.least;
  if (type.most != keys::unlimited) schema["max" + what] = type.most;
  return schema;
}

/// It does not ask for a string, since YAML reads a map's key such as 1 as a number.
Json spelling_schema(const Type& type) {
  Json schema = with_lengths(Json::object(), type, "Length");
  if (!type.pattern.empty()) {
    schema["pattern"] = type.pattern;
    schema["patternErrorMessage"] =
        type.complaint.empty() ? "Expected " + std::string(type.noun) + "." : type.complaint;
  }
  if (!type.examples.empty()) schema["examples"] = type.examples;
  return schema;
}

Json text_schema(const Type& type) {
  Json schema{{"type", Json::array({"string"})}};
  if (type.may_be_number) schema["type"].push_back("number");
  if (type.may_be_flag) schema["type"].push_back("boolean");
  schema.update(spelling_schema(type));
  return schema;
}

Json requiring(const keys::Names& names) { return {{"required", names}}; }

/// A schema for each of the keys, which holds if that one is there.
Json requiring_each(const keys::Names& names) {
  Json forms = Json::array();
  for (const std::string_view name : names) forms.push_back(requiring({name}));
  return forms;
}

/// Holds if the section's selector has one of these words, or if it is absent and so has its first.
Json selecting(keys::Types types, const Section& section) {
  const std::string name(section.selector()->name);
  Json rule = (types & 1) != 0 ? Json::object() : requiring({name});
  rule["properties"][name]["enum"] = words_among(types, section);
  return rule;
}

/// What must hold of the rest of the map if this key is in it.
Json dependencies_of(const Key& row, const Section& section) {
  Json rule = row.for_types == keys::all_types ? Json::object() : selecting(row.for_types, section);
  for (const std::string_view other : row.needed) rule["required"].push_back(other);
  for (const std::string_view other : row.is_choice ? section.choices() : row.excluded) {
    if (other != row.name) rule["properties"][std::string(other)] = false;
  }
  if (!row.null_needs.empty()) {
    rule["if"] = requiring({row.null_needs});
    rule["else"]["properties"][std::string(row.name)]["not"]["type"] = "null";
  }
  return rule;
}

/// Walks the table from its top level. Each section and each shared type becomes a definition.
class SchemaWriter {
 public:
  Json document() && {
    Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
                {"title", "mcsim scenario"},
                {"$comment", "Made by `mcsim schema`, from core/scenario/keys*.cpp."},
                {"description",
                 "Plain numbers are in mm, 1/mm, ns, keV, degrees and g/cm3. A quantity may carry "
                 "its own unit, as in 200 um."}};
    schema.update(section_schema(keys::scenario()));
    definitions_.update(fixed_definitions());
    schema["definitions"] = std::move(definitions_);
    return schema;
  }

 private:
  /// The name is taken first, since the definition may refer to itself.
  template <class Make>
  Json defined(std::string_view name, Make make) {
    if (const std::string key(name); !definitions_.contains(key)) {
      definitions_[key] = true;
      Json schema = make();
      definitions_[key] = std::move(schema);
    }
    return reference_to(name);
  }

  Json schema_of(const Type& type) {
    if (type.shared_as.empty()) return own_schema(type);
    return defined(type.shared_as, [&] { return own_schema(type); });
  }

  Json own_schema(const Type& type) {
    switch (type.kind) {
      case Type::Kind::number: return number_schema(type);
      case Type::Kind::count:
        return {{"allOf", Json::array({reference_to("count")})},
                {"minimum", type.least},
                {"maximum", type.most}};
      case Type::Kind::flag: return reference_to("flag");
      case Type::Kind::word: {
        keys::Names words = type.words;
        words.insert(words.end(), type.aliases.begin(), type.aliases.end());
        return {{"enum", words}};
      }
      case Type::Kind::text: return text_schema(type);
      case Type::Kind::null: return {{"type", "null"}};
      case Type::Kind::never: break;
      case Type::Kind::list: {
        Json list = list_schema(type, schema_of(type.item()));
        if (type.noun.empty()) return list;
        return {{"anyOf", Json::array({list, text_schema(keys::string(type.noun, type.pattern))})}};
      }
      case Type::Kind::nested_list:
        return {{"anyOf", Json::array({schema_of(type.item()),
                                       list_schema(type, reference_to(type.shared_as))})}};
      case Type::Kind::map: return map_schema(type);
      case Type::Kind::section: return section_reference(type);
      case Type::Kind::volume_file: return schema_of(scenario_io::volume_file_type());
      case Type::Kind::either: {
        Json forms = Json::array();
        for (const Type& form : type.parts) forms.push_back(schema_of(form));
        return {{"anyOf", forms}};
      }
      case Type::Kind::by_particle: return Json::object();  // See add_rules_by_particle.
    }
    return false;
  }

  static Json list_schema(const Type& type, const Json& item) {
    Json schema = with_lengths({{"type", "array"}, {"items", item}}, type, "Items");
    if (type.is_direction) schema["not"]["const"] = {0, 0, 0};
    return schema;
  }

  Json map_schema(const Type& type) {
    Json schema = with_lengths({{"type", "object"}}, type, "Properties");
    if (const Json names = spelling_schema(type.parts.front()); !names.empty())
      schema["propertyNames"] = names;
    schema["additionalProperties"] = schema_of(type.item());
    return schema;
  }

  Json section_reference(const Type& type) {
    Json whole = defined(type.section->name, [&] { return section_schema(*type.section); });
    if (type.narrowed.empty() && type.most == keys::unlimited) return whole;
    Json schema = with_lengths({{"allOf", Json::array({whole})}}, type, "Properties");
    for (std::size_t index = 0; index < type.narrowed.size(); ++index)
      schema["properties"][std::string(type.narrowed[index])] = schema_of(type.parts[index]);
    return schema;
  }

  Json key_schema(const Key& row, const Section& section) {
    std::string description = meaning_of(row, section);
    if (!row.default_note.empty()) description += " Default: " + default_of(row) + ".";
    std::erase(description, '`');
    Json schema{{"description", description}};
    if (has_plain_default(row)) schema["default"] = json_value(row.initial, row.type);
    schema.update(
        schema_of(row.is_nullable ? keys::either({row.type, {Type::Kind::null}}) : row.type));
    return schema;
  }

  Json section_schema(const Section& section) {
    Json schema{{"type", "object"}, {"additionalProperties", false}};
    for (const Key& row : section.rows()) {
      Json own = key_schema(row, section);
      (row.has_any_name ? schema["additionalProperties"]
                        : schema["properties"][std::string(row.name)]) = std::move(own);
    }
    for (const Key& row : section.rows()) {
      if (const Json rule = dependencies_of(row, section); !rule.empty())
        schema["dependencies"][std::string(row.name)] = rule;
      add_requirement(schema, row, section);
      if (row.type.kind == Type::Kind::by_particle) add_rules_by_particle(schema, row);
    }
    add_choices(schema, section);
    return schema;
  }

  void add_requirement(Json& schema, const Key& row, const Section& section) {
    if (row.stricter_type) {
      Json rule{{"if", selecting(row.stricter_for, section)}};
      rule["then"]["properties"][std::string(row.name)] = schema_of(*row.stricter_type);
      schema["allOf"].push_back(rule);
    }
    const keys::Types types = row.required_for & row.for_types;
    if (types == 0 || !row.option.empty()) return;
    if (!row.alternatives.empty()) {
      keys::Names names = row.alternatives;
      names.insert(names.begin(), row.name);
      schema["allOf"].push_back({{"anyOf", requiring_each(names)}});
    } else if (types == keys::all_types) {
      schema["required"].push_back(row.name);
    } else {
      schema["allOf"].push_back(
          {{"if", selecting(types, section)}, {"then", requiring({row.name})}});
    }
  }

  static void add_choices(Json& schema, const Section& section) {
    const Key* selector = section.selector();
    for (std::size_t type = 0; type < (selector ? selector->type.words.size() : 1); ++type) {
      const keys::Names names = section.choices(keys::types(type));
      if (names.empty() || section[names.front()].is_choice) continue;
      Json rule{{"oneOf", requiring_each(names)}};
      if (selector) rule = {{"if", selecting(keys::types(type), section)}, {"then", rule}};
      schema["allOf"].push_back(rule);
    }
  }

  /// Only the top level can have such a key, since the rule must see `particle`.
  void add_rules_by_particle(Json& schema, const Key& row) {
    for (std::size_t particle = 0; particle < row.type.parts.size(); ++particle) {
      Json rule{{"if", particle == 0 ? Json::object() : requiring({"particle"})}};
      rule["if"]["properties"]["particle"]["const"] = word_for(static_cast<Particle>(particle));
      rule["then"]["properties"][std::string(row.name)] = schema_of(row.type.parts[particle]);
      if (static_cast<Particle>(particle) == Particle::xray) narrow_energies(rule["then"]);
      schema["allOf"].push_back(rule);
    }
  }

  /// The key `energy` of a source has the range of neutrons, which is wider than that of X-rays.
  void narrow_energies(Json& scenario) {
    const Json source{{"$ref", "#/definitions/xray_source"}};
    Json energy = schema_of(
        keys::quantity(keys::Dimension::photon_energy, {lowest_xray_energy, highest_xray_energy}));
    definitions_["xray_source"]["properties"] = {
        {"energy", {{"if", {{"type", "null"}}}, {"else", std::move(energy)}}},
        {"mix", {{"items", source}}}};
    scenario["properties"]["source"] = source;
    scenario["properties"]["sources"]["additionalProperties"] = source;
  }

  Json definitions_ = Json::object();
};

}  // namespace

void execute(const SchemaCommand& command) {
  std::cout << (command.markdown ? key_page() : SchemaWriter().document().dump(2) + "\n");
}

}  // namespace mcsim::app
