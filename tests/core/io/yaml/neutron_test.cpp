// The materials, sources and criticality runs of neutrons.
#include "tests/core/io/yaml/particles.hpp"

namespace mcsim::test {
namespace {

using PerGroup = std::vector<double>;

constexpr const char* fuel = "m: {total: 1, scatter: 0.5, nu_fission: 0.6, chi: 1}";
constexpr const char* moderator = "m: {total: [1, 2], scatter: [[0.25, 0.75], [0.5, 1]]}";

NeutronProperties cross_sections(const std::string& material) {
  return read_twice(problem("neutron", material)).materials[0].neutron;
}

TEST(NeutronScenario, FillsInWhatIsLeftOut) {
  EXPECT_EQ(cross_sections(fuel), (NeutronProperties{{1}, {0.5}, {0.6}, {1}, {{{0.5}}}}));
  EXPECT_EQ(cross_sections(moderator),
            (NeutronProperties{{1, 2}, {0, 0.5}, {0, 0}, {0, 0}, {{{0.25, 0.75}, {0.5, 1}}}}));
  EXPECT_EQ(cross_sections("m: {total: 5 /cm}").absorption, PerGroup{0.5});
  for (const char* text :
       {"m: {total: 1, scatter: [0.5, -0.1]}", "m: {total: [1], scatter: [[[0.5]], [[-0.1]]]}"})
    EXPECT_EQ(cross_sections(text).scatter.at(1)[0][0], -0.1);
  EXPECT_DOUBLE_EQ(
      cross_sections("m: {total: [1, 1], nu_fission: [1, 0], chi: [0.502, 0.502]}").chi[0], 0.5);
  for (const std::string empty : {"v: {}, ", "v: {total: 0}, ", "v: {total: [0, 0]}, "})
    EXPECT_EQ(cross_sections(empty + moderator).total, (PerGroup{0, 0}));
}

TEST(NeutronScenario, NamesTheMaterialAndGroupAtFault) {
  for (const auto& [text, cause] : std::map<std::string, std::string>{
           {"absorption: [1]", "'m': 'absorption' has 1 value, but 'total' has 2 groups"},
           {"absorption: [1, -2]", "'m', group 1: 'absorption' is -2"},
           {"absorption: [1, 1.997]", "'m', group 1: 'total' is 2"},
           {"scatter: [[1, 1], [0, 0]]", "'m', group 0: 'total' is 1, but 'scatter' alone is 2"},
           {"scatter: [[0, 0], [0]]", "'m', group 1: its row in P0"},
           {"scatter: [0, 0]", "must be a matrix"},
           {"scatter: [[0, 0], [-1, 0]]", "'m', group 1: 'scatter' to group 0 is -1"},
           {"scatter: [[[1, 0], [0, 1]], [[0, 0], [0, -1.1]]]", "'m', group 1: P1"},
           {"nu_fission: [0, 1]", "'m', group 1: 'nu_fission' needs 'chi'"},
           {"nu_fission: [1, 0], scatter: [[1, 0], [0, 0]]", "group 0: 'nu_fission' is above 0"},
           {"nu_fission: [1, 1], chi: [0.5, 0.4]", "'m': 'chi' adds up to 0.9"},
           {"chi: [1, 0]", "'chi' needs 'nu_fission'"},
           {"fission: [0, 3]", "'m', group 1: 'fission' (3) exceeds"},
           {"multiplicity: [[1, 1], [1, 1]]", "'multiplicity' needs 'scatter'"},
           {"scatter: [[1, 0], [0, 1]], multiplicity: 2", "'multiplicity' has 1 row"},
           {"scatter: [[1, 0], [0, 1]], multiplicity: [[1, 1], [1, -1]]",
            "group 1: 'multiplicity' is -1"},
           {"name: uo2", "needs a 'library'"}}) {
    EXPECT_TRUE(
        refused(problem("neutron", "m: {total: [1, 2], " + text + "}"), materials_row, cause))
        << text;
  }
  EXPECT_TRUE(refused(problem("neutron", moderator + std::string(", b: {total: 1}")), materials_row,
                      "'b' has 1 group, but 'm' has 2"));
}

TEST(NeutronScenario, ScatteringMayMultiply) {
  const std::string doubling = "m: {total: 1, scatter: 0.25, multiplicity: 2}";
  EXPECT_EQ(cross_sections(doubling),
            (NeutronProperties{{1}, {0.75}, {0}, {0}, {{{0.25}}}, {{2}}}));
  expect_sweeps(problem("neutron", doubling), "materials.m.multiplicity", "1", "2");
}

TEST(NeutronScenario, SourcesAndTalliesHaveGroups) {
  EXPECT_EQ(read_twice(problem("neutron", moderator)).source.groups, (PerGroup{1, 0}));
  const Scenario scenario = read_twice(
      problem("neutron", moderator,
              "source: {groups: [1, 3]}\ntallies: {f: {score: fluence, bins: {group: all}}}\n"
              "detectors: {d: {position: [0, 0, 0], radius: 1}}"));
  EXPECT_EQ(scenario.source.groups, (PerGroup{0.25, 0.75}));
  EXPECT_EQ(scenario.tallies[0].axes[0], (Axis{AxisKind::group, 2, 0, 2, {}}));
  for (const auto& [line, cause] : std::map<std::string, std::string>{
           {"source: {groups: [1]}", "a list of 2"},
           {"source: {groups: [0, 0]}", "above 0"},
           {"source: {energy: 1 MeV}", "needs materials of 'nuclides'"},
           {"source: {power: 1}", "not for neutrons"},
           {"cutoff: {time: 1}", "no speeds"},
           {"detector_times: {edges: [0, 1]}", "no speeds"},
           {"detectors: {d: {position: [0, 0, 0], radius: 1, na: 1}}", "'particle: optical'"},
           {"tallies: {f: {score: fluence, bins: {t: {edges: [0, 1]}}}}", "no speeds"}}) {
    EXPECT_TRUE(refused(problem("neutron", moderator, line), first_added_row, cause)) << line;
  }
  read_twice(problem("neutron", fuel, "detectors: {d: {position: [0, 0, 0], radius: 1}}"));
}

TEST(NeutronScenario, EveryGroupMustLeadToAbsorption) {
  for (const char* geometry : {"layers: [{material: m, thickness: inf}]",
                               "voxels: {shape: [1, 1, 1], fill: m}, boundaries: {all: mirror}"}) {
    read_twice(problem("neutron", moderator, "", geometry));
    EXPECT_TRUE(
        refused(problem("neutron", "m: {total: [1, 1], scatter: [[0, 0.5], [0, 1]]}", "", geometry),
                geometry_row, "neutrons of group 1"));
  }
}

TEST(NeutronScenario, HistoriesAreThoseOfAGeneration) {
  const Scenario scenario = read_twice(problem("neutron", fuel, "eigenvalue: {generations: 50}"));
  EXPECT_EQ(scenario.eigenvalue->inactive, 10);
  EXPECT_EQ(scenario.batch_size, 100);
  EXPECT_EQ(scenario.histories, 4000);
  EXPECT_TRUE(scenario.batch_size_was_given);
  for (const std::string line :
       {"batch_size: 10", "splitting: auto", "until: {relative_error: 0.1, of: summary.k_eff}"}) {
    EXPECT_TRUE(refused(problem("neutron", fuel, "eigenvalue: {generations: 5}\n" + line), 6,
                        "cannot go with 'eigenvalue'"));
  }
  EXPECT_TRUE(refused(problem("neutron", fuel, "eigenvalue: {generations: 5, inactive: 4}"),
                      first_added_row, "at least 2"));
  EXPECT_TRUE(refused(
      problem("neutron", "m: {}, unused_" + std::string(fuel), "eigenvalue: {generations: 5}"),
      first_added_row, "needs a fissile material"));
  EXPECT_TRUE(refused(slab_and("eigenvalue: {generations: 5}"), 7, "'particle: neutron'"));
}

TEST(NeutronScenario, OnlyGenerationsExtendACriticalityRun) {
  const std::string text = problem("neutron", fuel, "eigenvalue: {generations: 9, inactive: 2}");
  const auto after = [&](const char* key) {
    return difference(identity_of(parse_scenario(text)),
                      identity_of(parse_scenario(text, "in.yaml", {{key, "5", "--set"}})));
  };
  EXPECT_FALSE(after("eigenvalue.generations"));
  EXPECT_EQ(after("histories"), "histories is 5, and was 100");
  EXPECT_TRUE(after("eigenvalue.inactive"));
}

TEST(NeutronScenario, SweepsSurviveTheWriter) {
  const std::string critical = problem("neutron", fuel, "eigenvalue: {generations: 5}");
  expect_sweeps(critical, "materials.m.total", "1", "2");
  expect_sweeps(critical, "histories", "10", "20");
  expect_sweeps(problem("neutron", fuel), "materials.m.nu_fission", "0.1", "0.2");
  expect_sweeps(problem("neutron", moderator), "materials.m.total.0", "1", "2");
  expect_sweeps(problem("neutron", moderator), "materials.m.scatter.1.0", "0", "1");
  expect_sweeps(problem("neutron", moderator, "source: {groups: [1, 2]}"), "source.groups.0", "1",
                "5");
  EXPECT_TRUE(
      refused(critical + "\nsweep: {eigenvalue.generations: [5, 6]}", 6, "cannot be swept"));
}

}  // namespace
}  // namespace mcsim::test
