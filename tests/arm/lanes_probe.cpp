// Prints a checksum of each primitive of lanes.hpp, and of the arithmetic that is built on them,
// over the same inputs at any width. scripts/check_arm builds it for several processors with both
// compilers, and wants the same text from all. It needs no library, so it builds in a second.
#include <cstdio>

#include "core/kernel/math/arithmetic.hpp"
#include "core/kernel/math/mix_bits.hpp"
#include "core/kernel/transport/streams.hpp"

namespace mcsim {
namespace {

#ifdef MCSIM_VECTOR_LANES
using Real = Floats;
#else
using Real = float;
std::uint32_t pack(unsigned /*bits*/, std::uint32_t value) { return value; }
#endif
using Lanes = Word<Real>;

constexpr int width = lane_count<Real>;
constexpr std::uint32_t input_count = 1 << 16;

/// Three random words in each lane, and numbers that are made of them.
struct Inputs {
  Lanes a, b, c;

  explicit Inputs(std::uint32_t first) : a{}, b{}, c{} {
    for (int lane = 0; lane < width; ++lane) set_lane(a, lane, mix_bits(first + lane + 1));
    b = mix_bits(a);
    c = mix_bits(b);
  }

  /// A number of either sign, from 2^-97 to 2^31. One in eight is a zero or a denormal number.
  static Real number(Lanes word) {
    Lanes bits = (word & 0xBFFFFFFFU) + (30U << 23);
    set((word & 0x70U) == 0U, bits, word & 0x80000001U);
    return bits_as<Real>(bits);
  }
  [[nodiscard]] Real x() const { return number(a); }
  [[nodiscard]] Real y() const { return number(b); }
  [[nodiscard]] Real uniform() const { return to_uniform<Real>(a); }
  [[nodiscard]] Mask<Real> mask() const { return has(c, 1); }
};

/// The first `count` lanes of `words`.
struct Packed {
  Lanes words;
  int count;
};
Packed as_packed(Packed packed) { return packed; }
template <class Value>
Packed as_packed(Value value) {
  return {bits_as<Lanes>(value), width};
}

template <class Operation>
void print_checksum(const char* name, Operation operation) {
  std::uint32_t checksum = 0;
  for (std::uint32_t first = 0; first < input_count; first += width) {
    const Packed result = as_packed(operation(Inputs(first)));
    for (int lane = 0; lane < result.count; ++lane)
      checksum = mix_bits(checksum + 1) ^ lane_of(result.words, lane);
  }
  std::printf("%s %08x\n", name, checksum);
}

void probe_arithmetic() {
  print_checksum("fma", [](Inputs in) { return fma(in.x(), in.y(), -(in.x() * in.y())); });
  print_checksum("unfused", [](Inputs in) { return in.x() * in.y() + in.uniform(); });
  print_checksum("divide", [](Inputs in) { return in.x() / in.uniform(); });
  print_checksum("sqrt", [](Inputs in) { return sqrt(abs(in.x())); });
  print_checksum("floor", [](Inputs in) { return floor(in.x()); });
  print_checksum("min", [](Inputs in) { return min(in.x(), in.y()); });
  print_checksum("max", [](Inputs in) { return max(in.x(), in.y()); });
  print_checksum("copysign", [](Inputs in) { return copysign(in.x(), in.y()); });
  print_checksum("to_int", [](Inputs in) { return to_int(in.x()); });
  print_checksum("uniform", [](Inputs in) { return in.uniform(); });
  print_checksum("log", [](Inputs in) { return PortableMath::log(in.uniform()); });
  print_checksum("cosine", [](Inputs in) { return PortableMath::azimuth(in.uniform()).cosine; });
  print_checksum("transmission", [](Inputs in) { return transmission(90.F * in.uniform()); });
}

void probe_words_and_masks() {
  print_checksum("high_product", [](Inputs in) { return high_product(in.a, 0xD2511F53U); });
  print_checksum("philox", [](Inputs in) {
    return philox_lanes<Real>(42, {in.a, in.b, in.c, in.a}).x;
  });
  print_checksum("pack", [](Inputs in) {
    const unsigned bits = lane_bits(in.mask());
    return Packed{pack(bits, in.a), __builtin_popcount(bits)};
  });
  print_checksum("any", [](Inputs in) {
    return splat<Lanes>(any(in.mask()) == (lane_bits(in.mask()) != 0) ? 1U : 0U);
  });
  print_checksum("gather", [](Inputs in) {
    alignas(16) static constexpr std::uint32_t table[] = {2, 3, 5, 7, 11, 13, 17, 19};
    gather(in.mask(), in.b, table, in.a & 7U);
    return in.b;
  });
}

}  // namespace
}  // namespace mcsim

int main() {
  mcsim::probe_arithmetic();
  mcsim::probe_words_and_masks();
}
