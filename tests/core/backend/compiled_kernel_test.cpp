// Kernels that NVRTC compiles. Compiling needs no GPU, so only the last tests need one.
#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>
#include <thread>

#include "core/backend/compiler/kernel_compiler.hpp"
#include "core/backend/compiler/kernel_source.hpp"
#include "tests/support/pinned.hpp"
#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

namespace fs = std::filesystem;
using Need = KernelCompiler::Need;

#define MCSIM_NEEDS_NVRTC()                               \
  if (survey_gpus().backend != Backend::cuda)             \
    GTEST_SKIP() << "only a CUDA build compiles kernels"; \
  if (!nvrtc_version()) GTEST_SKIP() << "libnvrtc was not found"

std::optional<KernelSource> source_of(const Scenario& scenario, MathMode math = MathMode::fast,
                                      std::uint32_t more_features = 0) {
  HostTables store;
  TallyLists tallies;
  const AnyProblem problem = make_problem(scenario, describe_outputs(scenario), store, &tallies);
  const std::uint32_t features = std::visit([](const auto& one) { return one.features; }, problem);
  return kernel_source(problem, tallies, features | more_features, math);
}

class CompiledKernels : public testing::TestWithParam<const char*> {};

TEST_P(CompiledKernels, Compile) {
  MCSIM_NEEDS_NVRTC();
  const std::string name = GetParam();
  const std::vector<PinnedScenario> all = pinned_scenarios();
  const auto pinned = std::ranges::find(all, name, &PinnedScenario::name);
  if (pinned == all.end()) GTEST_SKIP() << "this build has no X-ray data";
  const std::string code = compile_with_nvrtc(
      {name.starts_with("neutron") ? "sm_80" : "sm_90",
       source_of(pinned->scenario, name.starts_with("solids") ? MathMode::portable : MathMode::fast,
                 name == "voxels_fluence" ? feature::several_cases : 0)
           .value()
           .text});
  EXPECT_THAT(code, testing::StartsWith("\177ELF"));
  EXPECT_THAT(code, testing::HasSubstr(".text.transport"));
}

// Each takes seconds, so these few span the particles, the geometries, both kinds of arithmetic and
// the main features. With a GPU, KernelsOfAScenario compiles and runs every pinned scenario.
INSTANTIATE_TEST_SUITE_P(
    , CompiledKernels,
    testing::Values("voxels_fluence", "voxels_oblique_detectors_mrg", "voxels_smooth",
                    "solids_nested", "light_layers_mueller_camera", "light_tetrahedra_dye_camera",
                    "xray_voxels_panel_and_orbit", "xray_solids_pulses",
                    "neutron_layers_fission_splitting_philox", "voxels_steered_detectors",
                    "nuclides_cells_criticality", "nuclides_layers_without_fission"),
    [](const auto& test) { return std::string(test.param); });

TEST(KernelSources, DependOnFeaturesAndNotOnNumbers) {
  const auto text_of = [](const std::string& mua, const std::string& bins) {
    return source_of(scenario_of("materials: {t: {mus: 9, mua: " + mua + "}}\n" +
                                     "geometry: {layers: [{material: t, thickness: " + mua +
                                     "}]}\n" + "tallies: {f: {score: fluence, bins: {" + bins +
                                     "}}}",
                                 1))
        .value()
        .text;
  };
  EXPECT_EQ(text_of("1", "z: {from: 0, to: 1, count: 5}"),
            text_of("7", "z: {from: 0, to: 3, count: 9}"));
  EXPECT_NE(text_of("1", "z: {from: 0, to: 1, count: 5}"), text_of("1", "material: all"));
}

class KernelCaches : public testing::Test {
 protected:
  void TearDown() override { fs::remove_all(folder); }

  [[nodiscard]] fs::path only_file() const {
    const std::vector<fs::directory_entry> files(fs::directory_iterator(folder), {});
    EXPECT_EQ(files.size(), 1U);
    return files.at(0);
  }

  const fs::path folder =
      fs::temp_directory_path() / ("mcsim-kernels-" + std::to_string(::getpid()));
  const KernelCache cache{folder};
  const KernelRequest tiny{"sm_80", "extern \"C\" __global__ void transport() {}"};
};

TEST_F(KernelCaches, GiveBackOnlyWholeCodeForTheSameRequest) {
  const std::string code("machine\n\0code", 13);
  EXPECT_EQ(cache.find(tiny), std::nullopt);
  cache.keep(tiny, code);
  EXPECT_EQ(cache.find(tiny), code);
  EXPECT_EQ(cache.find({"sm_90", tiny.source}), std::nullopt);
  fs::resize_file(only_file(), fs::file_size(only_file()) - 1);
  EXPECT_EQ(cache.find(tiny), std::nullopt);
  std::ofstream(only_file(), std::ios::app) << 'x';
  EXPECT_EQ(cache.find(tiny), std::nullopt);
  cache.keep(tiny, code);
  EXPECT_EQ(cache.find(tiny), code);
}

TEST_F(KernelCaches, ShowReadersNothingHalfWrittenByManyWriters) {
  const std::string code(300'000, 'k');
  cache.keep(tiny, code);
  std::vector<std::jthread> jobs(4);
  for (std::jthread& job : jobs) {
    job = std::jthread([&] {
      for (int round = 0; round < 20; ++round) {
        cache.keep(tiny, code);
        EXPECT_TRUE(cache.find(tiny) == code);
      }
    });
  }
  jobs.clear();
  EXPECT_TRUE(fs::is_regular_file(only_file()));
}

std::shared_ptr<const std::string> poll(KernelCompiler& compiler, const KernelRequest& request,
                                        Need need) {
  for (int look = 0; look < 3000; ++look) {
    if (auto code = compiler.code_for(request, need)) return code;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return nullptr;
}

TEST_F(KernelCaches, ThatCannotBeWrittenCostOnlyTime) {
  MCSIM_NEEDS_NVRTC();
  std::ofstream(folder) << "a file, where the cache wants a folder";
  KernelCompiler compiler({}, cache);
  EXPECT_EQ(compiler.code_for(tiny, Need::unknown), nullptr);
  EXPECT_NE(poll(compiler, tiny, Need::lasting), nullptr);
}

TEST_F(KernelCaches, AreFilledByAHelperThatOutlivesItsRun) {
  MCSIM_NEEDS_NVRTC();
  const std::vector<std::string> helper{"/usr/bin/env", "XDG_CACHE_HOME=" + folder.string(),
                                        MCSIM_PROGRAM, "compile-kernel"};
  const KernelCache helpers(folder / "mcsim/kernels");
  EXPECT_EQ(KernelCompiler(helper, helpers).code_for(tiny, Need::unknown), nullptr);
  for (int look = 0; look < 3000 && !helpers.find(tiny); ++look)
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  EXPECT_NE(KernelCompiler({}, helpers).code_for(tiny, Need::unknown), nullptr);

  // A run that lasts gets the code from the helper itself, whatever became of the cache.
  KernelCompiler lasting(helper, KernelCache(""));
  EXPECT_NE(poll(lasting, tiny, Need::unknown), nullptr);
}

TEST_F(KernelCaches, KeepNothingOfASourceThatFails) {
  MCSIM_NEEDS_NVRTC();
  EXPECT_THAT(
      [&] {
        KernelCompiler({}, cache).code_for({"sm_80", "no kernel"}, Need::now);
      },
      testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("error")));
  EXPECT_FALSE(fs::exists(folder));
}

class KernelsOfAScenario : public testing::TestWithParam<int> {};

TEST_P(KernelsOfAScenario, GiveTheBitsOfTheGeneralOnes) {
  MCSIM_NEEDS_NVRTC();
  if (survey_gpus().backend != Backend::cuda || !has_gpu()) GTEST_SKIP() << "it needs a CUDA GPU";
  const std::vector<PinnedScenario> all = pinned_scenarios();
  for (std::size_t number = GetParam(); number < all.size(); number += 7) {
    const auto& [name, checksum, scenario] = all[number];
    for (const MathMode math : {MathMode::portable, MathMode::fast}) {
      RunOptions options = on_gpu(math);
      options.kernel = KernelPolicy::general;
      const Result general = simulate(scenario, options);
      options.kernel = KernelPolicy::compiled;
      const Result compiled = simulate(scenario, options);
      EXPECT_TRUE(same_bits(general, compiled)) << name << ", " << word_for(math);
      // Fast math may give the same sums too, where no score depends on a length.
      EXPECT_TRUE(math == MathMode::fast || checksum_of(compiled) == checksum) << name;
      EXPECT_EQ(compiled.hardware.math, math) << name;
      EXPECT_EQ(general.hardware.kernel, KernelKind::general);
      EXPECT_EQ(compiled.hardware.kernel,
                scenario.engine == "mt19937" ? KernelKind::general : KernelKind::compiled);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, KernelsOfAScenario, testing::Range(0, 7));

}  // namespace
}  // namespace mcsim::test
