// What must hold for every valid scenario, tried on random ones.
//
// MCSIM_PROPERTY_COUNT sets how many each test gets, and MCSIM_PROPERTY_SEED the first seed.

#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "core/backend/compiler/kernel_compiler.hpp"
#include "core/importance/search.hpp"
#include "tests/core/io/hdf5/scratch_folder.hpp"
#include "tests/core/property/comparison.hpp"
#include "tests/core/property/dice.hpp"
#include "tests/core/property/random_scenario.hpp"
#include "tests/core/property/result_checks.hpp"

namespace mcsim::test::random_world {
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
  const Outcome outcome = run_study(study, plan, store);
  EXPECT_TRUE(outcome.lost.empty());
  results.reserve(store.cases.size());
  for (auto& [number, one] : store.cases)
    results.push_back({one.scenario,
                       one.outputs,
                       std::move(one.sums),
                       outcome.effort.hardware,
                       0,
                       {},
                       store.records(number),
                       one.converged,
                       std::move(one.chain)});
  return results;
}

bool all_have_same_bits(const std::vector<Result>& ours, const std::vector<Result>& theirs) {
  return std::ranges::equal(ours, theirs, same_bits);
}

/// A random scenario in a folder with its files.
class Sample {
 public:
  explicit Sample(const RandomScenario& drawn) : yaml_(drawn.yaml) {
    for (const auto& [name, bytes] : drawn.files) write_file(folder_ / name, bytes);
  }

  /// The search for an importance takes longer than such small runs, so they share one.
  [[nodiscard]] Scenario read(const std::vector<Override>& overrides = {}) const {
    Scenario scenario = parse_scenario(yaml_, folder_ / "random.yaml", overrides);
    if (case_count(scenario) == 1) resolve_splitting(scenario);
    return scenario;
  }

  /// Leaves a copy that `mcsim run` can take.
  void keep_in(const std::filesystem::path& folder) const {
    write_file(folder_ / "random.yaml", yaml_);
    std::filesystem::copy(folder_.path(), folder,
                          std::filesystem::copy_options::overwrite_existing |
                              std::filesystem::copy_options::recursive);
  }

 private:
  std::string yaml_;
  ScratchFolder folder_;
};

class RandomScenarios : public testing::TestWithParam<Particle> {
 protected:
  void SetUp() override {
    if (GetParam() == Particle::xray) {
      MCSIM_NEEDS_XRAY_DATA();
    }
  }

  struct Counts {
    std::uint64_t optical, xray, neutron;
  };

  /// Calls `check(sample, dice)` for each. The dice are for choosing how to run it.
  template <class Check>
  static void for_each_scenario(Counts usual, Check check,
                                decltype(random_scenario)* draw = random_scenario) {
    const std::uint64_t first = from_environment("MCSIM_PROPERTY_SEED", 1);
    const std::uint64_t count =
        from_environment("MCSIM_PROPERTY_COUNT", GetParam() == Particle::optical ? usual.optical
                                                 : GetParam() == Particle::xray  ? usual.xray
                                                                                 : usual.neutron);
    const testing::TestResult& outcome =
        *testing::UnitTest::GetInstance()->current_test_info()->result();
    for (std::uint64_t seed = first; seed < first + count; ++seed) {
      const RandomScenario drawn = draw(GetParam(), seed);
      const std::string kept = testing::TempDir() + "mcsim_random_" +
                               std::string(word_for(GetParam())) + '_' + std::to_string(seed);
      SCOPED_TRACE("MCSIM_PROPERTY_SEED=" + std::to_string(seed) +
                   " gives this, which is kept in " + kept + '\n' + drawn.yaml);
      const Sample sample(drawn);
      Dice dice(~seed);
      const int failures = outcome.total_part_count();
      EXPECT_NO_THROW(check(sample, dice));
      if (outcome.total_part_count() > failures) sample.keep_in(kept);
    }
  }
};

TEST_P(RandomScenarios, EndInBalanceWithTheSameBitsOnEveryCpuKernel) {
  for_each_scenario({100, 40, 90}, [](const Sample& sample, Dice& dice) {
    const Scenario scenario = sample.read();
    const std::vector<Result> widest = results_of(scenario, on_one_thread());
    for (const Result& result : widest) expect_sound(result);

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
  for_each_scenario({150, 50, 120}, [](const Sample& sample, Dice& dice) {
    const Scenario scenario = sample.read();
    RunOptions portable = on_gpu(MathMode::portable);
    portable.launch_size = dice.pick({0, 77});
    EXPECT_TRUE(
        all_have_same_bits(results_of(scenario, portable), results_of(scenario, on_one_thread())));

    for (const Result& fast : results_of(scenario, on_gpu(MathMode::fast))) expect_sound(fast);
  });
}

// Each kernel takes seconds to compile.
TEST_P(RandomScenarios, HaveTheSameBitsOnGeneralAndCompiledGpuKernels) {
  if (!nvrtc_version()) GTEST_SKIP() << "libnvrtc was not found";
  if (survey_gpus().backend != Backend::cuda || !has_gpu()) GTEST_SKIP() << "it needs a CUDA GPU";
  for_each_scenario({4, 3, 4}, [](const Sample& sample, Dice& dice) {
    const Scenario scenario = sample.read();
    RunOptions options = on_gpu(dice.pick({MathMode::portable, MathMode::fast}));
    options.kernel = KernelPolicy::general;
    const std::vector<Result> general = results_of(scenario, options);
    options.kernel = KernelPolicy::compiled;
    const std::vector<Result> compiled = results_of(scenario, options);
    EXPECT_TRUE(all_have_same_bits(general, compiled));
    // The twisters keep their state in memory, and have only general kernels.
    if (scenario.engine != "mt19937" && !scenario.engine.ends_with("mtgp32")) {
      EXPECT_EQ(compiled.front().hardware.kernel, KernelKind::compiled);
    }
  });
}

TEST_P(RandomScenarios, AgreeWhenSteeredAndWhenPlain) {
  int scenarios = 0, sensitive = 0;
  const auto compare = [&](const Sample& sample, Dice& /*dice*/) {
    const std::vector<Result> steered = results_of(
        sample.read({{"histories", "1e4", "test"}, {"batch_size", "50", "test"}}), on_one_thread());
    const std::vector<Result> plain = results_of(sample.read({{"histories", "2e4", "test"},
                                                              {"batch_size", "100", "test"},
                                                              {"splitting", "null", "test"},
                                                              {"rng.seed", "2000000", "test"}}),
                                                 on_one_thread());
    bool shows_bias = false;
    for (std::size_t number = 0; number < plain.size(); ++number) {
      expect_sound(steered.at(number));
      for (const Figure& figure : trusted_figures(steered[number], plain[number])) {
        EXPECT_FALSE(figure.differs()) << "case " << number << ": steered " << figure.text();
        shows_bias = shows_bias || (figure.ours.error > 0 && figure.biased_by(1.05).differs());
      }
    }
    ++scenarios;
    sensitive += shows_bias ? 1 : 0;
  };
  for_each_scenario({6, 3, 5}, compare, random_steered_scenario);
  // The comparison must have the power to find a bias of 5%, though one scenario may be too faint.
  RecordProperty("sensitive", sensitive);
  EXPECT_TRUE(scenarios < 3 || sensitive > 0) << "a bias of 5% would have passed";
}

INSTANTIATE_TEST_SUITE_P(, RandomScenarios,
                         testing::Values(Particle::optical, Particle::xray, Particle::neutron),
                         [](const auto& test) { return std::string(word_for(test.param)); });

}  // namespace
}  // namespace mcsim::test::random_world
