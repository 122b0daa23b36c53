// The search solves for the fluence, and then for the importance, on a mesh that it refines where
// the two together say that histories matter.
#include "core/importance/search.hpp"

#include <algorithm>
#include <cmath>

#include "core/importance/landmarks.hpp"
#include "core/importance/windows.hpp"
#include "core/scenario/steering.hpp"

namespace mcsim::importance {
namespace {

/// The octaves of importance across a cell, as far as a coarse mesh can tell. An opaque cell hides
/// what happens within it, so there any change in the fluence counts too.
double octaves_to_resolve(const Matter& matter, std::size_t group, const Field& fluence,
                          const Field& importance, const Cell& cell, int axis) {
  const Mesh& mesh = matter.mesh;
  if (mesh.is_endless(axis)) return 0;
  const double removal = matter.total[group][cell.number] - matter.within[group][cell.number];
  const double decay_lengths =
      cell.width[axis] * std::sqrt(matter.resistance[group][cell.number] * removal);
  if (mesh.count(axis) == 1) return decay_lengths;
  const double own = octaves_across(mesh, importance, cell, axis);
  if (decay_lengths < 3) return own;
  const double hidden = std::max(octaves_across(mesh, importance, cell, axis, true),
                                 octaves_across(mesh, fluence, cell, axis, true));
  return std::max(own, std::min(hidden, decay_lengths));
}

Slabs slabs_of(const Solution& solution) {
  const Matter& matter = solution.matter;
  const Mesh& mesh = matter.mesh;
  Slabs slabs;
  for (int axis = 0; axis < 3; ++axis) slabs[axis].resize(mesh.count(axis));
  double all = 0;
  for (std::size_t field = 0; field < solution.fluence.size() * matter.groups(); ++field) {
    const std::size_t slice = field / matter.groups(), group = field % matter.groups();
    const Field& importance = solution.importance[slice][group];
    for_each_cell(mesh, [&](const Cell& cell) {
      const double total = matter.total[group][cell.number];
      const double collisions = total * cell.volume() *
                                solution.fluence[slice][group][cell.number] *
                                importance[cell.number];
      if (!(collisions > 0)) return;
      all += collisions;
      for (int axis = 0; axis < 3; ++axis) {
        const double depth = total * cell.width[axis];
        const double octaves = octaves_to_resolve(matter, group, solution.fluence[slice][group],
                                                  importance, cell, axis);
        Slab& slab = slabs[axis][cell.index[axis]];
        slab = {slab.share + collisions, slab.octaves + collisions * std::min(octaves, 16.0),
                slab.depth + collisions * depth};
      }
    });
  }
  for (std::vector<Slab>& along : slabs) {
    for (Slab& slab : along) {
      if (slab.share > 0)
        slab = {slab.share / all, slab.octaves / slab.share, slab.depth / slab.share};
    }
    // Too little gets into an opaque cell, so its neighbours say more of how much it matters.
    const std::vector<Slab> own = along;
    for (std::size_t index = 1; index < own.size(); ++index) {
      along[index].share = std::max(along[index].share, own[index - 1].share / 4);
      along[index - 1].share = std::max(along[index - 1].share, own[index].share / 4);
    }
  }
  return slabs;
}

std::optional<ImportanceMap> search(const Scenario& scenario,
                                    const std::function<bool()>& wants_stop, int threads) {
  constexpr int most_meshes = 8;
  Survey survey(scenario);
  const std::vector<Target> targets = targets_in(survey);
  if (targets.empty() || survey.rays.empty()) return even_importance(scenario);
  const TimeSlices slices = time_slices_of(survey, targets);
  const Landmarks landmarks = landmarks_of(survey, targets);
  // Diffusion is so quick that it can afford cells for each of many detectors.
  const std::size_t more = scenario.particle == Particle::optical
                               ? 3000 * std::min<std::size_t>(landmarks.places.size(), 32)
                               : 5000;
  const std::size_t most_cells = slices.count > 1 ? 12'000 : 35'000 + more;
  Mesh mesh = first_mesh(landmarks, 4000);
  for (int round = 1;; ++round) {
    if (wants_stop && wants_stop()) return std::nullopt;
    const std::size_t cells = mesh.cells();
    const Solution solution(survey, targets, mesh, slices, threads);
    if (round < most_meshes && 3 * cells < 2 * most_cells) {
      Slabs slabs = slabs_of(solution);
      resolve_places(slabs, mesh, landmarks);
      mesh = refined(mesh, slabs, std::min(most_cells, std::max<std::size_t>(7 * cells / 2, 4000)));
      if (10 * mesh.cells() > 11 * cells) continue;
    }
    const bool is_sound = solution.at_source > 0 && solution.at_source < infinity;
    return is_sound ? map_of(survey, solution, slices, targets) : even_importance(scenario);
  }
}

}  // namespace
}  // namespace mcsim::importance

namespace mcsim {

bool resolve_splitting(Scenario& scenario, const std::function<bool()>& wants_stop, int threads) {
  if (!is_steered(scenario) || scenario.splitting->map) return true;
  std::optional<ImportanceMap> map = importance::search(scenario, wants_stop, threads);
  if (!map) return false;
  scenario.splitting->map = std::make_shared<const ImportanceMap>(std::move(*map));
  return true;
}

}  // namespace mcsim
