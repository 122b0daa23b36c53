#include "core/setup/source_forms.hpp"

#include <algorithm>
#include <cmath>

#include "core/data/alias_table.hpp"
#include "core/scenario/host_functions.hpp"

namespace mcsim {
namespace {

bool is_ring(const Source& source) {
  return source.radius > 0 && (source.inner_radius > 0 || source.sector);
}

bool has_profile(const Source& source) {
  return is_ring(source) || source.stripes || source.pencils || source.map;
}

bool needs_launch_angles(const Source& source) {
  using enum SpreadType;
  constexpr std::array kinds{table, fan, gaussian};
  return source.spread && std::ranges::count(kinds, source.spread->type) > 0;
}

SpotProfile ring_profile(const Source& source) {
  const auto [from, to] = source.sector.value_or(std::array{0.0, 360.0});
  const double hole = source.inner_radius / source.radius, middle = (from + to) / 2;
  SpotProfile profile{};
  profile.kind = SpotProfile::Kind::ring;
  profile.inner_squared = narrow(hole * hole);
  profile.sector_start = narrow(from / 360);
  profile.sector_width = narrow((to - from) / 360);
  profile.sector_middle =
      narrow(Point{cosine_of_degrees(middle), cosine_of_degrees(middle - 90), 0});
  profile.sector_cosine = narrow(cosine_of_degrees((to - from) / 2));
  return profile;
}

SpotProfile striped_profile(const Stripes& stripes) {
  const auto wave = [](const std::array<double, 2>& cycles, double phase) {
    return PlaneWave{narrow(cycles[0]), narrow(cycles[1]), narrow(std::fmod(phase, 360) / 360)};
  };
  SpotProfile profile{};
  profile.kind = SpotProfile::Kind::stripes;
  profile.wave = wave(stripes.cycles, stripes.phase);
  profile.cross_wave = wave(stripes.cross_cycles, stripes.cross_phase);
  profile.depth = narrow(stripes.depth);
  profile.inverse_mean = narrow(1 / stripes.mean_brightness());
  return profile;
}

std::vector<VoxelChoice> voxel_choices(const std::vector<float>& weights) {
  std::vector<std::uint32_t> voxels;
  std::vector<double> shares;
  for (std::size_t voxel = 0; voxel < weights.size(); ++voxel) {
    if (weights[voxel] == 0) continue;
    voxels.push_back(static_cast<std::uint32_t>(voxel));
    shares.push_back(weights[voxel]);
  }
  std::vector<VoxelChoice> choices;
  choices.reserve(voxels.size());
  for (const auto& [keep, other] : alias_table(shares))
    choices.push_back({narrow(keep), voxels[choices.size()], voxels[other]});
  return choices;
}

SpotProfile profile_of(const Scenario& scenario, const Source& source, TableStore& store) {
  if (is_ring(source)) return ring_profile(source);
  if (source.stripes) return striped_profile(*source.stripes);
  SpotProfile profile{};
  if (source.pencils) {
    profile.kind = SpotProfile::Kind::pencils;
    profile.counts = {static_cast<std::uint32_t>((*source.pencils)[0]),
                      static_cast<std::uint32_t>((*source.pencils)[1]), 1};
    return profile;
  }
  const SourceMap& map = source.map.value();
  const auto choices =
      scenario.setup.remembered(map.weights, [&] { return voxel_choices(*map.weights); });
  profile.kind = SpotProfile::Kind::voxels;
  profile.counts = {map.shape[0], map.shape[1], map.shape[2]};
  profile.choices = store.share(*choices, choices);
  profile.choice_count = static_cast<std::uint32_t>(choices->size());
  return profile;
}

/// Bins of the angle from the axis, each of which is even in solid angle.
struct AngleBins {
  std::vector<double> versines, sums{0};

  void add(double versine, double share) {
    versines.push_back(versine);
    sums.push_back(sums.back() + share);
  }
};

/// Cuts the table so finely that it does not matter how a piece is filled.
AngleBins bins_between_angles(const AngularSpread& table) {
  constexpr double least_pieces = 4096;
  const std::vector<double>& angles = table.angles;
  const double span = angles.back() - angles.front();
  AngleBins bins{{versine_of_degrees(angles.front())}};
  for (std::size_t i = 0; i + 1 < angles.size(); ++i) {
    const double width = angles[i + 1] - angles[i];
    const int pieces = width > 0 ? static_cast<int>(std::ceil(least_pieces * width / span)) : 1;
    for (int piece = 0; piece < pieces; ++piece) {
      const double versine = versine_of_degrees(angles[i] + width * (piece + 1) / pieces);
      const double middle = (piece + 0.5) / pieces;
      bins.add(versine, table.intensities.empty() ? table.weights[i] / pieces
                                                  : std::max(versine - bins.versines.back(), 0.0) *
                                                        (table.intensities[i] * (1 - middle) +
                                                         table.intensities[i + 1] * middle));
    }
  }
  return bins;
}

/// Each angle is a bin of no width, and an empty one lies between each two.
AngleBins bins_at_angles(const AngularSpread& table) {
  AngleBins bins{{0}};
  for (std::size_t i = 0; i < table.angles.size(); ++i) {
    bins.add(versine_of_degrees(table.angles[i]), 0);
    bins.add(bins.versines.back(), table.weights[i]);
  }
  return bins;
}

LaunchAngles tabled_angles(const AngularSpread& table, TableStore& store) {
  AngleBins bins = table.weights.size() == table.angles.size() ? bins_at_angles(table)
                                                               : bins_between_angles(table);
  // A uniform may round to 1, and must not then choose an empty bin.
  const double total = bins.sums.back();
  const auto count = std::ranges::lower_bound(bins.sums, total) - bins.sums.begin();
  std::vector<float> versines, starts;
  for (std::ptrdiff_t edge = 0; edge <= count; ++edge) {
    versines.push_back(narrow(bins.versines[edge]));
    starts.push_back(narrow(bins.sums[edge] / total));
  }
  LaunchAngles angles{};
  angles.kind = LaunchAngles::Kind::table;
  angles.versines = store.keep(versines);
  angles.starts = store.keep(starts);
  angles.count = static_cast<std::uint32_t>(count);
  return angles;
}

LaunchAngles launch_angles(const Source& source, const Frame& frame, TableStore& store) {
  const AngularSpread& spread = source.spread.value();
  if (spread.type == SpreadType::table) return tabled_angles(spread, store);
  const Point axis = normalised(source.direction);
  const Point side = length_of(source.edges[0]) > 0 ? normalised(source.edges[0]) : across(axis)[0];
  const Point sideways = cross(axis, side);
  const Point other = length_of(sideways) > 1e-9 ? normalised(sideways) : across(side)[0];
  LaunchAngles angles{};
  if (spread.type == SpreadType::fan) {
    angles.kind = LaunchAngles::Kind::fan;
    angles.u = narrow(frame.vector(cross(side, other)));
    angles.v = narrow(frame.vector(other));
    angles.fan_width = narrow(spread.half_angle / 180);
  } else {
    angles.kind = LaunchAngles::Kind::gaussian;
    angles.u = narrow(frame.vector(side * spread.slopes[0]));
    angles.v = narrow(frame.vector(other * spread.slopes[1]));
  }
  return angles;
}

void set_spread(Beam& beam, const Source& source, const Frame& frame, TableStore& store) {
  const AngularSpread& spread = source.spread.value();
  if (needs_launch_angles(source)) {
    beam.spread = Spread::by_angles;
    beam.angles = store.keep(std::vector{launch_angles(source, frame, store)});
  } else if (spread.type == SpreadType::parallel) {
    beam.spread = spread.focus == infinity ? Spread::parallel : Spread::focused;
    beam.convergence = narrow(1 / spread.focus);
  } else {
    beam.spread = spread.type == SpreadType::lambertian ? Spread::cosine : Spread::cone;
    beam.cone_versine =
        spread.type == SpreadType::cone ? narrow(versine_of_degrees(spread.half_angle)) : 2;
  }
}

/// Straight rays that all lie on hyperboloids have the width of a Gaussian beam at every depth.
/// With z from the waist, one that passes it at the complex offset q is at q (1 + i z / range).
void set_twist(Beam& beam, const Source& source) {
  const double range = source.rayleigh_range.value();
  const double focus = source.focus == infinity ? 0 : source.focus;
  beam.spread = Spread::focused;
  beam.convergence = narrow(focus / (range * range + focus * focus));
  beam.twist = narrow(range / (range * range + focus * focus));
}

bool has_sharp_angles(const AngularSpread& table) {
  if (table.weights.size() == table.angles.size()) return true;
  for (std::size_t i = 0; i < table.weights.size(); ++i) {
    if (table.weights[i] > 0 && table.angles[i] == table.angles[i + 1]) return true;
  }
  return false;
}

/// Returns words for what leaves the source's rays without a probability density, or nothing.
std::string_view sharp_form_of(const Source& source) {
  if (!source.spread) {
    if (source.type == SourceType::line) return "a 'line' with no 'spread'";
    if (source.pencils) return "'pencils' with no 'spread'";
    const bool is_thin =
        source.type == SourceType::disk && is_ring(source) && beam_area(source) == 0;
    return is_thin ? "a ring or a sector of no width" : "";
  }
  const AngularSpread& spread = *source.spread;
  switch (spread.type) {
    case SpreadType::parallel: return "a 'volume' whose 'spread' is 'parallel'";
    case SpreadType::fan: return "a 'fan'";
    case SpreadType::cone: return spread.half_angle == 0 ? "a 'half_angle' of 0" : "";
    case SpreadType::gaussian: return std::ranges::min(spread.slopes) == 0 ? "'slopes' of 0" : "";
    case SpreadType::table: return has_sharp_angles(spread) ? "'weights' at exact 'angles'" : "";
    default: return "";
  }
}

void check_direct_rays(const Scenario& scenario, const Source& source) {
  const std::string_view form = sharp_form_of(source);
  if (form.empty() || scenario.particle == Particle::optical) return;
  for (const Tally& tally : scenario.tallies) {
    if (tally.at.empty() && !tally.panel) continue;
    throw InputError("tallies." + tally.name,
                     "point tallies and images need the density of a source's rays, and there is "
                     "none for " +
                         std::string(form) + "; use a tally with bins");
  }
}

}  // namespace

bool has_rare_form(const Source& source) {
  return has_profile(source) || needs_launch_angles(source) || source.rayleigh_range;
}

void add_forms(Beam& beam, const Scenario& scenario, const Source& source, const Frame& frame,
               TableStore& store) {
  check_direct_rays(scenario, source);
  if (has_profile(source))
    beam.profile = store.keep(std::vector{profile_of(scenario, source, store)});
  if (source.spread) set_spread(beam, source, frame, store);
  if (source.rayleigh_range) set_twist(beam, source);
}

}  // namespace mcsim
