// The words of cuRAND and rocRAND themselves, through `mcsim rng`.
#include <gmock/gmock.h>

#include <algorithm>
#include <deque>
#include <span>

#include "mcsim/rng/catalogue.hpp"
#include "tests/app/program.hpp"

namespace mcsim::test {
namespace {

struct Answer {
  std::string seed, subsequence, offset, lines;
};

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

/// Both libraries' rows of Philox hold for the portable engine too.
bool row_is_for(const std::string& engine, const std::string& library, std::string generator) {
  if (generator == "philox4x32_10") generator = "philox";
  return engine == generator || engine == library + "-" + generator;
}

std::vector<Answer> answers_for(const std::string& engine) {
  std::vector<Answer> answers;
  const std::string table = read_file(MCSIM_SOURCE_DIR "/tests/reference/rng_known_answers.csv");
  for (const std::string& row : split(table, '\n')) {
    const std::vector<std::string> cells = split(row, ',');
    if (row.empty() || row[0] == '#' || !row_is_for(engine, cells[0], cells.at(2))) continue;
    Answer& answer = answers.emplace_back(Answer{cells.at(3), cells.at(4), cells.at(5), ""});
    for (std::size_t word = 0; word < 8; ++word) answer.lines += cells.at(6 + word) + '\n';
  }
  return answers;
}

class KnownAnswers : public Program, public ::testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (!rng::find_engine(GetParam())->available) GTEST_SKIP() << "this build lacks the engine";
  }

  /// Several processes run at once, because each waits long for a GPU's driver.
  void expect_every_row(const std::string& backend) const {
    const std::vector<Answer> answers = answers_for(GetParam());
    ASSERT_EQ(answers.size(), GetParam() == "philox" ? 42U : 21U);
    constexpr std::size_t at_once = 7;
    for (std::size_t first = 0; first < answers.size(); first += at_once) {
      std::deque<Process> processes;
      const auto group =
          std::span(answers).subspan(first, std::min(at_once, answers.size() - first));
      for (const Answer& answer : group) {
        processes.emplace_back(folder_.path(),
                               Arguments{"rng", "--engine", GetParam(), "--seed", answer.seed,
                                         "--subsequence", answer.subsequence, "--offset",
                                         answer.offset, "--count", "8", "--backend", backend});
      }
      for (const Answer& answer : group) {
        const Outcome outcome = processes.front().finish();
        processes.pop_front();
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_EQ(outcome.out, answer.lines)
            << "at " << answer.seed << ", " << answer.subsequence << ", " << answer.offset;
      }
    }
  }
};

TEST_P(KnownAnswers, OnTheCpu) { expect_every_row("cpu"); }

TEST_P(KnownAnswers, OnTheGpu) {
  const std::string backend = gpu_backend();
  if (backend.empty()) GTEST_SKIP() << "no GPU";
  expect_every_row(backend);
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
