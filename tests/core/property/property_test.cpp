// What must hold for every valid scenario, tried on random ones.
//
// MCSIM_PROPERTY_COUNT sets how many each particle gets, and MCSIM_PROPERTY_SEED the first seed.

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "tests/core/property/dice.hpp"
#include "tests/core/property/random_scenario.hpp"
#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

std::uint64_t from_environment(const char* name, std::uint64_t otherwise) {
  const char* const text = std::getenv(name);
  return text != nullptr ? std::stoull(text) : otherwise;
}

RunOptions on_one_thread() {
  RunOptions options = on_cpu();
  options.threads = 1;
  return options;
}

void expect_balance(const Result& result) {
  const bool produces = std::ranges::count(result.outputs.summary, "produced", &Output::name) > 0;
  const double launched = 1 + (produces ? value(result, "produced") : 0);
  EXPECT_NEAR(balance(result), launched, 2e-6 * launched);
  EXPECT_EQ(value(result, "lost"), 0);
  EXPECT_EQ(result.lost_histories, std::vector<std::uint64_t>{});
}

/// Only roulette, which gives weight as well as taking it, may score less than nothing.
void expect_finite_bins(const Sums& sums, const Output& output) {
  std::vector<double> values(output.bins), errors(output.bins);
  estimate_bins(sums, output, 0, values, errors);
  for (std::size_t bin = 0; bin < output.bins; ++bin) {
    ASSERT_TRUE(std::isfinite(values[bin]) && std::isfinite(errors[bin]) &&
                (values[bin] >= 0 || output.name == "roulette"))
        << output.name << '[' << bin << "] is " << values[bin] << " +- " << errors[bin];
  }
}

void expect_finite_values(const Result& result) {
  for (const Output& output : result.outputs.summary) expect_finite_bins(result.sums, output);
  for (const Output& output : result.outputs.tallies) expect_finite_bins(result.sums, output);
  for (const Record& record : result.records.records) {
    const auto [x, y, z] = record.position;
    const auto [u, v, w] = record.direction;
    ASSERT_TRUE(std::isfinite(record.weight + record.time + x + y + z)) << record.history;
    ASSERT_NEAR(std::hypot(u, v, w), 1, 1e-4) << record.history;
  }
  for (const float path : result.records.paths) ASSERT_TRUE(std::isfinite(path) && path >= 0);
}

class RandomScenarios : public testing::TestWithParam<Particle> {
 protected:
  void SetUp() override {
    if (GetParam() == Particle::xray) {
      MCSIM_NEEDS_XRAY_DATA();
    }
  }

  /// Calls `check(scenario, dice)` for each. The dice are for choosing how to run it.
  template <class Check>
  static void for_each_scenario(Check check) {
    const std::uint64_t first = from_environment("MCSIM_PROPERTY_SEED", 1);
    const std::uint64_t count =
        from_environment("MCSIM_PROPERTY_COUNT", GetParam() == Particle::xray ? 60 : 150);
    for (std::uint64_t seed = first; seed < first + count; ++seed) {
      const std::string yaml = random_scenario(GetParam(), seed);
      SCOPED_TRACE("MCSIM_PROPERTY_SEED=" + std::to_string(seed) + " gives\n" + yaml);
      Dice dice(~seed);
      EXPECT_NO_THROW(check(parse_scenario(yaml), dice));
    }
  }
};

TEST_P(RandomScenarios, EndInBalanceWithTheSameBitsOnEveryCpuKernel) {
  for_each_scenario([](const Scenario& scenario, Dice& dice) {
    const Result widest = simulate(scenario, on_one_thread());
    EXPECT_TRUE(widest.complete());
    expect_balance(widest);
    expect_finite_values(widest);

    RunOptions split = on_cpu();
    split.threads = dice.whole(2, 3);
    split.launch_size = dice.whole(20, 150);
    split.instruction_set = InstructionSet::portable;
    EXPECT_TRUE(same_bits(simulate(scenario, split), widest))
        << "portable, on " << split.threads << " threads in launches of " << split.launch_size;

    // Other problems have no scalar or AVX-512 kernel, so they have been through all theirs.
    if (scenario.particle != Particle::optical) return;
    for (const InstructionSet set : usable_instruction_sets()) {
      if (set == InstructionSet::portable || set == usable_instruction_sets().back()) continue;
      RunOptions options = on_one_thread();
      options.instruction_set = set;
      EXPECT_TRUE(same_bits(simulate(scenario, options), widest)) << word_for(set);
    }
  });
}

TEST_P(RandomScenarios, EndInBalanceOnAGpuAndWithPortableMathHaveTheBitsOfTheCpu) {
  if (!has_gpu()) GTEST_SKIP() << survey_gpus().why_none;
  for_each_scenario([](const Scenario& scenario, Dice& dice) {
    RunOptions portable = on_gpu(MathMode::portable);
    portable.launch_size = dice.pick({0, 77});
    EXPECT_TRUE(same_bits(simulate(scenario, portable), simulate(scenario, on_one_thread())));

    const Result fast = simulate(scenario, on_gpu(MathMode::fast));
    expect_balance(fast);
    expect_finite_values(fast);
  });
}

INSTANTIATE_TEST_SUITE_P(, RandomScenarios,
                         testing::Values(Particle::optical, Particle::xray, Particle::neutron),
                         [](const auto& test) { return std::string(word_for(test.param)); });

}  // namespace
}  // namespace mcsim::test
