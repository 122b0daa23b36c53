#include "core/setup/source_rays.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "core/setup/anatomy.hpp"
#include "core/setup/scales.hpp"
#include "core/setup/views.hpp"

namespace mcsim {
namespace {

/// An outline has not read the beam's files, so a plain shape stands in for what they describe.
void fill_in_for_files(const Scenario& scenario, Source& beam) {
  if (beam.type == SourceType::pattern && beam.pattern.weights.empty())
    beam.type = SourceType::rectangle;
  if (beam.map && !beam.map->weights) beam.map.reset();
  if (beam.shape && lacks_triangles(*beam.shape)) beam.shape = bounds_of(*beam.shape);
  if (beam.type == SourceType::fiber && !is_whole(scenario.geometry)) {
    beam.type = SourceType::cone;
    beam.half_angle = std::asin(std::min(beam.na, 1.0)) * 180 / std::numbers::pi;
  }
}

}  // namespace

Pose motion_of(const Scenario& scenario, const Source& source) {
  return source.orbit ? source.orbit->motion_to(scenario.view) : Pose{};
}

std::vector<ListedBeam> list_beams(const Scenario& scenario) {
  std::vector<ListedBeam> beams;
  std::uint32_t number = 0;
  const auto add = [&](const std::string& name, const Source& source) {
    for (const Source* beam : beams_of(source)) beams.push_back({number, name, &source, beam});
    ++number;
  };
  if (scenario.sources.empty()) add("source", scenario.source);
  for (const auto& [name, source] : scenario.sources) add(name, source);
  return beams;
}

std::vector<WorldRay> sample_rays(const Scenario& scenario, Source beam, std::size_t count) {
  const Point centre = spot_of(beam).center;
  fill_in_for_files(scenario, beam);
  HostTables tables;
  const Beam view = make_centred_beam(scenario, beam, {centre}, tables);
  std::mt19937 engine;  // NOLINT(cert-msc32-c,cert-msc51-cpp): meant to repeat
  const auto word = [&] { return static_cast<std::uint32_t>(engine()); };
  std::vector<WorldRay> rays;
  while (rays.size() < count) {
    const Ray<float> ray = view.emit<PortableMath, float>(true, [&](bool /*mask*/) {
      return Vec3<std::uint32_t>{word(), word(), word()};
    });
    rays.push_back({centre + widen(ray.point), widen(ray.direction)});
  }
  return rays;
}

}  // namespace mcsim
