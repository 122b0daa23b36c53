#include "core/importance/windows.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

namespace mcsim::importance {
namespace {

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

/// Raises each cell to a share of its best neighbour. A coarse cell has the importance of its
/// middle, and a history that only dips into it would come back far too heavy.
void soften_steps(const Matter& matter, Field& importance) {
  constexpr double steepest = 6;
  const Mesh& mesh = matter.mesh;
  const Field own = importance;
  for_each_cell(mesh, [&](const Cell& cell) {
    for (int axis = 0; axis < 3; ++axis) {
      if (cell.index[axis] == 0) continue;
      const std::size_t before = cell.number - mesh.stride(axis);
      if (!matter.is_inside(cell.number) || !matter.is_inside(before)) continue;
      importance[cell.number] = std::max(importance[cell.number], own[before] / steepest);
      importance[before] = std::max(importance[before], own[cell.number] / steepest);
    }
  });
}

/// Rounds to three bits, since more would only make the result's file larger.
float rounded(double importance) {
  const float limited = narrow(std::min(importance, 0x1p72));
  return std::bit_cast<float>((std::bit_cast<std::uint32_t>(limited) + (1U << 20)) & ~0U << 21);
}

/// A run that names no result must serve all of them, with the histories that it was given. So none
/// is left with fewer than in a plain run, and the targets do not share one population.
double for_every_result(double importance, std::size_t targets) {
  return std::max(importance * std::min(importance, std::sqrt(static_cast<double>(targets))), 1.0);
}

/// Returns how far a history may go before it checks its window again, which is about as far as
/// changes its importance or its weight by a factor of 2.
double path_between_checks(const Matter& matter, std::size_t group, const Field& importance,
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

/// A dye's photons take their weight from the window that the exciting light last checked.
double path_in(const Matter& matter, std::size_t group, const GroupFields& importance,
               const Cell& cell) {
  const double own = path_between_checks(matter, group, importance[group], cell);
  if (!matter.has_dye() || group == emission || matter.dye.rate[cell.number] == 0) return own;
  return std::min(own, path_between_checks(matter, group, importance[emission], cell));
}

/// The weight that a dye emits for each unit that excites it, as the windows of the two groups have
/// it where the photons that matter are made.
double emitted_weight_of(const Solution& solution) {
  const Matter& matter = solution.matter;
  double before = 0, after = 0;
  for (std::size_t slice = 0; slice < solution.fluence.size(); ++slice) {
    for (std::size_t cell = 0; cell < matter.dye.rate.size(); ++cell) {
      const double photons =
          solution.fluence[slice][excitation][cell] * matter.dye.rate[cell] * matter.volume[cell];
      before += photons * solution.importance[slice][excitation][cell];
      after += photons * solution.importance[slice][emission][cell];
    }
  }
  return after > 0 ? std::min(before / after, 1.0) : solution.emitted;
}

/// From one group's importance, over its mean at the source, to that of its windows.
class WindowScale {
 public:
  WindowScale(const Survey& survey, const Solution& solution, const std::vector<Target>& targets,
              std::size_t group)
      : targets_(targets_of(survey.scenario).empty() ? targets.size() : 0) {
    if (!survey.fluorescence || group != emission) return;
    // Emitted light has the limits of the source's own, but in proportion to the dye's strength.
    unit_ = std::clamp(solution.emitted, 0x1p-60, 1.0);
    const auto is_of_emission = [](const Target& target) { return target.takes(emission); };
    if (std::ranges::none_of(targets, is_of_emission)) least_ = 0.25;
  }

  [[nodiscard]] float operator()(double importance) const {
    const double own = importance * unit_;
    return rounded(std::max(targets_ > 0 ? for_every_result(own, targets_) : own, least_) / unit_);
  }

 private:
  std::size_t targets_;  ///< This is 0 if the run names its targets.
  double unit_ = 1, least_ = 1.0 / WeightWindows::heaviest;
};

}  // namespace

ImportanceMap map_of(const Survey& survey, const Solution& solution, const TimeSlices& slices,
                     const std::vector<Target>& targets) {
  const Matter& matter = solution.matter;
  ImportanceMap map{matter.mesh.edges, survey.energy_edges, {}, {}, {}};
  if (matter.has_dye()) map.emitted_weight = emitted_weight_of(solution);
  const Point origin = origin_in(survey.scenario.geometry, survey.frame);
  for (int axis = 0; axis < 3; ++axis) {
    for (double& edge : map.edges[axis]) edge += origin[axis];
  }
  if (slices.count > 1) map.time_edges = slices.edges(survey.frame.epoch);
  for (const GroupFields& by_group : solution.importance) {
    for (std::size_t group = 0; group < by_group.size(); ++group) {
      Field importance = by_group[group];
      soften_steps(matter, importance);
      const WindowScale scale(survey, solution, targets, group);
      for_each_cell(matter.mesh, [&](const Cell& cell) {
        map.importance.push_back(scale(importance[cell.number] / solution.at_source));
        map.paths.push_back(narrow(std::min(path_in(matter, group, by_group, cell),
                                            0.5 * slices.duration / matter.slowness[cell.number])));
      });
      for (std::vector<float>* values : {&map.importance, &map.paths})
        extend_outward(matter, std::span(*values).last(matter.mesh.cells()));
    }
  }
  return map;
}

}  // namespace mcsim::importance
