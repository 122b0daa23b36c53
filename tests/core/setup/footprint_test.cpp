// The memory and the disk space that a scenario is said to need.
#include "core/setup/footprint.hpp"

#include <gmock/gmock.h>

#include "core/io/scenario_file.hpp"

namespace mcsim::test {
namespace {

TEST(Footprint, CountsTheDerivativesOfATally) {
  const Scenario scenario = parse_scenario(R"(
histories: 10
materials: {a: {mus: 1}, b: {mus: 2}, c: {mus: 3}, d: {mus: 4}}
geometry: {layers: [{material: a, thickness: 1}]}
tallies:
  plain: {score: reflectance, bins: {r: {from: 0, to: 1, count: 20000}}}
  slopes: {score: reflectance, bins: {r: {from: 0, to: 1, count: 10000}}, derivatives: [mua, mus]}
)",
                                           "in.yaml");
  // Each bin of `slopes` has a value and eight derivatives, which take 56 bytes each.
  EXPECT_GT(estimate_footprint(scenario).file_bytes, 56 * (20'000 + 9 * 10'000));
  EXPECT_THAT(largest_tally_note(scenario), testing::HasSubstr("'slopes'"));
}

}  // namespace
}  // namespace mcsim::test
