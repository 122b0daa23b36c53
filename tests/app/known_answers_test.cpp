// The words of cuRAND and rocRAND themselves, through `mcsim rng`.
#include <gmock/gmock.h>

#include <algorithm>
#include <deque>

#include "tests/app/program.hpp"
#include "tests/rng/support.hpp"

namespace mcsim::test {
namespace {

using rng::test::KnownAnswer;

std::string one_on_each_line(const rng::test::Words& words) {
  std::string lines;
  for (const std::uint32_t word : words) lines += std::to_string(word) + '\n';
  return lines;
}

class KnownAnswers : public Program, public ::testing::WithParamInterface<std::string> {
 protected:
  /// The library's tests check every row. Here the command must only pass on its options, so it
  /// gets the rows whose seed, subsequence and offset all exceed 1.
  void expect_known_words(const std::string& backend) const {
    std::vector<KnownAnswer> answers = rng::test::known_answers(GetParam());
    std::erase_if(answers, [](const KnownAnswer& answer) {
      const auto [seed, subsequence, offset] = answer.position;
      return std::min({seed, subsequence, offset}) <= 1;
    });
    ASSERT_GE(answers.size(), 7U);

    // The processes run at once, because each waits long for a GPU's driver.
    std::deque<Process> processes;
    for (const KnownAnswer& answer : answers) {
      const auto [seed, subsequence, offset] = answer.position;
      processes.emplace_back(
          folder_.path(), Arguments{"rng", "--engine", GetParam(), "--seed", std::to_string(seed),
                                    "--subsequence", std::to_string(subsequence), "--offset",
                                    std::to_string(offset), "--count", "8", "--backend", backend});
    }
    for (const auto& [position, words] : answers) {
      const Outcome outcome = processes.front().finish();
      processes.pop_front();
      EXPECT_EQ(outcome.status, 0) << outcome.err;
      EXPECT_EQ(outcome.out, one_on_each_line(words))
          << "at " << position.seed << ", " << position.subsequence << ", " << position.offset;
    }
  }
};

TEST_P(KnownAnswers, OnTheCpu) { expect_known_words("cpu"); }

TEST_P(KnownAnswers, OnTheGpu) {
  const std::string backend = gpu_backend();
  if (backend.empty()) GTEST_SKIP() << "no GPU";
  expect_known_words(backend);
}

INSTANTIATE_TEST_SUITE_P(RngCommand, KnownAnswers,
                         ::testing::Values("philox", "curand-xorwow", "curand-philox",
                                           "curand-mrg32k3a", "rocrand-xorwow", "rocrand-philox",
                                           "rocrand-mrg32k3a"),
                         [](const auto& test) {
                           std::string name = test.param;
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

}  // namespace
}  // namespace mcsim::test
