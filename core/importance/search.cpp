// The search solves for the fluence, and then for the importance, on a mesh that it refines where
// the two together say that histories matter.
#include "core/importance/search.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

#include "core/importance/landmarks.hpp"
#include "core/scenario/steering.hpp"

namespace mcsim::importance {
namespace {

/// The logarithm to base 2 of a positive number, within 0.09.
double rough_octaves(double value) {
  return static_cast<double>(std::bit_cast<std::int64_t>(value) >> 32) * 0x1p-20 - 1023;
}

/// The solution on one mesh.
struct Solution {
  Solution(Survey& survey, const std::vector<Target>& targets, Mesh mesh, const TimeSlices& slices,
           int threads)
      : matter(survey, std::move(mesh)) {
    const RoughTransport transport(survey, matter, slices, threads);
    fluence = transport.forward();
    importance = transport.adjoint(response_of(targets, survey, matter, slices, fluence));
    at_source = transport.mean_at_source(importance);
  }

  Matter matter;
  TimeFields fluence, importance;
  double at_source = 0;
};

/// By how many octaves `field` changes across a cell along an axis, from its steeper side. The step
/// to a neighbour is shared between the two by their widths, unless the cell `takes_all`.
double octaves_across(const Mesh& mesh, const Field& field, const Cell& cell, int axis,
                      bool takes_all = false) {
  double steepest = 0;
  for (const int way : {-1, 1}) {
    const std::size_t index = cell.index[axis] + way;
    if (index >= mesh.count(axis)) continue;
    const double other = field[cell.number + way * mesh.stride(axis)];
    if (!(other > 0)) continue;
    const double step = std::abs(rough_octaves(other) - rough_octaves(field[cell.number]));
    const double share =
        takes_all ? 1 : cell.width[axis] / (cell.width[axis] + mesh.width(axis, index));
    steepest = std::max(steepest, 2 * step * share);
  }
  return steepest;
}

/// The same for the importance, as far as a coarse mesh can tell. An opaque cell hides what happens
/// within it, so there any change in the fluence counts too.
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
  }
  return slabs;
}

/// Histories may be in cells that the mesh takes to be outside, so those near the surface get the
/// value of an inner neighbour.
void extend_outward(const Matter& matter, std::span<float> values) {
  constexpr int layers = 2;
  const Mesh& mesh = matter.mesh;
  std::vector<bool> known(mesh.cells());
  for (std::size_t cell = 0; cell < mesh.cells(); ++cell) known[cell] = matter.is_inside(cell);
  for (int layer = 0; layer < layers; ++layer) {
    const std::vector<bool> inner = known;
    for_each_cell(mesh, [&](const Cell& cell) {
      for (int face = 0; face < 6 && !known[cell.number]; ++face) {
        const int axis = face / 2, way = face % 2 * 2 - 1;
        const std::size_t other = cell.number + way * mesh.stride(axis);
        if (cell.index[axis] + way >= mesh.count(axis) || !inner[other]) continue;
        known[cell.number] = true;
        values[cell.number] = values[other];
      }
    });
  }
}

/// Keeps three bits, since more would only make the result's file larger.
float rounded(double importance) {
  const float limited = narrow(std::clamp(importance, 1.0 / WeightWindows::heaviest, 0x1p72));
  return std::bit_cast<float>((std::bit_cast<std::uint32_t>(limited) + (1U << 20)) & ~0U << 21);
}

/// A run that names no result must serve all of them, with the histories that it was given. So none
/// is left with fewer than in a plain run, and the targets do not share one population.
double for_every_result(double importance, std::size_t targets) {
  return std::max(importance * std::min(importance, std::sqrt(static_cast<double>(targets))), 1.0);
}

double path_between_looks(const Matter& matter, std::size_t group, const Field& importance,
                          const Cell& cell) {
  double reach = infinity;
  for (int axis = 0; axis < 3; ++axis) {
    if (matter.mesh.is_endless(axis)) continue;
    const double octaves =
        importance[cell.number] > 0 ? octaves_across(matter.mesh, importance, cell, axis) : 0;
    reach = std::min(reach, 0.7 * cell.width[axis] / std::max(octaves, 0.25));
  }
  // A history that scatters needs a longer path to get as far, and loses weight on the way.
  const double path = 0.7 * reach * std::max(1.0, reach * matter.within[group][cell.number]);
  return std::min({path, 0.7 / std::max(matter.absorption[group][cell.number], 1e-30), 1e20});
}

ImportanceMap map_of(const Survey& survey, const Solution& solution, const TimeSlices& slices,
                     std::size_t targets) {
  const Matter& matter = solution.matter;
  const bool names_none = targets_of(survey.scenario).empty();
  ImportanceMap map{matter.mesh.edges, survey.energy_edges, {}, {}, {}};
  const Point origin = origin_in(survey.scenario.geometry, survey.frame);
  for (int axis = 0; axis < 3; ++axis) {
    for (double& edge : map.edges[axis]) edge += origin[axis];
  }
  for (std::size_t slice = 0; slice <= slices.count && slices.count > 1; ++slice)
    map.time_edges.push_back(survey.frame.epoch + slices.start +
                             slices.duration * static_cast<double>(slice));
  for (const GroupFields& by_group : solution.importance) {
    for (std::size_t group = 0; group < by_group.size(); ++group) {
      for_each_cell(matter.mesh, [&](const Cell& cell) {
        const double own = by_group[group][cell.number] / solution.at_source;
        map.importance.push_back(rounded(names_none ? for_every_result(own, targets) : own));
        map.paths.push_back(
            narrow(std::min(path_between_looks(matter, group, by_group[group], cell),
                            0.5 * slices.duration / matter.slowness[cell.number])));
      });
      for (std::vector<float>* values : {&map.importance, &map.paths})
        extend_outward(matter, std::span(*values).last(matter.mesh.cells()));
    }
  }
  return map;
}

std::optional<ImportanceMap> search(const Scenario& scenario,
                                    const std::function<bool()>& wants_stop, int threads) {
  constexpr int most_meshes = 8;
  const std::vector<Target> targets = targets_in(scenario);
  Survey survey(scenario);
  if (targets.empty() || survey.rays.empty()) return even_importance(scenario);
  const TimeSlices slices = time_slices_of(survey, targets);
  const std::size_t most_cells = slices.count > 1 ? 12'000 : 40'000;
  Mesh mesh = first_mesh(landmarks_of(survey, targets), 4000);
  for (int round = 1;; ++round) {
    if (wants_stop && wants_stop()) return std::nullopt;
    const std::size_t cells = mesh.cells();
    const Solution solution(survey, targets, mesh, slices, threads);
    if (round < most_meshes && 3 * cells < 2 * most_cells) {
      mesh = refined(mesh, slabs_of(solution),
                     std::min(most_cells, std::max<std::size_t>(7 * cells / 2, 4000)));
      if (10 * mesh.cells() > 11 * cells) continue;
    }
    const bool is_sound = solution.at_source > 0 && solution.at_source < infinity;
    return is_sound ? map_of(survey, solution, slices, targets.size()) : even_importance(scenario);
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
