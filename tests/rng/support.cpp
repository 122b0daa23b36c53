#include "tests/rng/support.hpp"

#include <algorithm>
#include <fstream>
#include <random>
#include <sstream>
#include <stdexcept>
#include <string>

#include "mcsim/rng/catalogue.hpp"
#include "tests/rng/draw.hpp"

namespace mcsim::rng::test {

std::vector<KnownAnswer> known_answers(std::string_view engine) {
  std::ifstream file(MCSIM_SOURCE_DIR "/tests/reference/rng_known_answers.csv");
  if (!file) throw std::runtime_error("cannot read the known answers");
  std::vector<KnownAnswer> answers;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with('#')) continue;
    std::replace(line.begin(), line.end(), ',', ' ');
    std::istringstream cells(line);
    std::string library, version, generator;
    cells >> library >> version >> generator;
    if (generator == "philox4x32_10") generator = "philox";
    if (engine != generator && engine != library + "-" + generator) continue;
    KnownAnswer answer{{}, Words(8)};
    cells >> answer.position.seed >> answer.position.subsequence >> answer.position.offset;
    for (std::uint32_t& word : answer.words) cells >> word;
    answers.push_back(answer);
  }
  return answers;
}

std::vector<Position> random_positions(int count, int subsequence_bits) {
  std::mt19937_64 random(2024);
  const auto draw = [&](int most_bits) {
    const std::uint64_t bits = 1 + random() % most_bits;
    return random() >> (64 - bits);
  };
  std::vector<Position> positions(count);
  for (Position& position : positions) position = {draw(64), draw(subsequence_bits), draw(64)};
  return positions;
}

Words catalogue_words(std::string_view engine, Position position, std::size_t count) {
  const EngineInfo& info = *find_engine(engine);
  info.check(position);
  return mcsim::test::draw(info, position, count);
}

}  // namespace mcsim::rng::test
