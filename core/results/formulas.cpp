#include "core/results/formulas.hpp"

#include <cmath>
#include <numbers>

#include "core/kernel/tally/detectors.hpp"

namespace mcsim {

/// The chain rule, for a function of two values whose own derivatives are given.
static Linearised chained(double value, const Linearised& a, double by_a, const Linearised& b,
                          double by_b) {
  Linearised result{value};
  for (std::size_t term = 0; term < max_formula_terms; ++term)
    result.slopes[term] = by_a * a.slopes[term] + by_b * b.slopes[term];
  return result;
}

static Linearised operator+(const Linearised& a, const Linearised& b) {
  return chained(a.value + b.value, a, 1, b, 1);
}
static Linearised operator-(const Linearised& a, const Linearised& b) {
  return chained(a.value - b.value, a, 1, b, -1);
}
static Linearised operator*(const Linearised& a, const Linearised& b) {
  return chained(a.value * b.value, a, b.value, b, a.value);
}
static Linearised operator/(const Linearised& a, const Linearised& b) {
  return chained(a.value / b.value, a, 1 / b.value, b, -a.value / (b.value * b.value));
}

namespace {

Linearised amplitude_of(const Linearised& cosine, const Linearised& sine) {
  const double size = std::hypot(cosine.value, sine.value);
  return chained(size, cosine, cosine.value / size, sine, sine.value / size);
}

Linearised lag_of(const Linearised& cosine, const Linearised& sine) {
  const double angle = std::atan2(sine.value, cosine.value);
  const double square = cosine.value * cosine.value + sine.value * sine.value;
  return chained(angle < 0 ? angle + 2 * std::numbers::pi : angle, cosine, -sine.value / square,
                 sine, cosine.value / square);
}

}  // namespace

Linearised evaluate(Formula formula, const TermValues& terms) {
  const Linearised a{terms[0], {1, 0, 0, 0}}, b{terms[1], {0, 1, 0, 0}}, c{terms[2], {0, 0, 1, 0}},
      d{terms[3], {0, 0, 0, 1}};
  switch (formula) {
    case Formula::none: break;
    case Formula::quotient: return a / b;
    case Formula::variance:
      return (a + d * Linearised{early_share * early_share}) / c - (b / c) * (b / c);
    case Formula::amplitude: return amplitude_of(a, b);
    case Formula::lag: return lag_of(a, b);
    case Formula::amplitude_slope: return (c * a + d * b) / amplitude_of(c, d);
    case Formula::relative_slope: return (c * a + d * b) / (c * c + d * d);
    case Formula::lag_slope: return (c * b - d * a) / (c * c + d * d);
  }
  return a;
}

}  // namespace mcsim
