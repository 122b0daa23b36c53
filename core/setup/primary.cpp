#include "core/setup/primary.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/scenario/parallel.hpp"
#include "core/setup/primary_rays.hpp"
#include "core/setup/quanta.hpp"
#include "core/setup/scales.hpp"

namespace mcsim {
namespace {

/// The sums of PrimaryRays for each pixel, and the variance of its whole signal.
struct PrimaryImage {
  std::size_t width;  ///< Each pixel has this many sums.
  std::vector<double> sums, variances;
};

/// Integrates one beam in one view over the pixels that it reaches. Each gets an even grid of rays,
/// whose side is doubled for as long as its value still changes and the budget lasts.
class PixelIntegrals {
 public:
  PixelIntegrals(const PrimaryRays& rays, const Panel& panel, std::size_t width, std::uint32_t key,
                 int threads)
      : rays_(rays),
        panel_(panel),
        window_(rays.window()),
        width_(width),
        key_(key),
        threads_(threads) {
    for (int axis = 0; axis < 2; ++axis) {
      const auto [low, high] = window_[axis];
      if (low > high || (low == high && !rays.is_pencil())) return;
      const auto pixel_of = [&](double place) {
        return std::min(
            static_cast<std::uint64_t>(
                std::max(place / pitch(axis) + 0.5 * static_cast<double>(panel.pixels[axis]), 0.0)),
            panel.pixels[axis] - 1);
      };
      first_[axis] = pixel_of(low);
      counts_[axis] = pixel_of(high) - first_[axis] + 1;
    }
    sums_.resize(size() * width_);
    errors_.resize(size());
  }

  void integrate(double budget) {
    std::vector<std::size_t> open(size());
    std::iota(open.begin(), open.end(), 0);
    if (open.empty()) return;
    const auto affordable =
        static_cast<std::uint64_t>(std::sqrt(budget / 16 / static_cast<double>(size())));
    std::uint64_t side =
        rays_.is_pencil() ? 1
                          : panel_.samples.value_or(std::clamp<std::uint64_t>(affordable, 1, 128));
    sample(open, side);
    const std::vector<double> curvature = curvatures();
    for (const std::size_t pixel : open)
      errors_[pixel] = curvature[pixel] / static_cast<double>(side * side);
    if (rays_.is_pencil()) std::ranges::fill(errors_, 0);
    if (rays_.is_pencil() || panel_.samples) return;

    // Pixels that are few or wide say little of what lies between their rays.
    const bool trusts_curvature =
        side == 1 && std::min(counts_[0], counts_[1]) > 2 && !rays_.is_extended();
    for (bool is_first = true; side < 1024; is_first = false) {
      constexpr double tolerance = 2e-4;
      if (trusts_curvature || !is_first)
        std::erase_if(
            open, [&](std::size_t pixel) { return errors_[pixel] <= tolerance * total(pixel); });
      side *= 2;
      budget -= static_cast<double>(open.size() * side * side);
      if (open.empty() || (budget < 0 && !is_first)) break;
      sample(open, side);
      for (const std::size_t pixel : open)
        errors_[pixel] =
            std::max(errors_[pixel], curvature[pixel] / static_cast<double>(side * side));
    }
  }

  void add_to(PrimaryImage& image, double share) const {
    for (std::size_t pixel = 0; pixel < size(); ++pixel) {
      const std::size_t place =
          (first_[1] + pixel / counts_[0]) * panel_.pixels[0] + first_[0] + pixel % counts_[0];
      for (std::size_t i = 0; i < width_; ++i)
        image.sums[place * width_ + i] += share * sums_[pixel * width_ + i];
      image.variances[place] += share * share * errors_[pixel] * errors_[pixel];
    }
  }

 private:
  [[nodiscard]] std::size_t size() const { return counts_[0] * counts_[1]; }
  [[nodiscard]] double pitch(int axis) const {
    return panel_.size[axis] / static_cast<double>(panel_.pixels[axis]);
  }
  [[nodiscard]] double total(std::size_t pixel) const {
    const double* const own = &sums_[pixel * width_];
    return std::accumulate(own, own + width_ - 1, 0.0);
  }

  /// The start and the width of the part of a pixel that is in the window.
  [[nodiscard]] std::pair<double, double> lit_part(std::size_t pixel, int axis) const {
    const std::uint64_t index =
        first_[axis] + (axis == 0 ? pixel % counts_[0] : pixel / counts_[0]);
    const double start = static_cast<double>(index) * pitch(axis) - panel_.size[axis] / 2;
    const double low = std::max(start, window_[axis][0]);
    return {low, std::max(std::min(start + pitch(axis), window_[axis][1]) - low, 0.0)};
  }
  [[nodiscard]] double lit_area(std::size_t pixel) const {
    return lit_part(pixel, 0).second * lit_part(pixel, 1).second;
  }

  /// Integrates the pixels again with `side` by `side` rays, and takes half of the change as the
  /// error.
  void sample(const std::vector<std::size_t>& pixels, std::uint64_t side) {
    const std::size_t run = std::max<std::size_t>(256 / (side * side), 1);
    const auto rays = static_cast<double>(side);
    parallel_for((pixels.size() + run - 1) / run, threads_, [&](std::uint64_t number) {
      PrimaryRays::Scratch scratch;
      for (const std::size_t pixel :
           std::span(pixels).subspan(number * run, std::min(run, pixels.size() - number * run))) {
        const double before = total(pixel);
        const std::span sums(&sums_[pixel * width_], width_);
        std::ranges::fill(sums, 0);
        const auto [u, wide] = lit_part(pixel, 0);
        const auto [v, high] = lit_part(pixel, 1);
        std::uint32_t key = mix_bits(mix_bits(key_ + static_cast<std::uint32_t>(side)) +
                                     static_cast<std::uint32_t>(pixel));
        for (std::uint64_t row = 0; row < side; ++row) {
          for (std::uint64_t column = 0; column < side; ++column) {
            rays_.add(u + wide * (static_cast<double>(column) + 0.5) / rays,
                      v + high * (static_cast<double>(row) + 0.5) / rays,
                      wide * high / (rays * rays), key++, scratch, sums);
          }
        }
        errors_[pixel] = std::abs(total(pixel) - before) / 2;
      }
    });
  }

  /// For each pixel, how far its central ray would be from its mean, going by its neighbours.
  [[nodiscard]] std::vector<double> curvatures() const {
    const auto level = [&](std::size_t pixel) {
      return lit_area(pixel) > 0 ? total(pixel) / lit_area(pixel) : 0;
    };
    std::vector<double> curvature(size());
    for (int axis = 0; axis < 2; ++axis) {
      const std::size_t stride = axis == 0 ? 1 : counts_[0];
      for (std::size_t pixel = 0; counts_[axis] > 2 && pixel < size(); ++pixel) {
        const std::size_t index = pixel / stride % counts_[axis];
        const std::size_t middle =
            pixel + (index == 0 ? stride : 0) - (index + 1 == counts_[axis] ? stride : 0);
        curvature[pixel] +=
            lit_area(pixel) *
            std::abs(level(middle - stride) - 2 * level(middle) + level(middle + stride)) / 24;
      }
    }
    return curvature;
  }

  const PrimaryRays& rays_;
  const Panel& panel_;
  PrimaryRays::Window window_;
  std::size_t width_;
  std::uint32_t key_;
  int threads_;
  std::array<std::uint64_t, 2> first_{}, counts_{};
  std::vector<double> sums_, errors_;
};

PrimaryImage primary_of(const Scenario& scenario, const Tally& tally, const PathFinder& paths,
                        int threads) {
  const Panel& panel = tally.panel.value();
  const std::size_t width = (tally.axes.empty() ? 1 : tally.axes.front().count) + 1;
  PrimaryImage image{width, std::vector<double>(width * panel.pixel_count()),
                     std::vector<double>(panel.pixel_count())};
  const std::vector<const Source*> beams = beams_of(scenario.source);
  // All views share a budget of about a second's rays, beyond the few that each pixel must have.
  const std::uint64_t views = scenario.source.orbit ? scenario.source.orbit->views : 1;
  const double budget = 0x1p20 / static_cast<double>(views * beams.size());
  std::uint32_t key = 0;
  for (const Source* beam : beams) {
    PrimaryRays rays(scenario, tally, *beam, paths);
    for (const auto& [motion, share] : views_of(scenario)) {
      rays.move_to(motion);
      PixelIntegrals integrals(rays, panel, width, mix_bits(++key), threads);
      integrals.integrate(budget);
      integrals.add_to(image, share);
    }
  }
  return image;
}

}  // namespace

void add_primaries(const Scenario& scenario, Outputs& outputs, int threads) {
  if (scenario.particle != Particle::xray || !has_score(scenario, Score::image)) return;
  const PathFinder paths = path_finder(scenario);
  for (std::size_t index = 0; index < scenario.tallies.size(); ++index) {
    const Tally& tally = scenario.tallies[index];
    if (!tally.panel) continue;
    const auto [width, sums, variances] = primary_of(scenario, tally, paths, threads);
    const std::size_t pixels = variances.size(), bins = (width - 1) * pixels;
    const double quantum = score_quantum(scenario, tally);
    std::vector<double> primary(2 * bins), energies(pixels, mean_energy(scenario.source));
    for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
      const double* const own = &sums[pixel * width];
      const double total = std::accumulate(own, own + width - 1, 0.0);
      if (!(total > 0)) continue;
      energies[pixel] = own[width - 1] / total;
      for (std::size_t bin = 0; bin + 1 < width; ++bin) {
        const std::size_t place = bin * pixels + pixel;
        primary[place] = std::max(own[bin], 0.0) / quantum;
        primary[bins + place] = primary[place] * std::sqrt(variances[pixel]) / total;
      }
    }
    Output& output = outputs.tallies[index];
    output.primary = std::make_shared<const std::vector<double>>(std::move(primary));
    if (!output.mass_units.empty())
      output.masses = std::make_shared<const std::vector<double>>(std::move(energies));
  }
}

}  // namespace mcsim
