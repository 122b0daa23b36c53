// What must hold for the result of any scenario.
#pragma once

#include <algorithm>
#include <cmath>

#include "core/results/light_bins.hpp"
#include "tests/support/runs.hpp"

namespace mcsim::test::random_world {

inline void expect_balance(const Result& result) {
  const bool produces = std::ranges::count(result.outputs.summary, "produced", &Output::name) > 0;
  const double launched = 1 + (produces ? value(result, "produced") : 0);
  EXPECT_NEAR(balance(result), launched, 2e-6 * launched);
  EXPECT_EQ(value(result, "lost"), 0);
  EXPECT_EQ(result.lost_histories, std::vector<std::uint64_t>{});
}

/// Roulette gives weight as well as taking it, a multiplicity below 1 produces less than nothing,
/// stripes of `fx` multiply each weight by a cosine, and more scattering may brighten or dim.
inline bool has_either_sign(const Result& result, const Output& output) {
  const auto tally = std::ranges::find(result.scenario.tallies, output.name, &Tally::name);
  if (tally != result.scenario.tallies.end() && tally->score == Score::jacobian &&
      tally->of == Coefficient::mus)
    return true;
  return output.name == "roulette" || (output.name == "produced" && has_groups(result.scenario)) ||
         std::ranges::count(output.axes, "fx", &OutputAxis::name) > 0;
}

inline void expect_finite_bins(const Result& result, const Output& output) {
  const LightBins light(result.scenario, output);
  const bool is_signed = has_either_sign(result, output);
  std::vector<double> values(output.bins), errors(output.bins);
  estimate_bins(result.sums, output, 0, values, errors);
  for (std::size_t bin = 0; bin < output.bins; ++bin) {
    ASSERT_TRUE(std::isfinite(values[bin]) && std::isfinite(errors[bin]) &&
                (values[bin] >= 0 || is_signed || !light.is_intensity(bin)))
        << output.name << '[' << bin << "] is " << values[bin] << " +- " << errors[bin];
  }
}

/// No light is more than fully polarised. Each score is rounded to a whole quantum, which the last
/// term allows for.
inline void expect_physical_stokes(const Result& result, Output output) {
  const LightBins light(result.scenario, output);
  if (light.stokes_parts() != 4 || is_mueller(result.scenario) || output.formula != Formula::none ||
      has_either_sign(result, output))
    return;
  output.axes.clear();
  for (std::uint64_t bin = 0; bin < output.bins; ++bin) {
    if (!light.is_intensity(bin)) continue;
    const auto part = [&](std::uint64_t number) {
      return estimate_bin(result.sums, output, bin + number * light.stokes_stride()).value;
    };
    ASSERT_LE(std::hypot(part(1), part(2), part(3)), 1.001 * part(0) + 4 * output.quantum)
        << output.name << '[' << bin << ']';
  }
}

inline void expect_finite_values(const Result& result) {
  for (const Output& output : result.outputs.summary) expect_finite_bins(result, output);
  for (const Output& output : result.outputs.tallies) {
    expect_finite_bins(result, output);
    expect_physical_stokes(result, output);
  }
  for (const Record& record : result.records.records) {
    const auto [x, y, z] = record.position;
    const auto [u, v, w] = record.direction;
    ASSERT_TRUE(std::isfinite(record.weight + record.time + x + y + z)) << record.history;
    ASSERT_NEAR(std::hypot(u, v, w), 1, 1e-4) << record.history;
  }
  for (const float path : result.records.paths) ASSERT_TRUE(std::isfinite(path) && path >= 0);
}

inline void expect_sound(const Result& result) {
  EXPECT_TRUE(result.complete());
  expect_balance(result);
  expect_finite_values(result);
}

}  // namespace mcsim::test::random_world
