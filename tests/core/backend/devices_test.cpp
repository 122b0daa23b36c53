// The choice among made-up cards, of which some cannot run the kernels.
#include "core/backend/devices.hpp"

#include <gmock/gmock.h>

#include <set>

#include "core/scenario/errors.hpp"

namespace mcsim::test {
namespace {

/// Three cards. The last has no machine code.
GpuSurvey survey_with_broken(const std::set<int>& broken) {
  return {Backend::cuda,
          {{0, "Old", "sm_61", 1}, {1, "Usual", "sm_90", 1}, {2, "New", "sm_130", 1}},
          "",
          [broken](int index) {
            return KernelSupport{broken.contains(index) ? "no kernel image" : "", index == 2};
          }};
}

TEST(DeviceChoice, CardThatCannotRunGivesWayToTheNext) {
  const Device device = choose_devices({}, survey_with_broken({0})).front();
  EXPECT_EQ(device.backend, Backend::cuda);
  EXPECT_EQ(device.gpu.index, 1);
  EXPECT_EQ(device.math, MathMode::fast);
  EXPECT_FALSE(device.needs_compiling);
  ASSERT_EQ(device.unusable_gpus.size(), 1U);
  EXPECT_THAT(device.unusable_gpus[0],
              testing::ContainsRegex("GPU 0 .*no kernel image.*CMAKE_CUDA_ARCHITECTURES=61"));
  EXPECT_TRUE(choose_devices({}, survey_with_broken({0, 1})).front().needs_compiling);
}

TEST(DeviceChoice, CpuRunsIfNoCardCan) {
  const std::vector<Device> devices = choose_devices({}, survey_with_broken({0, 1, 2}));
  ASSERT_EQ(devices.size(), 1U);
  EXPECT_EQ(devices[0].backend, Backend::cpu);
  EXPECT_EQ(devices[0].math, MathMode::portable);
  EXPECT_EQ(devices[0].unusable_gpus.size(), 3U);
}

TEST(DeviceChoice, CardThatWasAskedForMustRun) {
  RunOptions options;
  options.backend = Backend::cuda;
  EXPECT_THAT(
      [&] {
        choose_devices(options, survey_with_broken({0, 1, 2}));
      },
      testing::ThrowsMessage<InputError>(
          testing::ContainsRegex("--backend cuda: GPU 0 .* cannot run")));
  options.backend.reset();
  options.devices = {1, 2};
  EXPECT_THROW(choose_devices(options, survey_with_broken({2})), InputError);
  EXPECT_EQ(choose_devices(options, survey_with_broken({0})).size(), 2U);
  options.devices.clear();
  options.all_devices = true;
  EXPECT_EQ(choose_devices(options, survey_with_broken({1})).size(), 2U);
}

TEST(DeviceChoice, RankTouchesOnlyItsOwnCard) {
  GpuSurvey survey = survey_with_broken({});
  std::vector<int> tried;
  survey.try_card = [&](int index) {
    tried.push_back(index);
    return KernelSupport{};
  };
  const std::vector<Device> devices = choose_devices({}, survey, 4);
  ASSERT_EQ(devices.size(), 1U);
  EXPECT_EQ(devices[0].gpu.index, 1);
  EXPECT_EQ(tried, std::vector{1});
}

}  // namespace
}  // namespace mcsim::test
