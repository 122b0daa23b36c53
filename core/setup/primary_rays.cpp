#include "core/setup/primary_rays.hpp"

#include <algorithm>
#include <cmath>

#include "core/data/xray/cross_sections.hpp"
#include "core/data/xray/spectra.hpp"
#include "core/kernel/source/direct_ray.hpp"
#include "core/scenario/host_functions.hpp"
#include "core/setup/scales.hpp"

namespace mcsim {

PrimaryRays::PrimaryRays(const Scenario& scenario, const Tally& tally, const Source& source,
                         const PathFinder& paths)
    : scenario_(scenario),
      panel_(tally.panel.value()),
      paths_(paths),
      given_{frame_at(source).origin, frame_at(source).axes},
      beam_(make_centred_beam(scenario, source, frame_at(source), tables_)),
      view_(make_panel(scenario, {}, tally, tables_)) {
  make_nodes(tally, source);
  const auto add_attenuations = [&](const XrayProperties& matter, double density) {
    std::vector<double>& row = attenuations_.emplace_back();
    for (const Node& node : nodes_)
      row.push_back(cross_sections_of(matter.mass_fractions, narrow(node.energy)).total() *
                    density * scenario.length_unit.in_cm());
  };
  for (const Material& material : scenario.materials) add_attenuations(material.xray, 1);
  if (source.bowtie)
    add_attenuations(source.bowtie->material.xray, source.bowtie->material.xray.density);
  for (Node& node : nodes_) {
    const double signal =
        view_.signal != nullptr ? on_curve(true, view_.signal, narrow(node.energy)) : 1;
    node.share *=
        signal * (view_.counts_particles ? mean_energy(scenario.source) / node.energy : 1);
    if (!tally.response) node.energy *= signal;
  }
}

void PrimaryRays::make_nodes(const Tally& tally, const Source& source) {
  std::vector<double> cuts = tally.response ? tally.response->energies : std::vector<double>{};
  for (const Axis& axis : tally.axes) {
    for (std::uint64_t edge = 0; edge <= axis.count; ++edge) cuts.push_back(axis.edge(edge));
  }
  for (const Material& material : scenario_.materials) add_edges(material.xray, cuts);
  if (source.bowtie) add_edges(source.bowtie->material.xray, cuts);
  if (panel_.scintillator) add_edges(panel_.scintillator->material.xray, cuts);
  if (panel_.grid) add_edges(panel_.grid->material.xray, cuts);
  for (const auto& [energy, share] : spectrum_nodes(source.spectrum.bins, cuts)) {
    FoundBin<float> found{0, share > 1e-15};
    found.add(view_.energy, view_.energy.table != nullptr, narrow(energy));
    if (!found.inside) continue;
    const auto [strips, gaps, scintillator] = view_.matter(true, narrow(energy));
    nodes_.push_back({share * share_of_histories(scenario_, source),
                      energy,
                      static_cast<std::uint32_t>(found.bin / panel_.pixel_count()),
                      {strips, gaps, scintillator}});
  }
}

void PrimaryRays::move_to(const Pose& motion) {
  source_ = motion.holding(given_);
  place_ = pose_of(panel_, scenario_.source, motion);
}

std::optional<Point> PrimaryRays::landing(const Ray<float>& ray) const {
  const Point from = place_.own_point(source_.outer_point(widen(ray.point)));
  const Point heading = place_.own_vector(source_.outer_vector(widen(ray.direction)));
  if (!(from[2] * heading[2] < 0)) return std::nullopt;
  return from + heading * (-from[2] / heading[2]);
}

PrimaryRays::Window PrimaryRays::window() const {
  Box field = no_space;
  const float rise = beam_.cone_versine, tangent = std::sqrt(rise * (2 - rise)) / (1 - rise);
  const bool is_cone = beam_.spread == Spread::cone && rise < 0.9F;
  for (int corner = 0; corner < 4; ++corner) {
    const Vec3<float> side{corner % 2 == 0 ? -1.F : 1.F, corner < 2 ? -1.F : 1.F, 0};
    Ray<float> ray =
        beam_.ray_from<PortableMath>(side * (beam_.spot == Spot::gaussian ? 4.F : 1.F));
    if (beam_.spread == Spread::collimated) ray = {{}, beam_.axis + ray.point};
    if (is_cone) ray.direction = beam_.axis + side * tangent;
    const bool is_bounded = dot(beam_.across_w, beam_.across_w) == 0 &&
                            beam_.spread != Spread::cosine && beam_.spread != Spread::by_angles &&
                            (beam_.spread != Spread::cone || is_cone);
    const std::optional<Point> point = is_bounded ? landing(ray) : std::nullopt;
    if (point || !is_pencil()) field = point ? hull_of(field, {*point, *point}) : all_space;
  }
  const Point half{panel_.size[0] / 2, panel_.size[1] / 2, 0};
  field = intersection_of(field, {half * -1, half});
  return {{{field.min[0], field.max[0]}, {field.min[1], field.max[1]}}};
}

void PrimaryRays::add(double u, double v, double area, std::uint32_t key, Scratch& scratch,
                      std::span<double> sums) const {
  const Point target = place_.outer_point({u, v, 0});
  HashedStream<float> random(key);
  const DirectRay direct =
      is_pencil() ? DirectRay{{{}, beam_.axis}, 0, 1, false}
                  : direct_ray<PortableMath>(beam_, narrow(source_.own_point(target)),
                                             [&](bool mask) { return random.words(mask); });
  const Point from = source_.outer_point(widen(direct.ray.point));
  const double distance = length_of(target - from);
  if (!(direct.density > 0 && distance > 0) ||
      distance / speed_of_light(scenario_) > scenario_.cutoff.time)
    return;
  const Point heading = place_.own_vector(target - from) * (1 / distance);
  double weight = is_pencil() ? 1 : area * direct.density * std::abs(heading[2]);
  if (direct.spreads) weight /= distance * distance;

  auto& [amounts, depths] = scratch;
  amounts.assign(attenuations_.size(), 0);
  paths_(from, target, std::span(amounts).first(scenario_.materials.size()));
  if (beam_.bowtie != nullptr) {
    amounts.back() = beam_.bowtie->thickness_toward<PortableMath>(true, direct.ray.direction);
    weight *= beam_.bowtie->inverse_share;
  }
  depths.assign(nodes_.size(), 0);
  for (std::size_t material = 0; material < amounts.size(); ++material) {
    const double amount = amounts[material];
    for (std::size_t node = 0; amount > 0 && node < depths.size(); ++node)
      depths[node] += amount * attenuations_[material][node];
  }
  for (double& depth : depths) depth = decay(std::max(depth, 0.0));

  const auto own = view_.paths<PortableMath>(narrow(u), narrow(heading));
  const PanelPaths<double> way{own.secant,         own.in_grid,         own.least_in_strips,
                               own.most_in_strips, own.chance_of_least, own.chance_of_most};
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    const Node& node = nodes_[i];
    const double signal =
        weight * node.share * depths[i] *
        view_.stops<PortableMath>(way, node.matter, [](double depth) { return decay(depth); });
    sums[node.bin] += signal;
    sums.back() += signal * node.energy;
  }
}

}  // namespace mcsim
