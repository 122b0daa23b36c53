#include "core/run/convergence.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/results/light_bins.hpp"
#include "core/results/statistics.hpp"
#include "core/scenario/steering.hpp"

namespace mcsim {
namespace {

/// An error from fewer batches is too often small by chance.
constexpr std::uint64_t fewest_batches = 20;

template <class Visit>
void for_each_estimate(const Sums& sums, const Output& output, std::uint64_t begin,
                       std::uint64_t end, Visit visit) {
  constexpr std::uint64_t piece = 1024;
  std::array<double, piece> values{};
  std::array<double, piece> errors{};
  for (std::uint64_t first = begin; first < end; first += piece) {
    const std::size_t count = std::min(piece, end - first);
    estimate_bins(sums, output, first, std::span(values).first(count),
                  std::span(errors).first(count));
    for (std::size_t i = 0; i < count; ++i) visit(first + i, std::abs(values[i]), errors[i]);
  }
}

/// Rounding puts about one event in a million across the edge of its bin. So a bin just outside the
/// geometry is not quite empty, yet would never converge.
bool is_spill(const Sums& sums, const Output& output, std::uint64_t bin, double value) {
  const auto dwarfs = [&](std::uint64_t other) {
    return 1e-4 * estimate_bin(sums, output, other).value > value;
  };
  std::uint64_t stride = output.bins;
  for (const OutputAxis& axis : output.axes) {
    stride /= axis.sizes.size();
    const std::uint64_t place = bin / stride % axis.sizes.size();
    if (axis.edges.empty()) continue;
    if ((place > 0 && dwarfs(bin - stride)) ||
        (place + 1 < axis.sizes.size() && dwarfs(bin + stride)))
      return true;
  }
  return false;
}

/// The largest relative error among the Stokes parameters that have their intensity in this bin.
/// The others may be 0 on average, so all are measured against that intensity.
double relative_error(const Sums& sums, const Output& output, const LightBins& light,
                      std::uint64_t bin, const Estimate& intensity) {
  double error = intensity.error;
  for (std::uint64_t part = 1; part < light.stokes_parts(); ++part)
    error = std::max(error, estimate_bin(sums, output, bin + part * light.stokes_stride()).error);
  return error / intensity.value;
}

/// Whether dyes have emitted light that the output's bins of `band` could take.
bool awaits_emission(const Scenario& scenario, const Outputs& outputs, const Sums& sums,
                     const Output& output) {
  const auto has = [&](const char* axis) {
    return std::ranges::count(output.axes, axis, &OutputAxis::name) > 0;
  };
  if (!is_fluorescent(scenario) || !has("band")) return false;
  const auto is_blind = [](const Detector& detector) { return detector.band == Band::excitation; };
  if (has("detector") && std::ranges::all_of(scenario.detectors, is_blind)) return false;
  return estimate_bin(sums, *std::ranges::find(outputs.summary, "produced", &Output::name)).value >
         0;
}

/// The error of a ratio means little until its denominator has a few dozen hits.
bool has_noisy_denominator(const Sums& sums, const Output& output) {
  return std::ranges::any_of(output.ratios, [&](const Ratio& ratio) {
    const Estimate denominator = estimate_in_quanta(sums, ratio.denominator);
    return denominator.error > 0.2 * denominator.value;
  });
}

/// Returns the largest relative error in one watched result. It leaves out the bins that hold less
/// than the share `above` of the largest.
double worst_error(const Watched& watched, double above, const Scenario& scenario,
                   const Outputs& outputs, const Sums& sums) {
  const Output& output = *std::ranges::find(watched.in_summary ? outputs.summary : outputs.tallies,
                                            watched.name, &Output::name);
  if (output.bins == 0) return 0;  // This source has no pair in the Jacobian.
  if (has_noisy_denominator(sums, output)) return infinity;
  const LightBins light(scenario, output);
  const auto for_each_intensity = [&](auto visit) {
    const std::uint64_t begin = watched.detector.value_or(0);
    for_each_estimate(sums, output, begin, watched.detector ? begin + 1 : output.bins,
                      [&](std::uint64_t bin, double value, double error) {
                        if (value > 0 && light.is_intensity(bin))
                          visit(bin, light.is_emitted(bin) ? 1 : 0, Estimate{value, error});
                      });
  };
  // Fluorescence may be far fainter than the light that excites it, so each band is judged alone.
  std::array<double, 2> largest{}, worst{-1, -1};
  if (above > 0) {
    for_each_intensity([&](std::uint64_t /*bin*/, int band, const Estimate& intensity) {
      largest[band] = std::max(largest[band], intensity.value);
    });
  }
  for_each_intensity([&](std::uint64_t bin, int band, const Estimate& intensity) {
    if (intensity.value < above * largest[band]) return;
    const double error = relative_error(sums, output, light, bin, intensity);
    if (error > worst[band] && !is_spill(sums, output, bin, intensity.value)) worst[band] = error;
  });
  if (worst[1] < 0 && (worst[0] < 0 || awaits_emission(scenario, outputs, sums, output)))
    return infinity;
  return std::max(worst[0], worst[1]);
}

}  // namespace

std::uint64_t next_check(const Scenario& scenario, std::uint64_t done) {
  // Each check costs a pass over the bins, so they thin out: a run overshoots by an eighth at most.
  std::uint64_t batches = fewest_batches;
  while (batches * scenario.batch_size < done) batches += batches / 8;
  return std::min(batches * scenario.batch_size, scenario.histories);
}

std::uint64_t first_check(const Scenario& scenario) { return fewest_batches * scenario.batch_size; }

std::uint64_t planned_check(const Scenario& scenario, std::uint64_t done, double excess) {
  const double needed = excess * excess;
  // An error from few histories is rough, and one that a single heavy history has made falls
  // faster than the root of their number. So a large growth is taken in steps.
  double growth =
      needed > 8 ? std::min(excess * std::sqrt(excess), 256.0) : std::max(1.03 * needed, 1.06);
  if (excess == infinity) growth = 4;
  const double batches =
      std::ceil(static_cast<double>(done) * growth / static_cast<double>(scenario.batch_size));
  return static_cast<std::uint64_t>(std::min(batches, static_cast<double>(max_batches))) *
         scenario.batch_size;
}

double watched_error(const Scenario& scenario, const Outputs& outputs, const Sums& sums) {
  if (sums.whole_batches() < fewest_batches / 2) return infinity;
  const Until until = until_of_case(scenario);
  double worst = 0;
  for (const Watched& watched : until.of) {
    worst = std::max(worst, worst_error(watched, until.above, scenario, outputs, sums));
  }
  return worst;
}

}  // namespace mcsim
