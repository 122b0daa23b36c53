#include <algorithm>
#include <cmath>
#include <functional>

#include "core/io/import/mcx/source.hpp"
#include "core/kernel/math/mix_bits.hpp"
#include "core/setup/views.hpp"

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

/// Words that fill a cube evenly as `index` runs up to `count`. The first goes in even steps.
class EvenWords {
 public:
  EvenWords(int index, int count) : index_(index), count_(count), more_(index) {}

  Vec3<std::uint32_t> operator()(bool mask) {
    if (drawn_ == bases.size()) return more_.words(mask);
    return {next(), next(), next()};
  }

 private:
  static constexpr std::array bases{0, 2, 3, 5, 7, 11};

  std::uint32_t next() {
    const int base = bases[drawn_++];
    return static_cast<std::uint32_t>(
        0x1p32 * (base == 0 ? (index_ + 0.5) / count_ : radical_inverse(index_ + 1, base)));
  }

  int index_, count_;
  std::size_t drawn_ = 0;
  HashedStream<float> more_;  ///< For samplers that go on drawing until a point is kept.
};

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

RaySurvey survey_rays(const Scenario& scenario, const Point& centre, const Domain& domain) {
  HostTables tables;
  const Beam beam = make_centred_beam(scenario, scenario.source, Frame{}, tables);
  const int count = beam.spot == Spot::point && beam.spread == Spread::parallel ? 1 : 4096;
  RaySurvey survey;
  for (int index = 0; index < count; ++index) {
    EvenWords words(index, count);
    const Ray<float> own = beam.emit<PortableMath, float>(true, std::ref(words));
    const SampledRay ray{centre + widen(own.point) * (1 / domain.voxel_size), widen(own.direction)};
    const bool is_inside = domain.label_at(ray.start) != 0;
    double& share = is_inside ? survey.inside
                              : (reaches_tissue(ray, domain) ? survey.entering : survey.missing);
    share += 1.0 / count;
    for (int axis = 0; axis < 3 && is_inside; ++axis) {
      if (ray.direction[axis] < 0) survey.heads_down[axis] = true;
      if (ray.start[axis] == centre[axis] && is_on_interface(ray.start, axis, domain))
        survey.on_face[axis] = true;
    }
  }
  return survey;
}

}  // namespace mcsim::mcx
