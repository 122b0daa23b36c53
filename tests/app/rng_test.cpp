// The command `mcsim rng`.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <array>
#include <iterator>

#include "tests/app/program.hpp"
#include "tests/rng/draw.hpp"

namespace mcsim::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

using RngCommand = Program;
using Words = std::vector<std::uint32_t>;

Words from_lines(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::uint32_t>(stream), {}};
}

std::string little_endian(const Words& words) {
  std::string bytes;
  for (const std::uint32_t word : words) {
    for (const int shift : {0, 8, 16, 24}) bytes += static_cast<char>(word >> shift);
  }
  return bytes;
}

Words words_of(const char* engine, rng::Position position, std::size_t count) {
  return draw(*rng::find_engine(engine), position, count);
}

TEST_F(RngCommand, DefaultsToTheStartOfTheDefaultEngine) {
  const Outcome outcome = mcsim({"rng"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(from_lines(outcome.out), words_of("xoshiro128pp", {}, 10));
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(mcsim({"rng", "--backend", "auto"}).out, outcome.out);
  EXPECT_EQ(mcsim({"rng", "--raw", "--count", "0"}).out, "");
}

TEST_F(RngCommand, EveryEngineContinuesAcrossRounds) {
  for (const rng::EngineInfo& engine : rng::engines()) {
    if (!engine.available) continue;
    const Outcome outcome = mcsim({"rng", "--engine", std::string(engine.name), "--seed", "7",
                                   "--subsequence", "3", "--offset", "5", "--count", "7e4"});
    EXPECT_EQ(from_lines(outcome.out), draw(engine, {7, 3, 5}, 70'000)) << engine.name;
  }
}

TEST_F(RngCommand, NumbersAreExactTo64Bits) {
  const Outcome outcome =
      mcsim({"rng", "--engine", "philox", "--seed", "18446744073709551615", "--subsequence",
             "9007199254740993", "--offset", "1.8446744073709551613e19"});
  EXPECT_EQ(from_lines(outcome.out),
            words_of("philox", {UINT64_MAX, 9007199254740993, UINT64_MAX - 2}, 10));
}

TEST_F(RngCommand, InterleavesNeighbouringSubsequences) {
  constexpr std::size_t streams = 7;
  for (const std::size_t count : {3, 140'003}) {
    Words expected(count);
    for (std::size_t stream = 0; stream < streams; ++stream) {
      const Words words = words_of("xoshiro128pp", {0, 10 + stream, 2}, count / streams + 1);
      for (std::size_t at = stream; at < count; at += streams) expected[at] = words[at / streams];
    }
    Arguments arguments{"rng",     "--subsequence",      "10", "--offset", "2", "--interleave", "7",
                        "--count", std::to_string(count)};
    EXPECT_EQ(from_lines(mcsim(arguments).out), expected);
    arguments.emplace_back("--raw");
    EXPECT_TRUE(mcsim(arguments).out == little_endian(expected));
  }
}

TEST_F(RngCommand, GpuContinuesAcrossRoundsAsTheCpuDoes) {
  const std::string backend = gpu_backend();
  if (backend.empty()) GTEST_SKIP() << "no GPU";
  const auto bytes_from = [this](const std::string& where) {
    return mcsim({"rng", "--raw", "--engine", "philox", "--interleave", "3", "--count", "4.2e6",
                  "--backend", where})
        .out;
  };
  const std::string bytes = bytes_from(backend);
  EXPECT_EQ(bytes.size(), 4 * 4'200'000U);
  EXPECT_TRUE(bytes == bytes_from("cpu"));
  expect_refusal({"rng", "--raw", "--engine", "mt19937", "--backend", backend}, "cannot seek");
}

TEST_F(RngCommand, ClosedPipeEndsAnyCountQuietly) {
  for (const Arguments& arguments : {Arguments{"rng", "--raw"}, {"rng", "--count", "1e19"}}) {
    std::array<int, 2> ends{};
    ASSERT_EQ(::pipe2(ends.data(), O_CLOEXEC), 0);
    Process process(folder_.path(), arguments, {.out = ends[1]});
    ::close(ends[1]);
    std::array<char, 4096> bytes{};
    for (int reads = 0; reads < 500; ++reads) {
      ASSERT_GT(::read(ends[0], bytes.data(), bytes.size()), 0);
    }
    ::close(ends[0]);
    const Outcome outcome = process.finish();
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "");
  }
}

TEST_F(RngCommand, FailedWriteIsReported) {
  const Outcome outcome = mcsim({"rng", "--raw"}, {.max_file_bytes = 1000});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("cannot write to standard output"));
}

TEST_F(RngCommand, ListHasALineForEachEngine) {
  std::istringstream lines(mcsim({"rng", "--list"}).out);
  std::string line;
  for (const rng::EngineInfo& engine : rng::engines()) {
    ASSERT_TRUE(std::getline(lines, line));
    EXPECT_THAT(line, AllOf(StartsWith(std::string(engine.name) + " "),
                            HasSubstr(engine.available ? " available " : " absent "),
                            HasSubstr(std::string(engine.implementation)),
                            HasSubstr(std::string(engine.guarantees))));
  }
  EXPECT_FALSE(std::getline(lines, line));
}

TEST_F(RngCommand, BadValuesNameTheirOption) {
  expect_refusal({"rng", "--engine", "curand-xorwo"}, "did you mean 'curand-xorwow'");
  expect_refusal({"rng", "--seed", "18446744073709551616"}, "--seed: ");
  expect_refusal({"rng", "--offset", "-1"}, "--offset: ");
  expect_refusal({"rng", "--count", "1.5"}, "--count: ");
  expect_refusal({"rng", "--interleave", "0"}, "--interleave: ");
  expect_refusal({"rng", "--subsequence", "18446744073709551615", "--interleave", "2"},
                 "--interleave: ");
  for (const std::string& backend : absent_backends()) {
    expect_refusal({"rng", "--backend", backend}, "--backend " + backend + ": ");
  }
}

TEST_F(RngCommand, AbsentEnginesAndPositionsOutOfReachAreRefused) {
  expect_refusal({"rng", "--engine", "mt19937", "--offset", "1e18"}, "cannot skip ahead");
  for (const rng::EngineInfo& engine : rng::engines()) {
    const std::string name(engine.name);
    if (!engine.available) expect_refusal({"rng", "--engine", name}, name);
  }
}

TEST_F(RngCommand, DeadStreamsAreRefused) {
  const std::string dead_seed = std::to_string(0xAAAAAAAA55555555);
  expect_refusal({"rng", "--engine", "curand-mrg32k3a", "--seed", dead_seed}, "seed");
  // Only the second of these two streams is out of range.
  const std::string last = std::to_string((1ULL << 51) - 1);
  expect_refusal({"rng", "--engine", "curand-mrg32k3a", "--interleave", "2", "--subsequence", last},
                 "subsequence");
}

}  // namespace
}  // namespace mcsim::test
