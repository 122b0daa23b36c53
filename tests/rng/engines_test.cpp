#include <gtest/gtest.h>

#include <array>
#include <vector>

#include "mcsim/rng/registry.hpp"
#include "mcsim/rng/uniform.hpp"

namespace mcsim::rng {
namespace {

template <Engine E>
std::vector<std::uint32_t> words(Position position, int count) {
  E engine;
  engine.seek(position);
  std::vector<std::uint32_t> drawn(count);
  for (std::uint32_t& word : drawn) word = engine.next();
  return drawn;
}

// From curand() of cuRAND 10.4.0.35, which rocRAND 5.3.3 matches.
TEST(Philox, GivesTheWordsOfTheVendors) {
  using Words = std::vector<std::uint32_t>;
  EXPECT_EQ(words<Philox>({0, 0, 0}, 5),
            (Words{1713891541, 3781805453, 3159862348, 2600524760, 4175744164}));
  EXPECT_EQ(words<Philox>({0, 1, 0}, 2), (Words{2219120097, 4035800746}));
  EXPECT_EQ(words<Philox>({42, 7, 3}, 3), (Words{1433639123, 3856525632, 1611620758}));
}

// The first outputs of the authors' xoshiro128plusplus.c from the state 1, 2, 3, 4.
TEST(Xoshiro, GivesTheWordsOfItsAuthors) {
  Block<std::uint32_t> state{1, 2, 3, 4};
  for (const std::uint32_t word : {641U, 1573767U, 3222811527U, 3517856514U, 836907274U}) {
    EXPECT_EQ(xoshiro_next(state), word);
  }
}

TEST(Xoshiro, StartsFromThePhiloxBlockOfItsSubsequence) {
  const std::vector<std::uint32_t> philox = words<Philox>({42, 7, 0}, 4);
  Block<std::uint32_t> state{philox[0], philox[1], philox[2], philox[3]};
  xoshiro_next(state);
  EXPECT_EQ(words<Xoshiro128pp>({42, 7, 1}, 1)[0], xoshiro_next(state));
}

TEST(Uniform, IsNeverZeroOrOne) {
  EXPECT_GT(uniform(0), 0);
  EXPECT_LT(uniform(0xFFFFFFFF), 1);
  EXPECT_NEAR(uniform(0x80000000), 0.5, 1e-7);
}

}  // namespace
}  // namespace mcsim::rng
