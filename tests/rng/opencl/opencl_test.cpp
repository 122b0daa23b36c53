// rng/opencl/mcsim_rng.h against the C++ engines.
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <optional>
#include <random>

#include "mcsim/rng/uniform.hpp"
#include "tests/core/io/hdf5/scratch_folder.hpp"
#include "tests/rng/draw.hpp"
#include "tests/rng/opencl/device.hpp"

namespace mcsim::test::opencl {
namespace {

using Words = std::vector<std::uint32_t>;

class OpenCl : public ::testing::Test {
 protected:
  void SetUp() override {
    cl_device_id id = find_device();
    if (!id) GTEST_SKIP() << "no OpenCL platform with a device was found";
    device_.emplace(id, read_file(MCSIM_SOURCE_DIR "/rng/opencl/mcsim_rng.h") +
                            read_file(MCSIM_SOURCE_DIR "/tests/rng/opencl/kernels.cl"));
  }

  /// Two launches, of which the second resumes the first, at positions of every magnitude.
  void expect_words_of(const std::string& engine, std::uint64_t largest_offset) const {
    std::vector<rng::Position> positions{
        {0, 0, 0}, {0, 1, 0}, {0, 0, 1}, {UINT64_MAX, UINT64_MAX, largest_offset}};
    std::mt19937_64 random(1);
    for (int shift = 0; shift < 64; ++shift) {
      positions.push_back({random(), random() >> shift, (random() >> shift) & largest_offset});
    }
    std::string kernel = engine;
    std::ranges::replace(kernel, '-', '_');

    constexpr cl_uint draws = 7;
    constexpr std::size_t largest_state = 64;
    std::vector<std::byte> saved(positions.size() * largest_state);
    Words words(positions.size() * draws);
    for (const cl_uint resume : {0, 1}) {
      device_->run(kernel, positions.size(), {1, 1, 1},
                   {buffer(positions), buffer(saved), buffer(words), draws, resume});
      Words expected;
      for (const rng::Position position : positions) {
        const Words drawn = draw(*rng::find_engine(engine), position, (resume + 1UL) * draws);
        expected.insert(expected.end(), drawn.end() - draws, drawn.end());
      }
      EXPECT_EQ(words, expected) << engine << ", launch " << resume;
    }
  }

  /// Two work-groups, each through several refills in each of two launches.
  void expect_standard_twister(Shape group) const {
    const std::size_t size = group[0] * group[1] * group[2];
    const cl_uint draws = 1500 / size + 2;
    Words seeds{5489, 0xFFFFFFFF};
    std::vector<std::mt19937> standard(seeds.begin(), seeds.end());
    Words saved(seeds.size() * (std::mt19937::state_size + 1));
    Words words(seeds.size() * size * draws);
    for (const cl_uint resume : {0, 1}) {
      device_->run("twister", seeds.size(), group,
                   {buffer(seeds), buffer(saved), buffer(words), draws, resume});
      Words expected;
      for (std::mt19937& engine : standard) {
        std::generate_n(std::back_inserter(expected), size * draws, std::ref(engine));
      }
      EXPECT_EQ(words, expected) << size << " work-items, launch " << resume;
    }
  }

  std::optional<Device> device_;
};

TEST_F(OpenCl, EnginesGiveTheWordsOfCpp) {
  expect_words_of("philox", UINT64_MAX);
  expect_words_of("xoshiro128pp", 1023);
  expect_words_of("curand-xorwow", UINT64_MAX);
  expect_words_of("rocrand-xorwow", UINT64_MAX);
}

// The sizes lie on both sides of the 227 words made at once, and of the 624 in the state.
TEST_F(OpenCl, TwisterGivesTheStandardWordsForAnyWorkGroup) {
  for (const Shape group : {Shape{1, 1, 1}, {5, 3, 2}, {228, 1, 1}, {624, 1, 1}, {50, 26, 1}}) {
    if (group[0] * group[1] * group[2] <= device_->largest_group("twister")) {
      expect_standard_twister(group);
    }
  }
}

TEST_F(OpenCl, UniformsHaveTheBitsOfCpp) {
  Words words{0, 1, 0x80000000, 0xFFFFFF7F, 0xFFFFFF80, 0xFFFFFFFF};
  std::mt19937 random(1);
  for (int index = 0; index < 4096; ++index) words.push_back(random() >> index % 32);
  Words expected = words;
  for (std::uint32_t& word : expected) word = std::bit_cast<std::uint32_t>(rng::uniform(word));
  device_->run("uniforms", words.size(), {1, 1, 1}, {buffer(words)});
  EXPECT_EQ(words, expected);
}

}  // namespace
}  // namespace mcsim::test::opencl
