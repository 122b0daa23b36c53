#include "core/setup/sharing.hpp"

#include <algorithm>

#include "core/setup/footprint.hpp"
#include "core/setup/views.hpp"

namespace mcsim {
namespace {

bool allows_sharing(const Scenario& scenario) {
  // Every history clears a PathLedger, and the cases of a walk are all in memory at once.
  constexpr std::size_t most_materials = 256;
  constexpr double most_bins = 1 << 19;
  const auto* grid = std::get_if<VoxelGrid>(&scenario.geometry.shape);
  if (grid != nullptr && grid->maps.are_given()) return false;
  return scenario.share_paths && !scenario.splitting && !scenario.records &&
         scenario.materials.size() <= most_materials && largest_load(scenario).bins <= most_bins &&
         std::ranges::count(scenario.tallies, Score::jacobian, &Tally::score) == 0 &&
         !tracks_by_woodcock(scenario) && !is_fluorescent(scenario) && !has_cameras(scenario);
}

/// Whether the column sets a key that can change nothing but a material's mua, or only labels rows.
bool is_of_absorption(const SweepColumn& column) {
  std::string_view path = column.name;
  if (path.find('.') == std::string_view::npos) return path != "histories" && path != "batch_size";
  if (path.starts_with("absorbers.")) return true;
  if (!path.starts_with("materials.")) return false;
  for (int step = 0; step < 2; ++step) path.remove_prefix(path.find('.') + 1);
  path = path.substr(0, path.find('.'));
  return path == "mua" || path == "absorbers" || path == "saturation";
}

/// Returns for each axis whether the absorption changes along it, and nothing else does.
std::vector<bool> absorbing_axes(const Scenario& first, const std::vector<SweepAxis>& axes,
                                 const std::vector<OpticalProperties>& optical) {
  // Spheres, and the phases of delays and of birefringence, depend on the wavelength itself.
  const bool has_phases =
      std::ranges::any_of(first.materials,
                          [](const Material& material) {
                            return material.birefringence ||
                                   std::holds_alternative<Mie>(material.phase);
                          }) ||
      std::ranges::any_of(first.tallies, [](const Tally& tally) { return !tally.delays.empty(); });
  std::vector<bool> found(axes.size());
  std::uint64_t stride = first.materials.size();
  for (std::size_t axis = axes.size(); axis-- > 0; stride *= axes[axis].size()) {
    const bool is_wavelength = !first.wavelengths.empty() && axis + 1 == axes.size();
    if ((is_wavelength && has_phases) || !std::ranges::all_of(axes[axis].columns, is_of_absorption))
      continue;
    bool scatters_alike = true, absorbs_alike = true;
    for (std::size_t entry = 0; entry < optical.size() && scatters_alike; ++entry) {
      const OpticalProperties &own = optical[entry],
                              &other = optical[entry - entry / stride % axes[axis].size() * stride];
      scatters_alike = own.mus == other.mus && own.g == other.g && own.n == other.n;
      absorbs_alike = absorbs_alike && own.mua == other.mua;
    }
    found[axis] = scatters_alike && !absorbs_alike;
  }
  return found;
}

}  // namespace

PathSharing plan_sharing(const Scenario& first, const std::vector<SweepAxis>& axes,
                         const std::vector<OpticalProperties>& optical) {
  if (optical.empty()) return {};
  PathSharing sharing{absorbing_axes(first, axes, optical)};
  for (std::size_t axis = 0; axis < axes.size(); ++axis)
    sharing.sharers *= sharing.is_shared[axis] ? axes[axis].size() : 1;
  if (sharing.sharers == 1 || !allows_sharing(first)) return {};

  const std::size_t materials = first.materials.size();
  const auto place_of = [&](std::size_t entry) {
    return group_of(axes, sharing.is_shared, entry / materials) * materials + entry % materials;
  };
  // A walk has the least absorption of its cases in each material.
  std::vector<double> least(optical.size() / sharing.sharers, infinity);
  for (std::size_t entry = 0; entry < optical.size(); ++entry)
    least[place_of(entry)] = std::min(least[place_of(entry)], optical[entry].mua);

  // Flights are sampled for the walk, too coarsely for a case that absorbs within one of them.
  const bool samples_flights = std::ranges::any_of(first.tallies, [](const Tally& tally) {
    return info_of(tally.score).event != EventKind::exit;
  });
  std::vector<bool> varies(materials), may_be_lossless(materials);
  for (std::size_t entry = 0; entry < optical.size(); ++entry) {
    const double walk_mua = least[place_of(entry)], extra = optical[entry].mua - walk_mua;
    if (samples_flights && extra > 2 * (optical[entry].mus + walk_mua)) return {};
    if (extra > 0) varies[entry % materials] = true;
    if (extra > 0 && walk_mua == 0) may_be_lossless[entry % materials] = true;
  }
  // If two materials each absorb nothing at some point, the walk may go on longer than any case.
  if (std::ranges::count(varies, true) > SharedPaths::most_varied ||
      std::ranges::count(may_be_lossless, true) > 1)
    return {};
  for (std::size_t place = 0; place < least.size(); ++place) {
    if (!varies[place % materials]) continue;
    if (place < materials) sharing.materials.push_back(static_cast<MaterialIndex>(place));
    sharing.least_mua.push_back(least[place]);
  }
  return sharing;
}

}  // namespace mcsim
