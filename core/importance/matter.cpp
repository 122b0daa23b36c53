#include "core/importance/matter.hpp"

#include <algorithm>
#include <cmath>

#include "core/setup/scales.hpp"

namespace mcsim::importance {
namespace {

/// Points of the unit cube, no two with a coordinate in common, so that thin sheets are met.
std::vector<Point> sample_points(std::size_t cells) {
  const bool is_fine = cells > 6000;
  const int count = is_fine ? 8 : 32;
  const std::array steps = is_fine ? std::array{1, 3, 5} : std::array{1, 7, 13};
  std::vector<Point> points(count);
  for (int i = 0; i < count; ++i) {
    for (int axis = 0; axis < 3; ++axis)
      points[i][axis] = ((i * steps[axis] + 2 * axis) % count + 0.5) / count;
  }
  return points;
}

/// Particles stream through a clear region about as if it scattered them twice across its width.
double clear_resistance(const Mesh& mesh, const Cell& cell) {
  double width = infinity;
  for (int axis = 0; axis < 3; ++axis) {
    if (!mesh.is_endless(axis)) width = std::min(width, cell.width[axis]);
  }
  return 1.5 / width;
}

}  // namespace

Matter::Matter(Survey& survey, Mesh cells)
    : mesh(std::move(cells)),
      volume(mesh.cells()),
      total(survey.groups(), volume),
      within(total),
      absorption(total),
      resistance(total),
      exit_resistance(mesh.cells(), 2),
      slowness(mesh.cells(), 1 / speed_of_light(survey.scenario)) {
  const bool is_light = survey.scenario.particle == Particle::optical;
  const std::vector<Point> points = sample_points(mesh.cells());
  std::vector<std::uint32_t> media;
  for_each_cell(mesh, [&](const Cell& cell) {
    volume[cell.number] = cell.volume();
    media.clear();
    for (const Point& at : points) {
      const auto along = [&](int axis) {
        return narrow(cell.low[axis] + at[axis] * cell.width[axis]);
      };
      const std::uint32_t medium = survey.medium_at({along(0), along(1), along(2)});
      if (medium != no_medium) media.push_back(medium);
    }
    // A cell that the surface only grazes would move the surface out by its whole width.
    if (is_light && media.size() == 1) media.clear();
    add_constituents(survey, media, 1 / static_cast<double>(points.size()));
    if (media.empty()) return;
    if (is_light) return add_light(survey, cell, media);
    add_groups(cell);
  });
  if (survey.fluorescence) dye = survey.fluorescence->on(mesh);
}

/// Adds the next cell, in which each of the `media` stands for the share `each` of the volume.
void Matter::add_constituents(Survey& survey, std::span<const std::uint32_t> media, double each) {
  for (const std::uint32_t medium : media) {
    const HostMedium& host = survey.media[medium];
    const auto own = constituents_.begin() + static_cast<std::ptrdiff_t>(first_.back());
    auto found = std::find_if(own, constituents_.end(), [&](const Constituent& part) {
      return part.material == host.material && part.region == host.region;
    });
    if (found == constituents_.end())
      found = constituents_.insert(found, {host.material, host.region, 0, nullptr, 0});
    found->share += each;
    if (survey.scenario.particle == Particle::optical) continue;
    const auto [constants, density] = survey.constants_of(medium);
    if (constants != nullptr) found->constants = constants;
    found->amount += each * density;
  }
  first_.push_back(constituents_.size());
}

void Matter::add_light_group(const Survey& survey, std::size_t group, const Cell& cell,
                             std::span<const std::uint32_t> media) {
  const double each = 1 / static_cast<double>(media.size());
  const auto resistance_of = [&](std::uint32_t number) {
    const LightRates medium = survey.light_in(group, number);
    return 3.0 * medium.mus * (1 - medium.g) + medium.mua;
  };
  const double least = clear_resistance(mesh, cell);
  const auto clear =
      std::ranges::count_if(media, [&](auto one) { return resistance_of(one) < least / 8; });
  double conduction = 0;
  for (const std::uint32_t number : media) {
    const LightRates medium = survey.light_in(group, number);
    absorption[group][cell.number] += each * medium.mua;
    within[group][cell.number] += each * medium.mus * (1 - medium.g);
    const double own = resistance_of(number);
    conduction += each / (own < least / 8 ? least / (each * static_cast<double>(clear)) : own);
  }
  total[group][cell.number] = absorption[group][cell.number] + within[group][cell.number];
  resistance[group][cell.number] = 1 / conduction;
}

void Matter::add_light(const Survey& survey, const Cell& cell,
                       std::span<const std::uint32_t> media) {
  for (std::size_t group = 0; group < groups(); ++group)
    add_light_group(survey, group, cell, media);
  const double each = 1 / static_cast<double>(media.size());
  double index = 0;
  for (const std::uint32_t number : media) index += each * survey.media[number].n;
  slowness[cell.number] *= index;
  // Reflection at the surface raises it. This is a line through the values for indices of 1 and 1.4
  // (Haskell and others 1994).
  const double step = index / survey.media[surroundings(survey.scenario)].n - 1;
  if (survey.scenario.geometry.fresnel)
    exit_resistance[cell.number] *= 1 + 4.9 * std::max(step, 0.0);
}

void Matter::add_groups(const Cell& cell) {
  const std::size_t number = cell.number;
  for (std::size_t group = 0; group < groups(); ++group) {
    for (const auto& [material, region, share, constants, amount] : constituents(number)) {
      if (constants == nullptr) continue;
      total[group][number] += amount * constants->total[group];
      absorption[group][number] += amount * constants->absorption[group];
      within[group][number] += amount * constants->transfer[group * groups() + group];
    }
    // Fission could otherwise leave the equations with no solution.
    within[group][number] = std::min(within[group][number], 0.9999 * total[group][number]);
    resistance[group][number] = std::max(total[group][number] + 2 * within[group][number],
                                         clear_resistance(mesh, cell) / 16);
  }
}

bool Matter::is_exit(const Cell& cell, int axis, int side) const {
  if (cell.index[axis] == (side == 0 ? 0 : mesh.count(axis) - 1)) return !mesh.closed[axis][side];
  return !is_inside(side == 0 ? cell.number - mesh.stride(axis) : cell.number + mesh.stride(axis));
}

}  // namespace mcsim::importance
