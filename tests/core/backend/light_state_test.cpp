// Polarisation, bands and a camera's estimates give the same bits however the work is split.
#include "tests/support/pinned.hpp"
#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

std::vector<PinnedScenario> pinned_with_light_state() {
  std::vector<PinnedScenario> found = pinned_scenarios();
  std::erase_if(found, [](const PinnedScenario& one) { return !one.name.starts_with("light_"); });
  EXPECT_EQ(found.size(), 5U);
  return found;
}

MCSIM_ON_EVERY_BACKEND(LightStates);

TEST_P(LightStates, GiveTheSameBitsForAnySplit) {
  for (const PinnedScenario& pinned : pinned_with_light_state()) {
    SCOPED_TRACE(pinned.name);
    expect_same_bits_for_any_split(pinned.scenario);
  }
}

TEST_P(LightStates, GiveTheSameBitsWhenARunIsResumed) {
  for (const PinnedScenario& pinned : pinned_with_light_state()) {
    Plan plan = plan_for(choose_devices(options()));
    MemoryStore store;
    plan.shard = {1, 3};
    const std::uint64_t first = run_study(pinned.scenario, plan, store).histories;
    plan.shard = {};
    EXPECT_EQ(run_study(pinned.scenario, plan, store).histories, pinned.scenario.histories - first);
    EXPECT_TRUE(store.cases.at(0).sums == simulate(pinned.scenario, options()).sums) << pinned.name;
  }
}

}  // namespace
}  // namespace mcsim::test
