// The warning of solids that have no volume left.
#include "core/scenario/hidden_solids.hpp"

#include <gmock/gmock.h>

#include "core/io/scenario_file.hpp"

namespace mcsim::test {
namespace {

/// The solids follow a world of air from -10 to 10, which is on line 5.
std::vector<std::string> warnings_of_solids(const std::vector<std::string>& solids) {
  std::string text =
      "histories: 10\nmaterials: {air: {}, lead: {mua: 1}}\ngeometry:\n  solids:\n"
      "    - {box: {min: [-10, -10, -10], max: [10, 10, 10]}, material: air}\n";
  for (const std::string& solid : solids) text += "    - {" + solid + "}\n";
  return parse_scenario(text, "in.yaml").warnings;
}

std::string slab_solid(const std::string& from, const std::string& to,
                       const std::string& material) {
  return "box: {min: [-10, -10, " + from + "], max: [10, 10, " + to + "]}, material: " + material;
}

std::string ball_solid(const std::string& z, const std::string& radius,
                       const std::string& material) {
  return "sphere: {center: [0, 0, " + z + "], radius: " + radius + "}, material: " + material;
}

auto one_warning(const std::string& start, const std::string& part) {
  return testing::ElementsAre(testing::AllOf(testing::StartsWith(start), testing::HasSubstr(part)));
}

TEST(HiddenSolids, AreNamedWithWhatCoversThem) {
  EXPECT_THAT(warnings_of_solids({slab_solid("1", "2", "lead"), slab_solid("-5", "5", "air")}),
              one_warning("in.yaml:6: the box of 'lead' (solids.1) has no volume left",
                          "the box of 'air' (solids.2) at in.yaml:7. A later solid overrides"));
  EXPECT_THAT(warnings_of_solids({ball_solid("0.3", "2", "lead"), slab_solid("-5", "0.3", "air"),
                                  slab_solid("0.30000000000000004", "5", "air")}),
              one_warning("in.yaml:6: the sphere", "in.yaml:7 and the box"));
  EXPECT_THAT(warnings_of_solids({ball_solid("0", "2", "lead"), ball_solid("-1", "2.3", "air"),
                                  ball_solid("1", "2.3", "air")}),
              one_warning("in.yaml:6:", "in.yaml:7 and the sphere"));
  EXPECT_THAT(warnings_of_solids(
                  {"cylinder: {from: [1, 2, 3], to: [4, 4, 5], radius: 0.3}, material: lead",
                   "cylinder: {from: [4, 4, 5], to: [1, 2, 3], radius: 0.3}, material: air"}),
              one_warning("in.yaml:6: the cylinder", "covered"));
  EXPECT_THAT(warnings_of_solids({ball_solid("12", "2", "lead")}),
              one_warning("in.yaml:6:", "outside the first solid"));
  EXPECT_THAT(warnings_of_solids({ball_solid("0", "50", "lead")}),
              one_warning("in.yaml:5:", "in.yaml:6"));
}

TEST(HiddenSolids, RaiseNoFalseAlarms) {
  for (const std::vector<std::string>& solids : std::vector<std::vector<std::string>>{
           {slab_solid("-10", "0", "lead"), slab_solid("0", "10", "lead")},
           {slab_solid("-10", "10", "lead")},
           {ball_solid("0", "2", "lead"), ball_solid("0", "1.99999999", "air")},
           {ball_solid("0", "2", "lead"), ball_solid("-1", "2.23", "air"),
            ball_solid("1", "2.23", "air")},
           {slab_solid("1", "2", "lead"), slab_solid("1", "1.3", "air"),
            slab_solid("1.3001", "2", "air")},
           {ball_solid("7", "1e-4", "lead")},
           {ball_solid("11.999", "2", "lead")},
           {ball_solid("0", "1", "lead"), ball_solid("0", "2", "lead")}}) {
    EXPECT_THAT(warnings_of_solids(solids),
                testing::Not(testing::Contains(testing::HasSubstr("no volume"))))
        << solids[0];
  }
}

TEST(HiddenSolids, AreFoundAmongMany) {
  SolidSet set{{{Box{{-1, -1, -1}, {30, 30, 30}}, 0}}};
  for (int index = 0; index < 8000; ++index) {
    const std::array place{index % 20, index / 20 % 20, index / 400};
    set.solids.push_back(
        {Sphere{{1.0 * place[0], 1.0 * place[1], 1.0 * place[2]}, 0.6}, 1 + index % 2});
  }
  set.solids.push_back({Sphere{{3, 0, 0}, 0.7}, 0});
  const std::vector<HiddenSolid> hidden = hidden_solids(set, 10);
  ASSERT_EQ(hidden.size(), 1);
  EXPECT_EQ(hidden[0].number, 4);
  EXPECT_THAT(hidden[0].covers, testing::ElementsAre(8001));
}

}  // namespace
}  // namespace mcsim::test
