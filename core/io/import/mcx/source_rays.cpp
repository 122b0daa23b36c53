#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/io/import/mcx/source.hpp"

namespace mcsim::mcx {
namespace {

struct SampledRay {
  Point start, direction;
};

/// A term of van der Corput's sequence. Those of several prime bases fill a cube evenly.
double radical_inverse(int index, int base) {
  double value = 0;
  for (double digit = 1.0 / base; index > 0; index /= base, digit /= base)
    value += digit * (index % base);
  return value;
}

/// A vector of that length across `axis`, turned about it by a share of a full turn.
Point sideways(const Point& axis, double length, double turn) {
  const auto [u, v] = across(axis);
  const double angle = 2 * std::numbers::pi * turn;
  return u * (length * std::cos(angle)) + v * (length * std::sin(angle));
}

/// From the centre to a point of the spot, given three numbers between 0 and 1.
Point spot_offset(const SourceRays& source, double first, double second, double third) {
  using Spot = SourceRays::Spot;
  if (source.spot == Spot::point) return {};
  if (source.spot != Spot::rectangle) {
    const double squared = source.spot == Spot::disk ? first : -std::log(first) / 2;
    return sideways(source.direction, source.radius * std::sqrt(squared), second);
  }
  if (const std::vector<double>& sums = source.pixel_sums; !sums.empty()) {
    const std::size_t pixel = std::ranges::lower_bound(sums, first * sums.back()) - sums.begin();
    const std::size_t row = pixel / source.columns, rows = sums.size() / source.columns;
    first = (pixel % source.columns + third) / source.columns;
    second = (row + second) / rows;
  }
  return source.edges[0] * (first - 0.5) + source.edges[1] * (second - 0.5);
}

SampledRay sample_ray(const SourceRays& source, int index, int count) {
  const double even = (index + 0.5) / count;
  const auto uniform = [&](int base) { return radical_inverse(index + 1, base); };
  const Point offset = spot_offset(source, even, uniform(2), uniform(3));
  const Point start = source.centre + offset, axis = normalised(source.direction);
  if (source.spread == Spread::parallel) return {start, axis};
  if (source.spread == Spread::focused) return {start, axis - offset * (1 / source.focus)};
  const double polar = source.spot == SourceRays::Spot::point ? even : uniform(5);
  const double cosine = source.spread == Spread::lambertian ? std::sqrt(polar)
                                                            : 1 - polar * (1 - source.least_cosine);
  return {start, axis * cosine + sideways(axis, std::sqrt(1 - cosine * cosine), uniform(7))};
}

/// The stretch of the ray, as distances along it, that lies within the grid.
std::array<double, 2> stretch_in_grid(const SampledRay& ray, const Domain& domain) {
  double enters = 0, leaves = infinity;
  for (int axis = 0; axis < 3; ++axis) {
    if (ray.direction[axis] == 0) continue;
    const double low = -ray.start[axis] / ray.direction[axis];
    const double high = (domain.volume.shape[axis] - ray.start[axis]) / ray.direction[axis];
    enters = std::max(enters, std::min(low, high));
    leaves = std::min(leaves, std::max(low, high));
  }
  return {enters, leaves};
}

/// Steps of half a voxel can miss a grazed corner, as MCX's own steps of a whole voxel do.
bool reaches_tissue(const SampledRay& ray, const Domain& domain) {
  const auto [enters, leaves] = stretch_in_grid(ray, domain);
  if (!(leaves > enters)) return false;
  const double longest = std::ranges::max(domain.volume.shape) * 2.0;
  const double voxels = std::min((leaves - enters) * length_of(ray.direction), longest);
  const auto steps = static_cast<std::int64_t>(2 * voxels) + 1;
  for (std::int64_t step = 0; step < steps; ++step) {
    const double distance = enters + (leaves - enters) * (step + 0.5) / steps;
    if (domain.label_at(ray.start + ray.direction * distance) != 0) return true;
  }
  return false;
}

/// Whether `point` lies on a face across `axis` where the label changes. On an edge or at a corner
/// of a voxel, each of the faces that meet there counts.
bool is_on_interface(const Point& point, int axis, const Domain& domain) {
  if (point[axis] != std::floor(point[axis])) return false;
  for (int corner = 0; corner < 4; ++corner) {
    Point high = point;
    for (const int turn : {1, 2}) {
      double& coordinate = high[(axis + turn) % 3];
      if ((corner & turn) != 0 && coordinate == std::floor(coordinate)) coordinate -= 1;
    }
    Point low = high;
    low[axis] -= 1;
    if (domain.label_at(low) != domain.label_at(high)) return true;
  }
  return false;
}

}  // namespace

RaySurvey survey_rays(const SourceRays& source, const Domain& domain) {
  const bool is_one_ray =
      source.spot == SourceRays::Spot::point && source.spread == Spread::parallel;
  const int count = is_one_ray ? 1 : 4096;
  RaySurvey survey;
  for (int index = 0; index < count; ++index) {
    const SampledRay ray = sample_ray(source, index, count);
    const bool is_inside = domain.label_at(ray.start) != 0;
    double& share = is_inside ? survey.inside
                              : (reaches_tissue(ray, domain) ? survey.entering : survey.missing);
    share += 1.0 / count;
    for (int axis = 0; axis < 3 && is_inside; ++axis) {
      if (ray.direction[axis] < 0) survey.heads_down[axis] = true;
      if (ray.start[axis] == source.centre[axis] && is_on_interface(ray.start, axis, domain))
        survey.on_face[axis] = true;
    }
  }
  return survey;
}

}  // namespace mcsim::mcx
