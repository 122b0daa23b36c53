// Single engines, against known words.
#include <gtest/gtest.h>

#include <random>

#include "mcsim/rng/mt19937.hpp"
#include "mcsim/rng/uniform.hpp"
#include "mcsim/rng/xoshiro.hpp"
#include "tests/rng/support.hpp"

namespace mcsim::rng::test {
namespace {

// The first outputs of the authors' xoshiro128plusplus.c from the state 1, 2, 3, 4.
TEST(Xoshiro, GivesTheWordsOfItsAuthors) {
  Block<std::uint32_t> state{1, 2, 3, 4};
  for (const std::uint32_t word : {641U, 1573767U, 3222811527U, 3517856514U, 836907274U}) {
    EXPECT_EQ(xoshiro_next(state), word);
  }
}

TEST(Xoshiro, StartsFromThePhiloxBlockOfItsSubsequence) {
  const std::vector<std::uint32_t> philox = words_at<Philox>({42, 7, 0}, 4);
  Block<std::uint32_t> state{philox[0], philox[1], philox[2], philox[3]};
  xoshiro_next(state);
  EXPECT_EQ(words_at<Xoshiro128pp>({42, 7, 1}, 1)[0], xoshiro_next(state));
}

// The constants are the authors' jump polynomial for 2^64 steps.
TEST(Xoshiro, SkipsAsFarAsItsAuthorsJump) {
  Xoshiro128pp track;
  track.seek({42, 7, 0});
  Block<std::uint32_t> sum{};
  for (const std::uint32_t part : {0x8764000BU, 0xF542D2D3U, 0x6FA035C3U, 0x77F2DB5BU}) {
    for (int bit = 0; bit < 32; ++bit) {
      const Block<std::uint32_t>& term = track.state;
      if ((part >> bit) & 1U)
        sum = {sum.x ^ term.x, sum.y ^ term.y, sum.z ^ term.z, sum.w ^ term.w};
      track.next();
    }
  }
  EXPECT_EQ(words_at<Xoshiro128pp>({42, 7, ~std::uint64_t{0}}, 2)[1], xoshiro_next(sum));
}

TEST(Mt19937, StartsWithTheStandardLibrarysStream) {
  for (const std::uint32_t seed : {0U, 5489U, 0xFFFFFFFFU}) {
    std::mt19937 standard(seed);
    for (const std::uint32_t word : words_at<Mt19937>({seed, 0, 0}, 2000)) {
      ASSERT_EQ(word, standard());
    }
  }
}

TEST(Mt19937, FillsOtherStatesFromPhilox) {
  for (const Position position : {Position{5489, 1, 0}, Position{std::uint64_t{1} << 32, 0, 0}}) {
    Mt19937 engine;
    engine.seek(position);
    EXPECT_EQ(Words(std::begin(engine.ring.words), std::end(engine.ring.words)),
              words_at<Philox>(position, Mt19937::size));
  }
}

TEST(Uniform, IsNeverZeroOrOne) {
  EXPECT_GT(uniform(0), 0);
  EXPECT_LT(uniform(0xFFFFFFFF), 1);
  EXPECT_NEAR(uniform(0x80000000), 0.5, 1e-7);
}

}  // namespace
}  // namespace mcsim::rng::test
