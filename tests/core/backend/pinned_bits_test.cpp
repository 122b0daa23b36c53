// A seed's bits may change only together with stream_version.
#include "tests/support/pinned.hpp"
#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

void expect_pinned_bits(const RunOptions& options, std::optional<Particle> only = {}) {
  const std::vector<PinnedScenario> all = pinned_scenarios();
  ASSERT_GE(all.size(), 17U);
  for (const auto& [name, checksum, scenario] : all) {
    if (only && scenario.particle != *only) continue;
    const std::string found = checksum_of(simulate(scenario, options));
    EXPECT_EQ(found, checksum) << "If the change is meant, raise stream_version and write: --- # "
                               << name << ' ' << found;
  }
}

TEST(PinnedBits, AreOfThisStreamVersion) { EXPECT_EQ(pinned_stream_version(), stream_version); }

TEST(PinnedBits, HoldOnTheCpu) { expect_pinned_bits(on_cpu()); }

// Only light has a kernel of one lane.
TEST(PinnedBits, HoldWithoutVectorLanes) {
  RunOptions options = on_cpu();
  options.instruction_set = InstructionSet::scalar;
  expect_pinned_bits(options, Particle::optical);
}

TEST(PinnedBits, HoldOnAGpuWithPortableMath) {
  if (!has_gpu()) GTEST_SKIP() << survey_gpus().why_none;
  expect_pinned_bits(on_gpu(MathMode::portable));
}

}  // namespace
}  // namespace mcsim::test
