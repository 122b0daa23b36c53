#include "core/scenario/source.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/scenario/host_functions.hpp"

namespace mcsim {
namespace {

double photons_per_decay(const Source& source) {
  // A part's weight is its share of the photons, and so its decays are that over its yield.
  double decays = 0;
  for (const Source& part : source.mix) decays += part.weight / part.spectrum.yield;
  return source.mix.empty() ? source.spectrum.yield : 1 / decays;
}

/// The particles that the source is said to emit, in all or for each second, or 0.
double particles_of(const Source& source) {
  if (source.strength) return *source.strength;
  const double passing = source.bowtie ? source.bowtie->photon_share : 1;
  if (source.mas) return *source.mas * source.spectrum.yield * solid_angle_of(source) * passing;
  if (!source.activity) return 0;
  // A nuclide shines every way, and a cone or a collimator takes only its part of that.
  const bool is_cut = source.type == SourceType::cone || source.type == SourceType::collimated;
  return *source.activity * photons_per_decay(source) * passing *
         (is_cut ? solid_angle_of(source) / (4 * std::numbers::pi) : 1);
}

/// The mean of cos(phase + 360 (x u + y v)) over u and v from 0 to 1, where `cycles` is x and y.
double mean_of_wave(const std::array<double, 2>& cycles, double phase) {
  double mean = cosine_of_degrees(phase + 180 * (cycles[0] + cycles[1]));
  for (const double count : cycles) {
    if (std::abs(count) > 1e-6)
      mean *= cosine_of_degrees(180 * count - 90) / (std::numbers::pi * count);
  }
  return mean;
}

}  // namespace

double Stripes::mean_brightness() const {
  // A product of two cosines is half the sum of those of their angles' sum and difference.
  double mean = 1;
  for (const double sign : {1.0, -1.0}) {
    mean += depth / 2 *
            mean_of_wave({cycles[0] + sign * cross_cycles[0], cycles[1] + sign * cross_cycles[1]},
                         phase + sign * cross_phase);
  }
  return mean;
}

Point SourceMap::size() const {
  return {spacing[0] * shape[0], spacing[1] * shape[1], spacing[2] * shape[2]};
}

double Bowtie::thickness_at(double tangent) const {
  const double size = tangent == 0 ? 0 : portable_angle(std::abs(tangent), 1) * degrees_per_radian;
  return thickness.at(tangent < 0 && thickness.xs.front() < 0 ? -size : size);
}

double Orbit::angle_of(std::uint64_t view) const {
  return arc.value_or(360 * turns) * static_cast<double>(view) / static_cast<double>(views);
}

Pose Orbit::motion_to(std::uint64_t view) const {
  const double angle = angle_of(view);
  return Motion{Rotation{axis, std::fmod(angle, 360), center},
                normalised(axis) * (feed * angle / 360)}
      .pose();
}

std::vector<double> Orbit::shares() const {
  std::vector<double> all = currents.empty() ? std::vector<double>(views, 1) : currents;
  for (const double sum = std::accumulate(all.begin(), all.end(), 0.0); double& share : all)
    share /= sum;
  return all;
}

double beam_area(const Source& source) {
  if (!source.mix.empty() || source.pencils) return 0;
  if (source.type == SourceType::gaussian)
    return std::numbers::pi * starting_waist(source) * starting_waist(source) / 2;
  if (source.type == SourceType::rectangle || source.type == SourceType::pattern)
    return length_of(cross(source.edges[0], source.edges[1]));
  const double share = source.sector ? ((*source.sector)[1] - (*source.sector)[0]) / 360 : 1;
  return share * (std::numbers::pi * source.radius * source.radius -
                  std::numbers::pi * source.inner_radius * source.inner_radius);
}

double starting_waist(const Source& source) {
  if (!source.rayleigh_range || source.focus == infinity) return source.waist;
  const double ranges = source.focus / *source.rayleigh_range;
  return source.waist * std::sqrt(1 + ranges * ranges);
}

double solid_angle_of(const Source& source) {
  using enum SourceType;
  if (!source.mix.empty() || source.spread) return 0;
  if (source.type == cone) return 2 * std::numbers::pi * versine_of_degrees(source.half_angle);
  if (source.type != collimated)
    return source.type == isotropic || source.type == volume ? 4 * std::numbers::pi : 0;
  const double a = length_of(source.edges[0]) / (2 * source.distance);
  const double b = length_of(source.edges[1]) / (2 * source.distance);
  return 4 * portable_angle(a * b, std::sqrt(1 + a * a + b * b));
}

Axes axes_of(const Source& source, const std::optional<Point>& up) {
  const Point axis = normalised(source.direction);
  const std::array candidates{up, source.up, std::optional(source.edges[1]),
                              source.orbit ? std::optional(source.orbit->axis) : std::nullopt};
  for (const std::optional<Point>& height : candidates) {
    if (!height || !(length_of(cross(*height, axis)) > 1e-6 * length_of(*height))) continue;
    const Point width = normalised(cross(*height, axis));
    return {width, cross(axis, width), axis};
  }
  const auto [width, height] = across(source.direction);
  return {width, height, axis};
}

std::optional<Strength> strength_of(const Source& source, double length_in_cm) {
  if (source.pulse_energy) return Strength{*source.pulse_energy, false};
  std::optional<double> power = source.power;
  if (source.irradiance)
    power = *source.irradiance / 1000 * beam_area(source) * length_in_cm * length_in_cm;
  if (source.mas || source.activity || source.strength) {
    const double energy = mean_energy(source);  // Only X-rays have one.
    power = particles_of(source) * (energy > 0 ? energy * joules_per_kev : 1);
  }
  if (!power) return std::nullopt;
  return Strength{*power * source.exposure.value_or(1), !source.exposure && !source.mas};
}

bool is_parallel(const Source& source) {
  using enum SourceType;
  constexpr std::array beams{pencil, disk, gaussian, rectangle, pattern, line};
  return source.focus == infinity && !source.spread && !source.rayleigh_range &&
         std::ranges::count(beams, source.type) > 0;
}

Point centre_of(const Source& source) {
  if (!source.mix.empty()) {
    Point mean{};
    for (const Source& part : source.mix) mean = mean + centre_of(part) * part.weight;
    return mean;
  }
  if (!source.shape) return source.position;
  const Box bounds = bounds_of(*source.shape);
  return (bounds.min + bounds.max) * 0.5;
}

double mean_energy(const Source& source) {
  if (source.spectrum.is_of_neutrons) return 0;
  double mean = 0;
  for (const Source& part : source.mix) mean += part.weight * mean_energy(part);
  for (const EnergyBin& bin : source.spectrum.bins) mean += bin.share * (bin.low + bin.high) / 2;
  return source.bowtie ? mean * source.bowtie->energy_share / source.bowtie->photon_share : mean;
}

}  // namespace mcsim
