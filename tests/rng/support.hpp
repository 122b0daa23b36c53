#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "mcsim/rng/engine.hpp"

namespace mcsim::rng::test {

using Words = std::vector<std::uint32_t>;

struct KnownAnswer {
  Position position;
  Words words;
};

/// The rows of tests/reference/rng_known_answers.csv for an engine such as "curand-philox".
/// "philox" has both vendors' rows.
std::vector<KnownAnswer> known_answers(std::string_view engine);

/// Seeded positions with numbers of every length, and subsequences below 2^`subsequence_bits`.
std::vector<Position> random_positions(int count, int subsequence_bits);

template <Engine E>
Words next_words(E& engine, std::size_t count) {
  Words words(count);
  for (std::uint32_t& word : words) word = engine.next();
  return words;
}

template <Engine E>
Words words_at(Position position, std::size_t count) {
  E engine;
  engine.seek(position);
  return next_words(engine, count);
}

/// What the catalogue's engine of this name gives on the CPU.
Words catalogue_words(std::string_view engine, Position position, std::size_t count);

}  // namespace mcsim::rng::test
