// The engines give the same words on a GPU as on the CPU.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <stdexcept>

#include "mcsim/rng/catalogue.hpp"
#include "mcsim/rng/uniform.hpp"
#include "tests/rng/gpu_kernels.hpp"
#include "tests/rng/support.hpp"

namespace mcsim::rng::test {
namespace {

Words part(const Words& words, std::size_t index, std::size_t each) {
  return {words.begin() + index * each, words.begin() + (index + 1) * each};
}

GpuEngine registered(std::string_view name) {
  for (const GpuEngine& engine : registered_engines()) {
    if (engine.name == name) return engine;
  }
  throw std::logic_error("this build lacks " + std::string(name));
}

class RngGpu : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!has_gpu()) GTEST_SKIP() << "there is no GPU";
  }
};

TEST_F(RngGpu, NamesGiveEveryKnownAnswer) {
  std::size_t rows = 0;
  for (const EngineInfo& engine : engines()) {
    for (const KnownAnswer& answer : known_answers(engine.name)) {
      EXPECT_EQ(gpu_words(engine.name, answer.position, 8), answer.words) << engine.name;
      ++rows;
    }
  }
  EXPECT_EQ(rows, 6U * 21 + 42);
}

TEST_F(RngGpu, PortableCodeGivesEveryKnownAnswer) {
  std::size_t rows = 0;
  for (const GpuEngine& engine : portable_engines()) {
    for (const KnownAnswer& answer : known_answers(engine.name)) {
      EXPECT_EQ(engine.start(1, answer.position)->draw(8, {}), answer.words) << engine.name;
      ++rows;
    }
  }
  EXPECT_EQ(rows, 6U * 21);
}

TEST_F(RngGpu, NamesGiveTheCpusWords) {
  for (const EngineInfo& engine : engines()) {
    if (!engine.available) continue;
    const bool is_twister = engine.state_bytes > 64;
    for (Position position : random_positions(20, 51)) {
      if (is_twister) position.offset %= 1000;
      EXPECT_EQ(gpu_words(engine.name, position, 700), catalogue_words(engine.name, position, 700))
          << engine.name << " at " << position.seed << ", " << position.subsequence << ", "
          << position.offset;
    }
  }
}

TEST_F(RngGpu, LongDrawsContinueAcrossLaunches) {
  constexpr std::size_t count = (1 << 20) + 5;
  EXPECT_EQ(gpu_words("philox", {1, 2, 3}, count), catalogue_words("philox", {1, 2, 3}, count));
}

TEST_F(RngGpu, BlocksAreTheNextFourWords) {
  for (const char* name : {"philox", "curand-philox", "rocrand-philox"}) {
    EXPECT_EQ(registered(name).draw_two_blocks({42, 7, 8}), catalogue_words(name, {42, 7, 8}, 8));
  }
}

TEST_F(RngGpu, KernelsChooseEnginesByNumber) {
  EXPECT_EQ(state_bytes_by_kernel(), state_bytes_by_host());
}

TEST_F(RngGpu, ANewEngineNeedsNoGpuCodeOfItsOwn) {
  EXPECT_EQ(toy_engine().start(2, {1, 2, 3})->draw(2, {}), (Words{1203, 1204, 1303, 1304}));
}

TEST_F(RngGpu, StatesAreSavedAndRestored) {
  for (const GpuEngine& engine : registered_engines()) {
    SCOPED_TRACE(engine.name);
    const auto states = engine.start(3, {42, 0, 0});
    states->draw(5, {});
    states->save();
    const Words after = states->draw(6, {});
    EXPECT_EQ(part(after, 2, 6), catalogue_words(engine.name, {42, 2, 5}, 6));

    states->restore(3);
    EXPECT_EQ(states->draw(6, {}), after);
    EXPECT_EQ(states->make_from_saved()->draw(6, {}), after);
    EXPECT_EQ(states->draw_from_saved(2, 6), part(after, 2, 6));
    EXPECT_THROW(states->restore(2), std::invalid_argument);
  }
}

TEST_F(RngGpu, StatesFollowTheirNumberAndNotTheGrid) {
  for (const GpuEngine& engine : registered_engines()) {
    SCOPED_TRACE(engine.name);
    // Enough that each thread of the set-up jumps, with a short run left for the last.
    const std::size_t count = engine.jumps ? 140'000 : 1000;
    const Words words = engine.start(count, {42, 150, 3})->draw(2, {7, 96});
    EXPECT_EQ(engine.start(count, {42, 150, 3})->draw(2, {50, 33}), words);
    for (std::size_t i = 0; i < count; ++i) {
      if (i > 8 && i + 8 < count && i % 499 != 0) continue;
      ASSERT_EQ(part(words, i, 2), catalogue_words(engine.name, {42, 150 + i, 3}, 2)) << i;
    }
  }
}

TEST_F(RngGpu, SetUpContinuesAcrossLaunches) {
  const GpuEngine engine = registered("xoshiro128pp");
  const std::size_t count = engine.states_per_launch + 3;
  const Words words = engine.start(count, {42, 10, 1})->draw(1, {64, 256});
  for (std::size_t i = count - 5; i < count; ++i) {
    EXPECT_EQ(words[i], catalogue_words(engine.name, {42, 10 + i, 1}, 1)[0]);
  }
}

TEST_F(RngGpu, AFailedLaunchIsReported) {
  constexpr unsigned too_many_threads = 1 << 20;
  const auto states = registered("philox").start(1, {});
  EXPECT_THROW(states->draw(1, {1, too_many_threads}), std::runtime_error);
}

TEST_F(RngGpu, BadPositionsAreRefused) {
  const GpuEngine mrg = registered("curand-mrg32k3a");
  EXPECT_THROW(mrg.start(1, {0xAAAAAAAA55555555, 0, 0}), std::invalid_argument);
  EXPECT_THROW(mrg.start(2, {1, (std::uint64_t{1} << 51) - 1, 0}), std::invalid_argument);
  EXPECT_THROW(registered("philox").start(2, {1, ~std::uint64_t{0}, 0}), std::invalid_argument);
  EXPECT_THROW(gpu_words("rocrand-mrg32k3a", {4294967087, 0, 0}, 1), std::invalid_argument);
  EXPECT_THROW(gpu_words("xorwow", {}, 1), std::invalid_argument);
}

TEST_F(RngGpu, ThreadsMayLeaveALoopAtDifferentTimes) {
  const auto is_past_half = [](std::uint32_t word) { return uniform(word) > 0.5F; };
  for (const GpuEngine& engine : registered_engines()) {
    const Words found = engine.start(600, {42, 0, 0})->draw_until_past_half();
    for (std::size_t i = 0; i < 600; ++i) {
      const Words stream = catalogue_words(engine.name, {42, i, 0}, 64);
      ASSERT_EQ(found[i], *std::find_if(stream.begin(), stream.end() - 1, is_past_half))
          << engine.name << ", thread " << i;
    }
  }
}

TEST_F(RngGpu, BlockTwisterKeepsToTheStandardLibrarysStream) {
  const std::vector<Words> streams = draw_from_block_twisters(
      {5489, 0, 11}, {{1, 1}, {33, 1}, {227, 1}, {228, 1}, {16, 20}, {1024, 1}});
  std::mt19937 standard(5489);
  standard.discard(11);
  ASSERT_GT(streams[0].size(), 9000U);
  for (const std::uint32_t word : streams[0]) ASSERT_EQ(word, standard());
  EXPECT_EQ(streams[1], catalogue_words("mt19937", {5489, 1, 11}, streams[0].size()));
}

TEST_F(RngGpu, Mtgp32GivesTheWordsOfCurandsBlocks) {
  constexpr std::uint64_t seed = 0x123456789ABCDEF0;
  const Words expected = draw_from_curand_mtgp32(seed);
  if (expected.empty()) GTEST_SKIP() << "the GPU's compiler does not have cuRAND";
  EXPECT_EQ(registered("mtgp32").start(200, {seed, 0, 0})->draw(1280, {}), expected);
}

}  // namespace
}  // namespace mcsim::rng::test
