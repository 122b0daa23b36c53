#include "core/importance/survey.hpp"

#include <algorithm>
#include <random>

#include "core/kernel/geometry/optical_depth.hpp"
#include "core/scenario/host_functions.hpp"
#include "core/setup/scales.hpp"
#include "core/setup/xray.hpp"

namespace mcsim::importance {
namespace {

std::vector<double> xray_edges(const Scenario& scenario) {
  double highest = lowest_xray_energy;
  for (const Source* beam : beams_of(scenario.source)) {
    for (const EnergyBin& bin : beam->spectrum.bins)
      highest = std::max(highest, bin.share > 0 ? bin.high : 0);
  }
  // The groups are narrowest at the top, from where the photons come that go deepest.
  std::vector<double> edges{0};
  for (const double share : {0.03, 0.07, 0.12, 0.19, 0.29, 0.43, 0.62, 0.84}) {
    if (highest * share > std::min(15.0, highest / 4)) edges.push_back(highest * share);
  }
  edges.push_back(highest);
  return edges;
}

/// The groups are narrow among the fast neutrons, which go deepest, and have one for thermal ones.
std::vector<double> neutron_edges(const Scenario& scenario) {
  // A thermal source is still scattered up, and may cause fissions.
  double highest = has_fission(scenario) ? 1e4 : 1e-2;
  for (const Source* beam : beams_of(scenario.source)) {
    for (const EnergyBin& bin : beam->spectrum.bins) highest = std::max(highest, bin.high);
  }
  std::vector<double> edges{0};
  for (const double edge :
       {4e-4, 1e-2, 1.0, 30.0, 200.0, 600.0, 1300.0, 2400.0, 4000.0, 6500.0, 1e4}) {
    if (1.1 * edge < highest) edges.push_back(edge);
  }
  edges.push_back(highest);
  return edges;
}

std::vector<double> energy_edges_of(const Scenario& scenario) {
  if (is_fluorescent(scenario)) return {0, 1, 2};
  if (scenario.particle == Particle::optical) return {};
  if (scenario.particle == Particle::xray) return xray_edges(scenario);
  if (is_continuous(scenario)) return neutron_edges(scenario);
  const std::size_t fine = group_count(scenario);
  const std::size_t coarse = std::min<std::size_t>(fine, WeightWindows::most_groups);
  std::vector<double> edges;
  for (std::size_t group = 0; group <= coarse; ++group) {
    const std::size_t first = fine * group / coarse;
    edges.push_back(static_cast<double>(first));
  }
  return edges;
}

std::size_t group_at(const std::vector<double>& edges, double energy) {
  if (edges.empty()) return 0;
  return std::lower_bound(edges.begin() + 1, edges.end() - 1, energy) - (edges.begin() + 1);
}

/// The standard fixes this engine's words, so the search gives the same bits everywhere.
class FixedWords {
 public:
  Vec3<std::uint32_t> operator()(bool /*mask*/) { return {next(), next(), next()}; }
  Vec3<float> uniforms() { return to_uniforms<float>((*this)(true)); }

 private:
  std::uint32_t next() { return static_cast<std::uint32_t>(engine_()); }

  std::mt19937 engine_;  // NOLINT(cert-msc32-c,cert-msc51-cpp): meant to repeat
};

/// Adds the mean outcome of collisions at one energy to its group's constants, with this `share`.
template <class Physics>
void add_collisions(const Physics& physics, std::uint32_t features, std::uint32_t number,
                    float energy, double share, const std::vector<double>& edges,
                    GroupConstants& constants) {
  constexpr int collisions = std::is_same_v<Physics, ContinuousNeutron> ? 128 : 1024;
  typename Physics::template Medium<float> medium{};
  medium.energy = energy;
  physics.template load<PortableMath>(true, medium, number);
  if (medium.attenuation == 0) return;
  const std::size_t from = group_at(edges, energy);
  double* const transfer = &constants.transfer[from * constants.total.size()];
  const double each = share * medium.attenuation / collisions;
  const FeatureSet<Physics::features> used{features};
  FixedWords words;
  double straight_on = 0;
  for (int i = 0; i < collisions; ++i) {
    const auto collision = physics.template collide<PortableMath>(
        used, true, medium, Vec3<float>{0, 0, 1}, (static_cast<float>(i) + 0.5F) / collisions,
        Azimuth<float>{1, 0}, [&](bool /*mask*/) { return words.uniforms(); });
    const double going_on = each * (1 - collision.absorbed_share) * (1 + collision.gain);
    const std::size_t to = group_at(edges, collision.energy);
    constants.absorption[from] += each * collision.absorbed_share;
    transfer[to] += going_on;
    if (to == from) straight_on += going_on * collision.direction.z;
    if constexpr ((Physics::features & feature::fission) != 0) {
      if (collision.offspring == 0) continue;
      const FissionNeutron<float> born = physics.template emit_fission_neutron<PortableMath, float>(
          true, Physics::traits.has_groups ? number : collision.parent,
          [&](bool /*mask*/) { return words.uniforms(); });
      transfer[group_at(edges, born.energy)] += each * collision.offspring;
    }
  }
  straight_on = std::clamp(straight_on, 0.0, 0.9 * each * collisions);
  constants.total[from] += each * collisions - straight_on;
  transfer[from] -= straight_on;
}

template <class Physics>
GroupConstants sample_constants(const Physics& physics, std::uint32_t features,
                                std::uint32_t number, const std::vector<double>& edges) {
  const std::size_t groups = edges.size() - 1;
  GroupConstants constants{std::vector<double>(groups), std::vector<double>(groups),
                           std::vector<double>(groups * groups)};
  for (std::size_t group = 0; group < groups; ++group) {
    if constexpr (std::is_same_v<Physics, ContinuousNeutron>) {
      // The energies are even in lethargy, and enough that one resonance does not decide.
      constexpr int energies = 32;
      const double top = group == 0 ? std::min(edges[1], 1e-4) : edges[group + 1];
      const double span = portable_log(top / std::max(edges[group], 2e-5));
      for (int i = 0; i < energies; ++i)
        add_collisions(physics, features, number,
                       narrow(top * portable_exp(-span * (i + 0.5) / energies)), 1.0 / energies,
                       edges, constants);
      continue;
    }
    const double low = edges[group], width = edges[group + 1] - low;
    const bool is_xray = Physics::particle == Particle::xray;
    const int energies = is_xray ? 1 : std::min(static_cast<int>(width), 8);
    for (int i = 0; i < energies; ++i) {
      const double top = group + 1 == groups ? 1 : 0.6;
      const double energy = low + (is_xray ? top * width : std::floor(width * i / energies) + 0.5);
      add_collisions(physics, features, number, narrow(energy * (1 - 1e-6)), 1.0 / energies, edges,
                     constants);
    }
  }
  return constants;
}

template <class Geometry>
std::vector<SourceRay> source_rays(const Survey& survey, const Geometry& geometry,
                                   TableStore& tables) {
  const Scenario& scenario = survey.scenario;
  const Beam beam = make_beam(scenario, scenario.source, survey.frame, tables);
  const Mix mix = make_mix(scenario, survey.frame, tables);
  // Light spreads out at once, while other rays carry on to far parts of the mesh.
  const bool is_lone = mix.count == 0 && beam.spot == Spot::point &&
                       beam.spread == Spread::parallel && beam.energies.count == 0;
  const int count = is_lone ? 1 : (scenario.particle == Particle::optical ? 2048 : 16'384);
  FixedWords words;
  std::vector<SourceRay> rays;
  for (int i = 0; i < count; ++i) {
    const auto [ray, way_back, energy, time, view] =
        emit<true, PortableMath, float>(beam, mix, mix.count > 0, true, std::ref(words));
    typename Geometry::template Location<float> location{};
    const Approach<float> approach =
        geometry.template start<PortableMath>(true, location, ray.point, ray.direction);
    if (approach.missed != 0) continue;
    rays.push_back({widen(location.point()), widen(ray.direction),
                    survey.scenario.particle == Particle::optical
                        ? excitation
                        : group_at(survey.energy_edges, energy),
                    time + approach.distance * slowness_of_flight_in(scenario, scenario.source)});
  }
  return rays;
}

template <class Geometry>
std::optional<Point> entry_into(const Geometry& geometry, const Point& from, const Point& toward) {
  typename Geometry::template Location<float> location{};
  if (geometry.template start<PortableMath>(true, location, narrow(from), narrow(toward)).missed !=
      0)
    return std::nullopt;
  return widen(location.point());
}

}  // namespace

Survey::Survey(const Scenario& surveyed)
    : scenario(surveyed),
      frame(frame_of(scenario)),
      media(media_of(scenario)),
      energy_edges(energy_edges_of(scenario)) {
  with_geometry(scenario, frame, media, tables_, [&](const auto& geometry) {
    medium_at = [geometry](const Vec3<float>& point) { return geometry.medium_at(point); };
    rays = source_rays(*this, geometry, tables_);
    entry_of = [own = without_beam(geometry)](const Point& from, const Point& toward) {
      return entry_into(own, from, toward);
    };
  });
  if (is_fluorescent(scenario)) fluorescence.emplace(*this);
  const std::uint32_t features = has_multiplicity(scenario.materials) ? feature::multiplicity : 0;
  const auto sample_with = [&](const auto& physics) {
    sample_ = [this, physics, features](std::uint32_t medium) {
      return sample_constants(physics, features, medium, energy_edges);
    };
  };
  if (scenario.particle == Particle::xray) sample_with(make_xray(scenario, media, tables_));
  if (is_continuous(scenario)) sample_with(make_continuous(scenario, media, tables_));
  if (has_groups(scenario)) sample_with(make_neutron(scenario, media, tables_));
}

std::pair<const GroupConstants*, double> Survey::constants_of(std::uint32_t medium) {
  const double density = scenario.particle == Particle::xray ? media[medium].density : 1;
  if (density == 0) return {nullptr, 0};
  const auto [entry, is_new] = by_material_.try_emplace(media[medium].material);
  if (is_new) entry->second = {sample_(medium), density};
  return {&entry->second.first, density / entry->second.second};
}

}  // namespace mcsim::importance
