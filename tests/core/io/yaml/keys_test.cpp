// What holds for every row of the table of keys, whichever rows it has.
#include <gmock/gmock.h>

#include <map>
#include <set>

#include "core/data/xray_data.hpp"
#include "core/io/yaml/document.hpp"
#include "core/scenario/key_binding.hpp"
#include "core/scenario/study.hpp"
#include "core/setup/views.hpp"
#include "tests/core/io/hdf5/scratch_folder.hpp"
#include "tests/core/io/yaml/key_examples.hpp"
#include "tests/core/io/yaml/slab.hpp"

namespace mcsim::test {
namespace {

using keys::Key;
using keys::Section;
using keys::Type;

/// Values of `type` to try. Those of a map come from its own keys.
std::vector<std::string> values_of_type(const Type& type) {
  using scenario_io::number_text;
  std::vector<std::string> values;
  const auto [least, most] = std::pair(type.range.least, type.range.most);
  switch (type.kind) {
    case Type::Kind::number:
      for (const double value : {0.05, 0.5, 2.0, 20.0, least, (least + most) / 2})
        values.push_back(number_text(value));
      break;
    case Type::Kind::count:
      return {std::to_string(type.least), std::to_string(type.least + 1), "4", "20"};
    case Type::Kind::flag: return {"true", "false"};
    case Type::Kind::word: return {type.words.begin(), type.words.end()};
    case Type::Kind::text:
    case Type::Kind::volume_file: return {"a", "b"};
    case Type::Kind::list:
      for (const std::string& item : values_of_type(type.item())) {
        for (const char* rest : {"]", ", 2]", ", 2, 2]"}) values.push_back("[" + item + rest);
      }
      break;
    case Type::Kind::either:
      for (const Type& form : type.parts) {
        for (const std::string& value : values_of_type(form)) values.push_back(value);
      }
      break;
    case Type::Kind::section:
      if (type.section->name.ends_with("_axis"))
        return {"{from: 0, to: 1, count: 1}", "{from: 1, to: 9, count: 2}", "{edges: [0, 1]}"};
      break;
    default: break;
  }
  return values;
}

/// Calls `visit` for each section that a value of `type` can be, or can hold as its items.
template <class Visit>
void for_sections_of(const Type& type, const Visit& visit) {
  if (type.kind == Type::Kind::section) return visit(*type.section);
  if (type.kind == Type::Kind::volume_file)
    return for_sections_of(scenario_io::volume_file_type(), visit);
  for (const Type& part : type.parts) for_sections_of(part, visit);
}

/// Changes each key in turn, wherever its section stands in some scenario, until the change shows.
class EveryKey : public testing::Test {
 protected:
  EveryKey() {
    write_file(folder_ / "one.csv", "0,1\n180,1\n");
    write_file(folder_ / "two.csv", "0,1\n180,2\n");
    write_file(folder_ / "lines.csv", "energy,a,b\n2,1,2\n3,1,1\n");
    write_file(folder_ / "more_lines.csv", "energy,a\n20,1\n");
    write_file(folder_ / "colours.csv", "nm,a,b,c\n500,1,2,3\n700,1,2,3\n");
    write_file(folder_ / "colour.csv", "500,7,8\n700,7,8\n");
    write_file(folder_ / "curve.csv", "energy,a\n20,1\n30,1\n");
    write_file(folder_ / "sweep.csv", "materials.a.g\n0.5\n");
    for (const auto& [name, source, detector] : {std::tuple{"a", "0\t0\t80", "20\t0\t77"},
                                                 {"b", "0\t0\t0", "9\t0\t0"},
                                                 {"c", "0\t0\t80", "30\t0\t74"},
                                                 {"d", "0\t0\t0", "8\t0\t0"}}) {
      write_file(folder_ / (std::string(name) + "_optodes.tsv"),
                 std::string("name\ttype\tx\ty\tz\nS1\tsource\t") + source + "\nD1\tdetector\t" +
                     detector + "\n");
    }
    for (const auto& [name, nasion] :
         {std::pair{"a_coordsystem.json", "70, 0"}, {"b.json", "70, 5"}}) {
      write_file(folder_ / name,
                 std::string(R"({"NIRSCoordinateUnits": "mm", "AnatomicalLandmarkCoordinates": )"
                             R"({"LPA": [-70, 0, 0], "RPA": [70, 0, 0], "NAS": [0, )") +
                     nasion + "]}}");
    }
    list_keys(keys::scenario());
  }

  /// Tries the keys of every map in the scenario.
  void try_scenario(const std::string& text) {
    text_ = text;
    root_ = scenario_io::parse_yaml(text, "in.yaml", scenario_io::Origin::file);
    const Scenario scenario = read_with({});
    particle_ = scenario.particle;
    try_map(root_, keys::scenario(), {{}, identity_of(scenario), ""});
  }

  std::map<const Key*, std::string> unseen_;

 private:
  /// A map in the scenario, once these changes have been made.
  struct Place {
    std::vector<Override> changes;
    Identity before;
    std::string path;  ///< Empty, or it ends with a dot.

    [[nodiscard]] Place within(const std::string& step) const {
      return {changes, before, path + step + "."};
    }
  };

  void list_keys(const Section& section) {
    for (const Key& row : section.rows()) {
      if (!unseen_.emplace(&row, section.name + "." + std::string(row.name)).second) return;
      for_sections_of(row.type, [&](const Section& inner) { list_keys(inner); });
    }
  }

  /// As an outline, which opens no volume. Parsing the text each time would take most of the time.
  [[nodiscard]] Scenario read_with(const std::vector<Override>& changes) const {
    if (text_.find("sweep:") != std::string::npos)
      return parse_scenario(text_, folder_ / "in.yaml", changes);
    scenario_io::Node root = root_;
    for (const Override& change : changes) scenario_io::apply_override(root, change);
    scenario_io::Context context(folder_.path(), scenario_io::Detail::outline);
    if (text_.find("wavelengths: 600") != std::string::npos) context.wavelength = 600;
    return scenario_io::read_root(root, context);
  }

  [[nodiscard]] std::optional<Identity> identity_with(const std::vector<Override>& changes) const {
    try {
      return identity_of(read_with(changes));
    } catch (const InputError&) {
      return std::nullopt;
    }
  }

  void try_key(const Key& row, const Place& place) {
    std::vector<std::string> values = values_of_type(row.type);
    const auto [first, past] = values_of_custom_keys.equal_range(row.name);
    for (auto value = first; value != past; ++value) values.insert(values.begin(), value->second);
    const std::string path =
        place.path + std::string(row.has_any_name ? "materials.a.n" : row.name);
    for (const std::string& value : values) {
      std::vector<Override> changes = place.changes;
      changes.push_back({path, value, "--set"});
      const std::optional<Identity> after = identity_with(changes);
      if (!after || after->text == place.before.text) continue;
      // A run is extended by raising one of these, and so they alone leave its identity as it is.
      const bool extends = path == "histories" || path == "eigenvalue.generations";
      if (extends && difference(place.before, *after)) continue;  // Some default has moved too.
      EXPECT_EQ(difference(place.before, *after).has_value(), !extends) << path << ": " << value;
      unseen_.erase(&row);
      if (row.type.kind != Type::Kind::section) return;
      try_value(scenario_io::parse_yaml(value, "value", scenario_io::Origin::option), row.type,
                {changes, *after, path + "."});
    }
  }

  /// A key that holds maps shows if any key in them does.
  void try_map(const scenario_io::Node& map, const Section& section, const Place& place) {
    for (const Key& row : section.rows()) {
      if (unseen_.contains(&row) && row.suits(particle_)) try_key(row, place);
    }
    for (const scenario_io::Node& entry : map.children) {
      const auto index = scenario_io::find_in_any_case(entry.key, section.names());
      const Key& row = index ? section.rows()[*index] : section.rows().back();
      const std::size_t before = unseen_.size();
      try_value(entry, row.type, place.within(entry.key));
      if (unseen_.size() < before) unseen_.erase(&row);
    }
  }

  void try_value(const scenario_io::Node& node, const Type& type, const Place& place) {
    const bool is_map = node.kind == scenario_io::Node::Kind::map;
    if (type.kind == Type::Kind::section) {
      if (is_map) try_map(node, *type.section, place);
    } else if (type.kind == Type::Kind::volume_file) {
      try_value(node, scenario_io::volume_file_type(), place);
    } else if (type.kind == (is_map ? Type::Kind::map : Type::Kind::list)) {
      for (std::size_t index = 0; index < node.children.size(); ++index) {
        const scenario_io::Node& child = node.children[index];
        try_value(child, type.item(), place.within(is_map ? child.key : std::to_string(index)));
      }
    } else if (type.kind == Type::Kind::by_particle) {
      try_value(node, type.parts[static_cast<std::size_t>(particle_)], place);
    } else if (type.kind == Type::Kind::either) {
      for (const Type& form : type.parts) try_value(node, form, place);
    }
  }

  ScratchFolder folder_;
  std::string text_;
  scenario_io::Node root_;
  Particle particle_ = Particle::optical;
};

TEST_F(EveryKey, ChangesTheResolvedTextAndTheIdentity) {
  if (!has_xray_data()) GTEST_SKIP() << "this build has no X-ray data";
  ASSERT_GT(unseen_.size(), 150U);
  for (const char* text : hosts_of_keys) try_scenario(text);
  std::set<std::string> names;
  for (const auto& [row, name] : unseen_) names.insert(name);
  // `fission` is written only where it is scored. MgxsLibrary tests that a library's values are
  // written. A half space has no volume for a source to fill.
  EXPECT_THAT(names,
              testing::UnorderedElementsAre("neutron_material.fission", "neutron_material.library",
                                            "neutron_material.name", "source_keys.half_space"));
}

struct InnerKnobs {
  double gain = 2;
};

/// A struct with each kind of member that a plain key can bind.
struct Knobs {
  double length = 1;
  std::uint32_t tries = 3;
  bool is_on = false;
  Entry entry = Entry::fresnel;
  Point place{0, 0, 1};
  std::vector<double> times;
  std::optional<double> limit;
  std::string label;
  std::optional<InnerKnobs> inner;
};

const Section& knob_keys() {
  using namespace keys;
  static const Section inner("inner", "Inner", {key<&InnerKnobs::gain>("gain", number({}), "")});
  static const Section rows(
      "knobs", "Knobs",
      {key<&Knobs::length>("length", quantity(keys::Dimension::length, positive), ""),
       key<&Knobs::tries>("tries", count(1, 9), "").per_case(),
       key<&Knobs::is_on>("is_on", flag(), "").only_for(particles::xrays),
       key<&Knobs::entry>("entry", word<Entry>(), ""), key<&Knobs::place>("place", point(), ""),
       key<&Knobs::times>("times", list(quantity(keys::Dimension::time), 1, 2), ""),
       key<&Knobs::limit>("limit", number({0, 1}), "").needs({"tries"}),
       key<&Knobs::label>("label", text("a label"), ""),
       key<&Knobs::inner>("inner", section(inner), "").nullable()});
  return rows;
}

Knobs read_knobs(const std::string& text) {
  const scenario_io::Node node = scenario_io::parse_yaml(text, "in", scenario_io::Origin::file);
  Knobs knobs;
  scenario_io::Fields(node, knob_keys()).read_plain(knobs, Scenario{});
  return knobs;
}

std::string knobs_text(const std::string& text) {
  return scenario_io::MapWriter(knob_keys(), read_knobs(text), Scenario{}).flow();
}

TEST(NewKeys, AreReadAndWrittenByTheirRowsAlone) {
  EXPECT_EQ(
      knobs_text("{length: 2 cm, tries: 4, entry: Direct, place: [1, 2, 3 cm], times: [5 ps], "
                 "limit: 0, label: a b, inner: {gain: 3}}"),
      "{length: 20, tries: 4, entry: direct, place: [1, 2, 30], times: [0.005], limit: 0, "
      "label: 'a b', inner: {gain: 3}}");
  EXPECT_EQ(knobs_text("{inner: {}}"), "{inner: {}}");
}

TEST(NewKeys, AreNotWrittenAtTheirDefaults) {
  EXPECT_EQ(knobs_text("{length: 1, tries: 3, entry: fresnel, place: [0, 0, 1], inner: null}"),
            "{}");
}

TEST(NewKeys, RefuseWhatTheirRowsDo) {
  for (const auto& [text, cause] :
       std::map<std::string, std::string>{{"{length: 0}", "'length' must be from 1.0e-12"},
                                          {"{tries: 10}", "a whole number from 1 to 9"},
                                          {"{is_on: true}", "'is_on' needs 'particle: xray'"},
                                          {"{times: [1, 2, 3]}", "a list of 1 to 2 numbers"},
                                          {"{limit: 1}", "'limit' needs 'tries'"},
                                          {"{inner: {gian: 1}}", "unknown key 'gian'"}}) {
    const std::string& yaml = text;
    EXPECT_TRUE(fails([&] { read_knobs(yaml); }, "in:1", cause));
  }
  EXPECT_THROW(keys::key<&Knobs::length>("length", keys::flag(), ""), std::logic_error);
}

TEST(NewKeys, PartCasesUnlessEachReadsItsOwn) {
  const auto is_like_default = [](const std::string& text) {
    return knob_keys().differ_only_per_case(keys::Object(Knobs{}), keys::Object(read_knobs(text)),
                                            Particle::optical);
  };
  EXPECT_TRUE(is_like_default("{tries: 4}"));
  for (const char* text : {"{length: 2}", "{entry: direct}", "{times: [1]}", "{inner: {}}"})
    EXPECT_FALSE(is_like_default(text)) << text;
}

bool shares_a_launch(const std::string& key, const std::string& values) {
  const Scenario study = parse_scenario(
      slab_with("g: 0.75}", "g: 0.75}\n  other: {phase: {type: gegenbauer, g: 0.5, alpha: 1}}") +
      "source: {type: cone, half_angle: 1}\n"
      "detectors: {d: {position: [1, 0, 0], radius: 1}}\n"
      "until: {relative_error: 0.1, of: detectors}\n"
      "sweep: {" +
      key + ": " + values + "}");
  return share_launches(case_of(study, 0), case_of(study, 1));
}

TEST(SharedLaunches, FollowTheTableOfKeys) {
  for (const char* key :
       {"materials.tissue.mua", "materials.tissue.mus", "materials.tissue.g", "materials.tissue.n",
        "geometry.layers.0.thickness", "source.half_angle", "source.position.0", "source.power",
        "detectors.d.radius", "detectors.d.na", "until.relative_error", "until.above"})
    EXPECT_TRUE(shares_a_launch(key, "[0.2, 0.21]")) << key;
  EXPECT_TRUE(shares_a_launch("rng.seed", "[1, 2]"));
  for (const char* key : {"histories", "batch_size", "cutoff.collisions", "cutoff.time"})
    EXPECT_FALSE(shares_a_launch(key, "[10, 20]")) << key;
  for (const char* key : {"roulette.survival", "materials.other.phase.g"})
    EXPECT_FALSE(shares_a_launch(key, "[0.2, 0.3]")) << key;
}

}  // namespace
}  // namespace mcsim::test
