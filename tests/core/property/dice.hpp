#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <random>

namespace mcsim::test {

/// Random choices that are the same with every standard library, whose distributions are not.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : words_(seed) {}

  /// Draws a number from `least` to `most`, both included.
  int whole(int least, int most) { return least + static_cast<int>(words_() % (most - least + 1)); }

  double real(double least, double most) {
    return least + (most - least) * static_cast<double>(words_() >> 11) * 0x1p-53;
  }

  bool chance(double probability) { return real(0, 1) < probability; }

  template <class List>
  auto among(const List& choices) {
    return std::data(choices)[words_() % std::size(choices)];
  }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return among(choices);
  }

 private:
  std::mt19937_64 words_;
};

}  // namespace mcsim::test
