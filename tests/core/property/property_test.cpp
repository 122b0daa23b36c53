// What must hold for every valid scenario, tried on random ones.
//
// MCSIM_PROPERTY_COUNT sets how many each particle gets, and MCSIM_PROPERTY_SEED the first seed.

#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "core/importance/search.hpp"
#include "core/results/light_bins.hpp"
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

/// The result of each case of a study, or the one result of any other scenario.
std::vector<Result> results_of(const Scenario& study, const RunOptions& options) {
  std::vector<Result> results;
  if (case_count(study) == 1) {
    results.push_back(simulate(study, options));
    return results;
  }
  Plan plan = plan_for(choose_devices(options));
  plan.launch_size = options.launch_size;
  MemoryStore store;
  EXPECT_TRUE(run_study(study, plan, store).lost.empty());
  results.reserve(store.cases.size());
  for (auto& [number, one] : store.cases)
    results.push_back(
        {one.scenario, one.outputs, std::move(one.sums), {}, 0, {}, store.records(number)});
  return results;
}

bool all_have_same_bits(const std::vector<Result>& ours, const std::vector<Result>& theirs) {
  return std::ranges::equal(ours, theirs, same_bits);
}

void expect_balance(const Result& result) {
  const bool produces = std::ranges::count(result.outputs.summary, "produced", &Output::name) > 0;
  const double launched = 1 + (produces ? value(result, "produced") : 0);
  EXPECT_NEAR(balance(result), launched, 2e-6 * launched);
  EXPECT_EQ(value(result, "lost"), 0);
  EXPECT_EQ(result.lost_histories, std::vector<std::uint64_t>{});
}

/// Only roulette, which gives weight as well as taking it, and Stokes parameters other than the
/// intensity may score less than nothing.
void expect_finite_bins(const Result& result, const Output& output) {
  const LightBins light(result.scenario, output);
  std::vector<double> values(output.bins), errors(output.bins);
  estimate_bins(result.sums, output, 0, values, errors);
  for (std::size_t bin = 0; bin < output.bins; ++bin) {
    ASSERT_TRUE(std::isfinite(values[bin]) && std::isfinite(errors[bin]) &&
                (values[bin] >= 0 || output.name == "roulette" || !light.is_intensity(bin)))
        << output.name << '[' << bin << "] is " << values[bin] << " +- " << errors[bin];
  }
}

/// No light is more than fully polarised. Each score is rounded to a whole quantum, which the last
/// term allows for.
void expect_physical_stokes(const Result& result, Output output) {
  const LightBins light(result.scenario, output);
  if (light.stokes_parts() != 4 || is_mueller(result.scenario) || output.formula != Formula::none)
    return;
  output.axes.clear();
  for (std::uint64_t bin = 0; bin < output.bins; ++bin) {
    if (!light.is_intensity(bin)) continue;
    const auto part = [&](std::uint64_t number) {
      return estimate_bin(result.sums, output, bin + number * light.stokes_stride()).value;
    };
    ASSERT_LE(std::hypot(part(1), part(2), part(3)), 1.001 * part(0) + 4 * output.quantum)
        << output.name << '[' << bin << ']';
  }
}

void expect_finite_values(const Result& result) {
  for (const Output& output : result.outputs.summary) expect_finite_bins(result, output);
  for (const Output& output : result.outputs.tallies) {
    expect_finite_bins(result, output);
    expect_physical_stokes(result, output);
  }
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
    std::filesystem::create_directories(folder_);
    std::ofstream map(folder_ / "dye.raw", std::ios::binary);
    Dice dice(0);
    for (int voxel = 0; voxel < dye_map_side * dye_map_side * dye_map_side; ++voxel) {
      const float mua = dice.pick({0.F, 0.F, 1e-6F, 0.01F, 0.5F});
      map.write(std::bit_cast<std::array<char, sizeof mua>>(mua).data(), sizeof mua);
    }
  }

  void TearDown() override { std::filesystem::remove_all(folder_); }

  /// Calls `check(scenario, dice)` for each. The dice are for choosing how to run it.
  template <class Check>
  void for_each_scenario(Check check) const {
    const std::uint64_t first = from_environment("MCSIM_PROPERTY_SEED", 1);
    const std::uint64_t count =
        from_environment("MCSIM_PROPERTY_COUNT", GetParam() == Particle::xray ? 60 : 150);
    for (std::uint64_t seed = first; seed < first + count; ++seed) {
      const std::string yaml = random_scenario(GetParam(), seed);
      SCOPED_TRACE("MCSIM_PROPERTY_SEED=" + std::to_string(seed) + " gives\n" + yaml);
      Dice dice(~seed);
      EXPECT_NO_THROW(check(prepared(yaml), dice));
    }
  }

 private:
  /// The search for an importance takes longer than such small runs, so they share one.
  [[nodiscard]] Scenario prepared(const std::string& yaml) const {
    Scenario scenario = parse_scenario(yaml, folder_ / "random.yaml");
    if (case_count(scenario) == 1) resolve_splitting(scenario);
    return scenario;
  }

  std::filesystem::path folder_ =
      std::filesystem::path(testing::TempDir()) / ("mcsim_property_" + std::to_string(getpid()));
};

TEST_P(RandomScenarios, EndInBalanceWithTheSameBitsOnEveryCpuKernel) {
  for_each_scenario([](const Scenario& scenario, Dice& dice) {
    const std::vector<Result> widest = results_of(scenario, on_one_thread());
    for (const Result& result : widest) {
      EXPECT_TRUE(result.complete());
      expect_balance(result);
      expect_finite_values(result);
    }

    RunOptions split = on_cpu();
    split.threads = dice.whole(2, 3);
    split.launch_size = dice.whole(20, 150);
    split.instruction_set = InstructionSet::portable;
    EXPECT_TRUE(all_have_same_bits(results_of(scenario, split), widest))
        << "portable, on " << split.threads << " threads in launches of " << split.launch_size;

    // Other problems have no scalar or AVX-512 kernel, so they have been through all theirs.
    if (scenario.particle != Particle::optical) return;
    for (const InstructionSet set : usable_instruction_sets()) {
      if (set == InstructionSet::portable || set == usable_instruction_sets().back()) continue;
      RunOptions options = on_one_thread();
      options.instruction_set = set;
      EXPECT_TRUE(all_have_same_bits(results_of(scenario, options), widest)) << word_for(set);
    }
  });
}

TEST_P(RandomScenarios, EndInBalanceOnAGpuAndWithPortableMathHaveTheBitsOfTheCpu) {
  if (!has_gpu()) GTEST_SKIP() << survey_gpus().why_none;
  for_each_scenario([](const Scenario& scenario, Dice& dice) {
    RunOptions portable = on_gpu(MathMode::portable);
    portable.launch_size = dice.pick({0, 77});
    EXPECT_TRUE(
        all_have_same_bits(results_of(scenario, portable), results_of(scenario, on_one_thread())));

    for (const Result& fast : results_of(scenario, on_gpu(MathMode::fast))) {
      expect_balance(fast);
      expect_finite_values(fast);
    }
  });
}

INSTANTIATE_TEST_SUITE_P(, RandomScenarios,
                         testing::Values(Particle::optical, Particle::xray, Particle::neutron),
                         [](const auto& test) { return std::string(word_for(test.param)); });

}  // namespace
}  // namespace mcsim::test
