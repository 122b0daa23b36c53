#include "core/io/import/mcx/angles.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/io/import/translation.hpp"
#include "core/scenario/host_functions.hpp"

namespace mcsim::mcx {
namespace {

/// atan2, in degrees.
double angle_of(double y, double x) {
  if (std::abs(y) < 1e-15 * std::abs(x)) return x < 0 ? 180 : 0;
  const double acute = portable_angle(std::abs(y), std::abs(x)) * degrees_per_radian;
  return std::copysign(x < 0 ? 180 - acute : acute, y);
}

std::string table_text(std::span<const double> angles, std::span<const double> weights) {
  return "{type: table, angles: " + yaml_list(angles) + ", weights: " + yaml_list(weights) + "}";
}

std::vector<double> rising_numbers(const Value& list, double least) {
  std::vector<double> numbers = list.all_numbers();
  if (numbers.empty() || !std::ranges::is_sorted(numbers) || numbers.front() < least ||
      numbers.back() > 1)
    list.fail("these numbers must rise, and lie from " + yaml_number(least) + " to 1");
  return numbers;
}

}  // namespace

std::string even_in_angle(double degrees) {
  return table_text(std::array{0.0, degrees}, std::array{1.0});
}

std::string zenith_gaussian(double scale) {
  constexpr int bins = 256, steps = 64 * bins;
  constexpr double reach = 6, step = reach / steps;
  const double widest = std::min(reach * scale * degrees_per_radian, 180.0);
  if (widest == 0) return even_in_angle(0);
  std::vector<double> angles, weights(bins);
  for (int edge = 0; edge <= bins; ++edge) angles.push_back(widest * edge / bins);
  // The density of the product's size x is the integral of exp(-r^2 / 2) from x on.
  double tail = 0;
  for (int i = steps - 1; i >= 0; --i) {
    const double x = (i + 0.5) * step, part = portable_exp(-x * x / 2) * step;
    const double angle = std::abs(std::remainder(x * scale * degrees_per_radian, 360));
    weights[std::min(static_cast<int>(angle / widest * bins), bins - 1)] +=
        (tail + part / 2) * step;
    tail += part;
  }
  return table_text(angles, weights);
}

std::string launch_table(const Value& list, bool is_discrete) {
  std::vector<double> angles = rising_numbers(list, 0);
  for (double& angle : angles) angle *= 180;
  const std::size_t count = angles.size() - (is_discrete || angles.size() == 1 ? 0 : 1);
  return table_text(angles, std::vector<double>(count, 1));
}

std::string phase_table(const Value& list) {
  // A table is joined by straight lines, so each level step has a steep ramp to the next. Those
  // that are too narrow for that are gathered into one that is not.
  constexpr double narrowest = 1e-3, ramp = 1e-8;
  std::vector<double> cosines = rising_numbers(list, -1);
  std::ranges::reverse(cosines);
  std::vector<double> angles, values;
  double start = 0, gathered = 0;
  const auto add_step = [&](double end, double share) {
    angles.insert(angles.end(), {start, end < 180 ? end - ramp : end});
    values.insert(values.end(), 2, share / (versine_of_degrees(end) - versine_of_degrees(start)));
    start = end;
  };
  const auto reach = [&](double end) {
    if (gathered > 0) add_step(start + narrowest, std::exchange(gathered, 0));
    add_step(end, 1);
  };
  for (const double cosine : cosines) {
    const double angle = angle_of(std::sqrt((1 - cosine) * (1 + cosine)), cosine);
    const double end = std::min(angle, 180 - 10 * narrowest);
    if (end - start < 2 * narrowest) {
      ++gathered;
    } else {
      reach(end);
    }
  }
  reach(180);
  return "{type: table, angles: " + yaml_list(angles) + ", values: " + yaml_list(values) + "}";
}

std::array<double, 2> sector_about(const Point& direction, double one, double other) {
  // MCX's angles start in the plane of the beam and z, and rise about the beam. Along z itself they
  // run from x toward y, whichever way it points.
  const Point axis = normalised(direction);
  const bool is_along_z = std::abs(axis[2]) > 1 - 1.2e-7;
  const Point start = is_along_z ? Point{1, 0, 0} : axis * axis[2] - Point{0, 0, 1};
  const double sense = is_along_z && axis[2] < 0 ? -1 : 1;
  const auto [width, height] = across(direction);
  const double first = angle_of(dot(start, height), dot(start, width)) +
                       std::min(sense * one, sense * other) * degrees_per_radian;
  const double from = std::remainder(first, 360);
  return {from, from + std::min(std::abs(one - other) * degrees_per_radian, 360.0)};
}

}  // namespace mcsim::mcx
