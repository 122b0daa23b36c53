// The registry, and its vendors' streams from their libraries and from our portable code.
#include <gtest/gtest.h>

#include "mcsim/rng/describe.hpp"
#include "mcsim/rng/registry.hpp"
#include "tests/rng/support.hpp"
#include "tests/rng/toy_engine.hpp"

#ifdef MCSIM_RNG_CALLS_CURAND
#include <curand_mtgp32_host.h>

#include <memory>
#endif

namespace mcsim::rng::test {
namespace {

TEST(Registry, MatchesTheCatalogue) {
  ASSERT_EQ(engines().size(), Registry::size);
  for (std::size_t i = 0; i < Registry::size; ++i) {
    EXPECT_EQ(engines()[i].name, Registry::names[i]);
    EXPECT_EQ(Registry::visit(i, [](auto type) { return decltype(type)::type::name; }),
              Registry::names[i]);
  }
}

TEST(Registry, TakesANewEngineWithOneFileAndOneLine) {
  using Extended = Registry::With<ToyEngine>;

  EXPECT_EQ(Extended::names.back(), "toy");
  const EngineInfo toy = Extended::visit(
      Registry::size, [](auto type) { return describe<typename decltype(type)::type>(); });
  EXPECT_TRUE(toy.available);
  EXPECT_EQ(toy.implementation, "portable");
  ToyEngine state;
  toy.check({1, 2, 3});
  toy.seek(&state, {1, 2, 3});
  toy.advance(&state, {1, 3, 3});
  Words words(2);
  toy.fill(&state, words.data(), words.size());
  EXPECT_EQ(words, (Words{1303, 1304}));
}

/// `Chosen` is the library's wherever this build has it.
template <Engine PortableEngine, Engine ChosenEngine>
struct Pair {
  using Portable = PortableEngine;
  using Chosen = ChosenEngine;
};

template <class>
class VendorStream : public ::testing::Test {};
using Pairs = ::testing::Types<
    Pair<PortableCurandXorwow, CurandXorwow>, Pair<PortableCurandPhilox, CurandPhilox>,
    Pair<PortableCurandMrg32k3a, CurandMrg32k3a>, Pair<PortableRocrandXorwow, RocrandXorwow>,
    Pair<PortableRocrandPhilox, RocrandPhilox>, Pair<PortableRocrandMrg32k3a, RocrandMrg32k3a>>;
TYPED_TEST_SUITE(VendorStream, Pairs);

TYPED_TEST(VendorStream, GivesEveryKnownAnswer) {
  const std::vector<KnownAnswer> answers = known_answers(TypeParam::Chosen::name);
  ASSERT_EQ(answers.size(), 21U);
  for (const auto& [position, words] : answers) {
    EXPECT_NO_THROW(check_position<typename TypeParam::Chosen>(position));
    EXPECT_EQ(words_at<typename TypeParam::Chosen>(position, 8), words);
    EXPECT_EQ(words_at<typename TypeParam::Portable>(position, 8), words);
  }
}

TYPED_TEST(VendorStream, PortableCodeMatchesTheLibrary) {
  using Portable = typename TypeParam::Portable;
  using Chosen = typename TypeParam::Chosen;
  if (std::is_same_v<Portable, Chosen>) GTEST_SKIP() << "this build lacks the library";
  for (const Position position : random_positions(200, 51)) {
    ASSERT_EQ(words_at<Portable>(position, 50), words_at<Chosen>(position, 50))
        << position.seed << ", " << position.subsequence << ", " << position.offset;
  }
}

template <BlockEngine E>
void expect_blocks_among_words() {
  E engine;
  engine.seek({42, 7, 8});
  Words drawn;
  for (int round = 0; round < 3; ++round) {
    const Block<std::uint32_t> block = engine.next_block();
    drawn.insert(drawn.end(), {block.x, block.y, block.z, block.w});
    for (int i = 0; i < 4 * round; ++i) drawn.push_back(engine.next());
  }
  EXPECT_EQ(drawn, words_at<Philox>({42, 7, 8}, drawn.size())) << E::name;
}

TEST(PhiloxBlocks, AreTheNextFourWords) {
  expect_blocks_among_words<Philox>();
  expect_blocks_among_words<CurandPhilox>();
  expect_blocks_among_words<RocrandPhilox>();
}

// From this state both components step to 0, which makes the largest value.
TEST(CurandMrg32k3a, SaturatesAtItsLargestValueAsOnAGpu) {
  const MrgState state{{0, 0, 1}, {0, 1, 0}};
  EXPECT_EQ(PortableCurandMrg32k3a{state}.next(), 0xFFFFFFFFU);
  CurandMrg32k3a chosen;
  chosen.state = state;
  EXPECT_EQ(chosen.next(), 0xFFFFFFFFU);
}

#if defined(MCSIM_RNG_CALLS_CURAND) && defined(MCSIM_RNG_CURAND_MTGP)
TEST(Mtgp32, GivesCurandsWordsOnEveryParameterSet) {
  const auto tables = std::make_unique<mtgp32_kernel_params_t>();
  for (int set = 0; set < CURAND_NUM_MTGP32_PARAMS; ++set) {
    const mtgp32_params_fast_t& parameters = mtgp32dc_params_fast_11213[set];
    tables->pos_tbl[0] = parameters.pos;
    tables->sh1_tbl[0] = parameters.sh1;
    tables->sh2_tbl[0] = parameters.sh2;
    tables->mask[0] = parameters.mask;
    std::copy_n(parameters.tbl, 16, tables->param_tbl[0]);
    std::copy_n(parameters.tmp_tbl, 16, tables->temper_tbl[0]);
    curandStateMtgp32_t vendor{{}, 0, 0, tables.get()};
    mtgp32_init_state(vendor.s, &parameters, 1234 + set + 1);
    for (const std::uint32_t word : words_at<Mtgp32>({1234, std::uint64_t(set), 0}, 1100)) {
      ASSERT_EQ(word, curand_mtgp32_specific(&vendor, 0, 1)) << "set " << set;
    }
  }
}
#endif

}  // namespace
}  // namespace mcsim::rng::test
