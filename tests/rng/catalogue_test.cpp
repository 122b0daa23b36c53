// What every engine promises, and the traps that need no GPU.
#include "mcsim/rng/catalogue.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <stdexcept>
#include <string>

#include "tests/rng/support.hpp"

namespace mcsim::rng::test {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::vector<std::string> engine_names() {
  std::vector<std::string> names;
  for (const EngineInfo& engine : engines()) names.emplace_back(engine.name);
  return names;
}

void expect_refusal(std::string_view engine, Position position, const std::string& reason) {
  EXPECT_THAT([&] { find_engine(engine)->check(position); },
              ThrowsMessage<std::invalid_argument>(HasSubstr(reason)))
      << engine << ", seed " << position.seed;
}

class EveryEngine : public ::testing::TestWithParam<std::string> {
 protected:
  using State = std::vector<std::max_align_t>;

  void SetUp() override {
    if (engine.available) return;
    expect_refusal(engine.name, {}, "not in this build");
    GTEST_SKIP() << "this build lacks the engine";
  }

  [[nodiscard]] State state_at(Position position) const {
    State state(engine.state_bytes / sizeof(std::max_align_t) + 1);
    engine.seek(state.data(), position);
    return state;
  }

  Words draw(State& state, std::size_t count) const {
    Words words(count);
    engine.fill(state.data(), words.data(), count);
    return words;
  }

  const EngineInfo& engine = *find_engine(GetParam());
};

INSTANTIATE_TEST_SUITE_P(Catalogue, EveryEngine, ::testing::ValuesIn(engine_names()),
                         [](const auto& test) {
                           std::string name = test.param;
                           std::replace(name.begin(), name.end(), '-', '_');
                           return name;
                         });

TEST_P(EveryEngine, OffsetSkipsWords) {
  const Words all = catalogue_words(engine.name, {42, 7, 0}, 100'010);
  for (const std::size_t offset : {1, 2, 3, 4, 351, 624, 4095, 4096, 100'001}) {
    EXPECT_EQ(catalogue_words(engine.name, {42, 7, offset}, 9),
              Words(all.begin() + offset, all.begin() + offset + 9))
        << offset;
  }
}

TEST_P(EveryEngine, AdvancingEqualsSeeking) {
  for (Position position : {Position{42, 0, 0}, Position{hash_seed(1), 0xFFFFFFFD, 5}}) {
    State state = state_at(position);
    for (int step = 0; step < 5; ++step) {
      ++position.subsequence;
      engine.advance(state.data(), position);
      State copy = state;
      EXPECT_EQ(draw(copy, 8), catalogue_words(engine.name, position, 8));
    }
  }
}

TEST_P(EveryEngine, CopyOfTheBytesContinuesTheStream) {
  State state = state_at({42, 7, 0});
  draw(state, 701);
  State saved = state;
  EXPECT_EQ(draw(state, 50), catalogue_words(engine.name, {42, 7, 701}, 50));
  EXPECT_EQ(draw(saved, 50), catalogue_words(engine.name, {42, 7, 701}, 50));
}

// Streams made as seed + worker would repeat along the diagonals.
TEST_P(EveryEngine, SeedsAndSubsequencesDoNotTradePlaces) {
  std::set<Words> streams;
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    for (const std::uint64_t subsequence : {0, 1, 2, 3, 199, 200, 201, 400, 512, 513}) {
      streams.insert(catalogue_words(engine.name, {seed, subsequence, 0}, 4));
    }
  }
  EXPECT_EQ(streams.size(), 50U);
}

// Workers take turns, and each leaves when it passes one half, as the threads of a block would.
TEST_P(EveryEngine, WorkersMayLeaveALoopAtDifferentTimes) {
  constexpr std::size_t workers = 256;
  std::vector<State> states;
  states.reserve(workers);
  for (std::uint64_t i = 0; i < workers; ++i) states.push_back(state_at({42, i, 0}));
  std::vector<Words> drawn(workers);
  for (int round = 0; round < 40; ++round) {
    for (std::size_t i = 0; i < workers; ++i) {
      if (round == 0 || drawn[i].back() < 0x80000000U) drawn[i].push_back(draw(states[i], 1)[0]);
    }
  }
  for (std::uint64_t i = 0; i < workers; ++i) {
    EXPECT_GE(drawn[i].back(), 0x80000000U);
    EXPECT_EQ(drawn[i], catalogue_words(engine.name, {42, i, 0}, drawn[i].size()));
  }
}

TEST(Catalogue, FindsEachEngineByItsName) {
  for (const EngineInfo& engine : engines()) EXPECT_EQ(find_engine(engine.name), &engine);
  EXPECT_EQ(find_engine("xorwow"), nullptr);
}

TEST(Catalogue, PhiloxGivesBothVendorsKnownAnswers) {
  const std::vector<KnownAnswer> answers = known_answers("philox");
  ASSERT_EQ(answers.size(), 42U);
  for (const auto& [position, words] : answers) {
    EXPECT_EQ(catalogue_words("philox", position, 8), words);
  }
}

TEST(Xorwow, GivesCurandsFamiliarValues) {
  const auto first_value = [](Position position) {
    return catalogue_words("curand-xorwow", position, 1)[0] * 0x1p-32;
  };
  EXPECT_NEAR(first_value({0, 0, 0}), 0.740219, 1e-6);
  EXPECT_NEAR(first_value({0, 1, 0}), 0.920994, 1e-6);
  EXPECT_NEAR(first_value({0, 0, 1}), 0.438451, 1e-6);
}

TEST(Xorwow, NeighbouringSeedsAreCorrelatedUntilHashed) {
  for (const char* engine : {"curand-xorwow", "rocrand-xorwow"}) {
    std::uint32_t odd_raw = 0;
    std::uint32_t odd_hashed = 0;
    for (std::uint64_t seed = 0; seed < 1000; ++seed) {
      odd_raw += catalogue_words(engine, {seed, 0, 0}, 2)[1] % 2;
      odd_hashed += catalogue_words(engine, {hash_seed(seed), 0, 0}, 2)[1] % 2;
    }
    EXPECT_EQ(odd_raw, 750U);
    EXPECT_NEAR(odd_hashed, 500, 63);  // four standard deviations
  }
}

TEST(Mrg32k3a, RefusesDeadSeeds) {
  constexpr std::uint64_t all_zero = 0xAAAAAAAA55555555;
  constexpr std::uint64_t first_modulus = 4294967087;
  constexpr std::uint64_t second_modulus = 4294944443;
  for (const std::uint64_t seed :
       {all_zero, all_zero ^ first_modulus, all_zero ^ (second_modulus << 32)}) {
    expect_refusal("curand-mrg32k3a", {seed, 0, 0}, "seed " + std::to_string(seed));
  }
  for (const std::uint64_t seed : {all_zero, first_modulus, second_modulus}) {
    expect_refusal("rocrand-mrg32k3a", {seed, 0, 0}, "seed " + std::to_string(seed));
  }
}

TEST(Mrg32k3a, RefusesSubsequencesPastCurandsTable) {
  constexpr std::uint64_t limit = std::uint64_t{1} << 51;
  EXPECT_NO_THROW(find_engine("curand-mrg32k3a")->check({1, limit - 1, 0}));
  expect_refusal("curand-mrg32k3a", {1, limit, 0}, "no subsequence " + std::to_string(limit));
  EXPECT_NO_THROW(find_engine("rocrand-mrg32k3a")->check({1, limit, 0}));
}

TEST(Twisters, RefuseOffsetsTooFarToStep) {
  for (const char* engine : {"mt19937", "mtgp32", "rocrand-mtgp32"}) {
    if (!find_engine(engine)->available) continue;
    EXPECT_NO_THROW(find_engine(engine)->check({1, 0, 1 << 20}));
    expect_refusal(engine, {1, 0, (1 << 20) + 1}, "at most 1048576");
  }
}

}  // namespace
}  // namespace mcsim::rng::test
