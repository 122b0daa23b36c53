// Functions for tables built on the host. Each C library rounds its own differently, and a table
// must have the same bits everywhere.
#pragma once

#include <cmath>
#include <numbers>

namespace mcsim {

inline constexpr double degrees_per_radian = 180 / std::numbers::pi;

/// 1 - cos of an angle from 0 to 180 degrees, to about 1e-16.
constexpr double versine_of_degrees(double degrees) {
  const double half = degrees * (std::numbers::pi / 360);
  double series = 1;
  for (int n = 24; n >= 2; n -= 2) series = 1 - series * half * half / (n * (n + 1));
  return 2 * (half * series) * (half * series);
}

/// The cosine of any angle in degrees.
inline double cosine_of_degrees(double degrees) {
  return 1 - versine_of_degrees(std::abs(std::remainder(degrees, 360)));
}

/// Returns atan2(y, x) for a positive y, to about 1e-15.
inline double portable_angle(double y, double x) {
  constexpr int halvings = 5;
  for (int i = 0; i < halvings; ++i) x += std::sqrt(x * x + y * y);
  double series = 0;
  for (int n = 15; n >= 1; n -= 2) series = 1.0 / n - series * (y / x) * (y / x);
  return (1 << halvings) * series * y / x;
}

/// Returns the natural logarithm of a positive number, to about 1e-15.
inline double portable_log(double value) {
  int exponent = 0;
  const double mantissa = std::frexp(value, &exponent);
  const double ratio = (mantissa - 1) / (mantissa + 1);
  double series = 0;
  for (int n = 35; n >= 1; n -= 2) series = series * ratio * ratio + 1.0 / n;
  return exponent * std::numbers::ln2 + 2 * ratio * series;
}

/// Returns the exponential, for |value| < 700, to about 1e-13.
inline double portable_exp(double value) {
  const double doublings = std::floor(value / std::numbers::ln2);
  const double rest = value - doublings * std::numbers::ln2;
  double series = 1;
  for (int n = 18; n >= 1; --n) series = 1 + series * rest / n;
  return std::ldexp(series, static_cast<int>(doublings));
}

/// Returns exp(-depth) for a depth that is not negative, within 1e-7 up to a depth of 20. It has no
/// branch, for loops that must be quick.
inline double decay(double depth) {
  const double x = (depth < 200 ? depth : 200) / 256;
  double growth = 1 + x * (1 + x * (1.0 / 2 + x * (1.0 / 6 + x * (1.0 / 24 + x * (1.0 / 120)))));
  for (int doubling = 0; doubling < 8; ++doubling) growth *= growth;
  return 1 / growth;
}

}  // namespace mcsim
