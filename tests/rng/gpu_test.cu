#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <stdexcept>

#include "mcsim/rng/catalogue.hpp"
#include "mcsim/rng/gpu/block_mt19937.hpp"
#include "mcsim/rng/gpu/states.hpp"
#include "mcsim/rng/registry.hpp"
#include "mcsim/rng/uniform.hpp"
#include "tests/rng/support.hpp"
#include "tests/rng/toy_engine.hpp"

#ifdef MCSIM_RNG_CALLS_CURAND
#include <curand_mtgp32_host.h>
#endif

namespace mcsim::rng::test {
namespace {

using gpu::DeviceArray;
using gpu::finish_launch;
using gpu::States;
using gpu::StatesView;

/// Any grid serves: each thread takes every state whose turn falls to it.
template <class E>
__global__ void draw_from_each(StatesView<E> states, std::uint32_t* words, std::size_t each) {
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < states.size;
       i += gridDim.x * blockDim.x) {
    for (std::size_t k = 0; k < each; ++k) words[i * each + k] = states[i].next();
  }
}

template <class E>
__global__ void draw_until_past_half(StatesView<E> states, std::uint32_t* last_words) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  // The bound turns a stuck stream into a wrong answer instead of a hang.
  for (int draws = 0; draws < 64; ++draws) {
    last_words[i] = states[i].next();
    if (uniform(last_words[i]) > 0.5F) break;
  }
}

template <class E>
__global__ void draw_two_blocks(Position position, Block<std::uint32_t>* blocks) {
  E engine;
  engine.seek(position);
  blocks[0] = engine.next_block();
  blocks[1] = engine.next_block();
}

__global__ void draw_together(StatesView<Mt19937> states, std::uint32_t* words, unsigned calls) {
  __shared__ gpu::BlockMt19937 twister;
  const unsigned threads = blockDim.x * blockDim.y;
  const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;
  twister.load(states[blockIdx.x]);
  for (unsigned call = 0; call < calls; ++call) {
    words[(blockIdx.x * calls + call) * threads + thread] = twister.next();
  }
  twister.store(states[blockIdx.x]);
}

struct StateBytes {
  template <class E>
  MCSIM_RNG_INLINE std::uint32_t operator()(std::type_identity<E>) const {
    return sizeof(E);
  }
};

__global__ void visit_each_engine(std::uint32_t* bytes) {
  bytes[threadIdx.x] = Registry::visit(threadIdx.x, StateBytes{});
}

template <class T>
std::vector<T> collect(const DeviceArray<T>& array, std::size_t count) {
  finish_launch("running a test");
  std::vector<T> values(count);
  array.read(0, count, values.data());
  return values;
}

template <class E>
Words draw(const States<E>& states, std::size_t each, unsigned blocks = 4, unsigned threads = 64) {
  const DeviceArray<std::uint32_t> words(states.size() * each);
  draw_from_each<<<blocks, threads>>>(states.view(), words.data(), each);
  return collect(words, states.size() * each);
}

Words part(const Words& words, std::size_t index, std::size_t each) {
  return Words(words.begin() + index * each, words.begin() + (index + 1) * each);
}

/// Calls `check` with each engine of the list that this build has.
template <Engine... Engines, class Check>
void for_each_engine(EngineList<Engines...>, Check check) {
  const auto check_one = [&](auto type) {
    using E = typename decltype(type)::type;
    SCOPED_TRACE(std::string(E::name));
    if constexpr (AvailableEngine<E>) check(type);
  };
  (check_one(std::type_identity<Engines>{}), ...);
}

class RngGpu : public ::testing::Test {
 protected:
  void SetUp() override {
    int count = 0;
    if (MCSIM_GPU_API(GetDeviceCount)(&count) != MCSIM_GPU_API(Success) || count == 0) {
      GTEST_SKIP() << "there is no GPU";
    }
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
  using Portable =
      EngineList<PortableCurandXorwow, PortableCurandPhilox, PortableCurandMrg32k3a,
                 PortableRocrandXorwow, PortableRocrandPhilox, PortableRocrandMrg32k3a>;
  for_each_engine(Portable{}, [](auto type) {
    using E = typename decltype(type)::type;
    const std::vector<KnownAnswer> answers = known_answers(E::name);
    EXPECT_EQ(answers.size(), 21U);
    for (const KnownAnswer& answer : answers) {
      EXPECT_EQ(draw(States<E>(1, answer.position), 8), answer.words);
    }
  });
}

TEST_F(RngGpu, NamesGiveTheCpusWords) {
  for (const EngineInfo& engine : engines()) {
    if (!engine.available) continue;
    for (Position position : random_positions(20, 51)) {
      if (engine.state_bytes > 64) position.offset %= 1000;
      EXPECT_EQ(gpu_words(engine.name, position, 700), catalogue_words(engine.name, position, 700))
          << engine.name << " at " << position.seed << ", " << position.subsequence << ", "
          << position.offset;
    }
  }
}

TEST_F(RngGpu, LongDrawsContinueAcrossLaunches) {
  constexpr std::size_t count = (1 << 20) + 5;
  EXPECT_TRUE(gpu_words("philox", {1, 2, 3}, count) == catalogue_words("philox", {1, 2, 3}, count));
}

TEST_F(RngGpu, BlocksAreTheNextFourWords) {
  for_each_engine(EngineList<Philox, CurandPhilox, RocrandPhilox>{}, [](auto type) {
    const DeviceArray<Block<std::uint32_t>> blocks(2);
    draw_two_blocks<typename decltype(type)::type><<<1, 1>>>({42, 7, 8}, blocks.data());
    Words words;
    for (const Block<std::uint32_t>& block : collect(blocks, 2)) {
      words.insert(words.end(), {block.x, block.y, block.z, block.w});
    }
    EXPECT_EQ(words, catalogue_words("philox", {42, 7, 8}, 8));
  });
}

TEST_F(RngGpu, KernelsChooseEnginesByNumber) {
  const DeviceArray<std::uint32_t> bytes(Registry::size);
  visit_each_engine<<<1, Registry::size>>>(bytes.data());
  const Words found = collect(bytes, Registry::size);
  for (std::size_t i = 0; i < Registry::size; ++i) {
    EXPECT_EQ(found[i], Registry::visit(i, StateBytes{}));
  }
}

TEST_F(RngGpu, ANewEngineNeedsNoGpuCodeOfItsOwn) {
  EXPECT_EQ(draw(States<ToyEngine>(2, {1, 2, 3}), 2), (Words{1203, 1204, 1303, 1304}));
}

TEST_F(RngGpu, StatesAreSavedAndRestored) {
  for_each_engine(Registry{}, [](auto type) {
    using E = typename decltype(type)::type;
    States<E> states(3, {42, 0, 0});
    draw(states, 5);
    std::vector<E> saved = states.save();
    const Words after = draw(states, 6);
    EXPECT_EQ(part(after, 2, 6), catalogue_words(E::name, {42, 2, 5}, 6));

    states.restore(saved);
    EXPECT_EQ(draw(states, 6), after);
    EXPECT_EQ(draw(States<E>(saved), 6), after);
    EXPECT_EQ(next_words(saved[2], 6), part(after, 2, 6));
    saved.pop_back();
    EXPECT_THROW(states.restore(saved), std::invalid_argument);
  });
}

TEST_F(RngGpu, StatesFollowTheirNumberAndNotTheGrid) {
  for_each_engine(Registry{}, [](auto type) {
    using E = typename decltype(type)::type;
    // Enough that each thread of the set-up jumps, with a short run left for the last.
    constexpr std::size_t count = JumpEngine<E> ? 140'000 : 1000;
    const Position first{42, 150, 3};
    const Words words = draw(States<E>(count, first), 2, 7, 96);
    EXPECT_TRUE(draw(States<E>(count, first), 2, 50, 33) == words);
    for (std::size_t i = 0; i < count; ++i) {
      if (i > 8 && i + 8 < count && i % 499 != 0) continue;
      ASSERT_EQ(part(words, i, 2), catalogue_words(E::name, {42, 150 + i, 3}, 2)) << i;
    }
  });
}

TEST_F(RngGpu, SetUpContinuesAcrossLaunches) {
  const std::size_t count = gpu::detail::states_per_launch<Philox>(1) + 3;
  std::vector<Philox> saved = States<Philox>(count, {42, 10, 1}).save();
  for (std::size_t i = count - 5; i < count; ++i) {
    EXPECT_EQ(next_words(saved[i], 4), catalogue_words("philox", {42, 10 + i, 1}, 4));
  }
}

TEST_F(RngGpu, AFailedLaunchIsReported) {
  constexpr unsigned too_many_threads = 1 << 20;
  EXPECT_THROW(draw(States<Philox>(1, {}), 1, 1, too_many_threads), std::runtime_error);
}

TEST_F(RngGpu, BadPositionsAreRefused) {
  constexpr std::uint64_t limit = std::uint64_t{1} << 51;
  EXPECT_THROW(States<CurandMrg32k3a>(1, {0xAAAAAAAA55555555, 0, 0}), std::invalid_argument);
  EXPECT_THROW(States<CurandMrg32k3a>(2, {1, limit - 1, 0}), std::invalid_argument);
  EXPECT_THROW(States<Philox>(2, {1, ~std::uint64_t{0}, 0}), std::invalid_argument);
  EXPECT_THROW(gpu_words("rocrand-mrg32k3a", {4294967087, 0, 0}, 1), std::invalid_argument);
  EXPECT_THROW(gpu_words("xorwow", {}, 1), std::invalid_argument);
}

TEST_F(RngGpu, ThreadsMayLeaveALoopAtDifferentTimes) {
  for_each_engine(Registry{}, [](auto type) {
    using E = typename decltype(type)::type;
    constexpr std::size_t count = 3 * 256;
    const States<E> states(count, {42, 0, 0});
    const DeviceArray<std::uint32_t> last_words(count);
    draw_until_past_half<<<3, 256>>>(states.view(), last_words.data());
    const Words found = collect(last_words, count);
    for (std::size_t i = 0; i < count; ++i) {
      const Words stream = catalogue_words(E::name, {42, i, 0}, 64);
      ASSERT_EQ(found[i], *std::find_if(stream.begin(), stream.end() - 1,
                                        [](std::uint32_t word) { return uniform(word) > 0.5F; }))
          << i;
    }
  });
}

TEST_F(RngGpu, BlockTwisterKeepsToTheStandardLibrarysStream) {
  constexpr unsigned calls = 5;
  constexpr std::size_t offset = 11;
  const States<Mt19937> states(2, {5489, 0, offset});
  std::mt19937 standard(5489);
  standard.discard(offset);
  std::size_t drawn = offset;
  for (const dim3 block : {dim3(1), dim3(33), dim3(227), dim3(228), dim3(16, 20), dim3(1024)}) {
    const std::size_t each = calls * block.x * block.y;
    const DeviceArray<std::uint32_t> words(2 * each);
    draw_together<<<2, block>>>(states.view(), words.data(), calls);
    const Words found = collect(words, 2 * each);
    for (const std::uint32_t word : part(found, 0, each)) ASSERT_EQ(word, standard()) << block.x;
    EXPECT_EQ(part(found, 1, each), catalogue_words("mt19937", {5489, 1, drawn}, each));
    drawn += each;
  }
  EXPECT_EQ(states.save()[0].next(), standard());
}

#if defined(MCSIM_RNG_CALLS_CURAND) && defined(MCSIM_RNG_CURAND_MTGP)
__global__ void draw_from_curand(curandStateMtgp32_t* states, std::uint32_t* words,
                                 unsigned calls) {
  for (unsigned call = 0; call < calls; ++call) {
    words[(blockIdx.x * calls + call) * blockDim.x + threadIdx.x] = curand(&states[blockIdx.x]);
  }
}

TEST_F(RngGpu, Mtgp32GivesTheWordsOfCurandsBlocks) {
  constexpr std::uint64_t seed = 0x123456789ABCDEF0;
  constexpr unsigned sets = CURAND_NUM_MTGP32_PARAMS;
  constexpr unsigned calls = 5;
  constexpr unsigned threads = 256;
  const DeviceArray<mtgp32_kernel_params_t> tables(1);
  const DeviceArray<curandStateMtgp32_t> vendor(sets);
  ASSERT_EQ(curandMakeMTGP32Constants(mtgp32dc_params_fast_11213, tables.data()),
            CURAND_STATUS_SUCCESS);
  ASSERT_EQ(curandMakeMTGP32KernelState(vendor.data(), mtgp32dc_params_fast_11213, tables.data(),
                                        sets, seed),
            CURAND_STATUS_SUCCESS);
  const DeviceArray<std::uint32_t> words(sets * calls * threads);
  draw_from_curand<<<sets, threads>>>(vendor.data(), words.data(), calls);
  const Words expected = collect(words, sets * calls * threads);
  EXPECT_TRUE(draw(States<Mtgp32>(sets, {seed, 0, 0}), calls * threads) == expected);
}
#endif

}  // namespace
}  // namespace mcsim::rng::test
