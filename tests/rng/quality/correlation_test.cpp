// Whether the first words of a stream say anything about those of the next stream.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "tests/rng/draw.hpp"

namespace mcsim::test {
namespace {

constexpr std::size_t pairs = 16384;
constexpr std::size_t words_per_stream = 8;

// A case makes up to 8 x 32 x 2 counts, each binomial for independent streams. One of them passes
// this many standard deviations with a chance of 2e-5.
constexpr double limit = 5.5;

// The vendors' seeding of XORWOW leaves these low bits biased at the start of subsequence 0,
// whatever the seeds are.
constexpr int biased_xorwow_bits = 8;

rng::Position by_subsequence(std::uint64_t index) { return {rng::hash_seed(1), index, 0}; }
rng::Position by_hashed_seed(std::uint64_t index) { return {rng::hash_seed(index), 0, 0}; }
rng::Position by_raw_seed(std::uint64_t index) { return {index, 0, 0}; }

/// For each bit of each word, counts the streams in which it is set and those in which it differs
/// from the next stream's. Gives the count furthest from a half, in standard deviations.
double worst_deviation(const rng::EngineInfo& engine, rng::Position (*position_of)(std::uint64_t),
                       int lowest_bit = 0) {
  std::vector<std::vector<std::uint32_t>> streams(pairs + 1);
  for (std::size_t index = 0; index <= pairs; ++index) {
    streams[index] = draw(engine, position_of(index), words_per_stream);
  }
  double worst = 0;
  for (std::size_t word = 0; word < words_per_stream; ++word) {
    for (int bit = lowest_bit; bit < 32; ++bit) {
      double set = 0, differing = 0;
      for (std::size_t index = 0; index < pairs; ++index) {
        set += streams[index][word] >> bit & 1;
        differing += (streams[index][word] ^ streams[index + 1][word]) >> bit & 1;
      }
      worst = std::max({worst, std::abs(set - pairs / 2.0), std::abs(differing - pairs / 2.0)});
    }
  }
  return worst / std::sqrt(pairs / 4.0);
}

TEST(Correlation, NoneBetweenNeighbouringSubsequences) {
  for (const rng::EngineInfo& engine : rng::engines()) {
    if (!engine.available) continue;
    EXPECT_LT(worst_deviation(engine, by_subsequence), limit) << engine.name;
  }
}

TEST(Correlation, NoneBetweenNeighbouringSeedsOnceHashed) {
  for (const rng::EngineInfo& engine : rng::engines()) {
    if (!engine.available) continue;
    const int lowest_bit = engine.name.ends_with("xorwow") ? biased_xorwow_bits : 0;
    EXPECT_LT(worst_deviation(engine, by_hashed_seed, lowest_bit), limit) << engine.name;
  }
}

TEST(Correlation, FoundBetweenRawXorwowSeeds) {
  for (const char* name : {"curand-xorwow", "rocrand-xorwow"}) {
    const rng::EngineInfo& engine = *rng::find_engine(name);
    EXPECT_GT(worst_deviation(engine, by_raw_seed, biased_xorwow_bits), limit) << name;
  }
}

TEST(Correlation, HashingLeavesXorwowsLowBitsBiased) {
  for (const char* name : {"curand-xorwow", "rocrand-xorwow"}) {
    EXPECT_GT(worst_deviation(*rng::find_engine(name), by_hashed_seed), limit) << name;
  }
}

}  // namespace
}  // namespace mcsim::test
