#include "core/scenario/solids.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace mcsim {
namespace {

void visit_solids(std::span<const Solid> solids, std::string_view outer_name,
                  std::set<std::pair<const Part*, std::string_view>>& seen,
                  const std::function<void(FoundSolid)>& visit) {
  for (const Solid& solid : solids) {
    const std::string_view name = solid.name.empty() ? outer_name : solid.name;
    if (!solid.placement) {
      visit({&solid, name});
      continue;
    }
    for (const Part* part : solid.placement->parts()) {
      if (part && seen.emplace(part, name).second) visit_solids(part->solids, name, seen, visit);
    }
  }
}

}  // namespace

Part make_part(std::string name, std::vector<Solid> solids) {
  Part part{std::move(name), std::move(solids)};
  for (const Solid& solid : part.solids) {
    part.bounds = hull_of(part.bounds, bounds_of(solid.shape));
    part.thinnest = std::min(part.thinnest, thinnest_width(solid));
    ++part.solid_count;
    if (!solid.placement) continue;
    const std::size_t own_depth = std::holds_alternative<Lattice>(solid.placement->content) ? 1 : 0;
    part.lattice_depth = std::max(part.lattice_depth, own_depth);
    for (const Part* inner : solid.placement->parts()) {
      if (inner == nullptr) continue;
      part.solid_count += inner->solid_count;
      part.part_depth = std::max(part.part_depth, inner->part_depth + 1);
      part.lattice_depth = std::max(part.lattice_depth, inner->lattice_depth + own_depth);
    }
  }
  return part;
}

std::pair<std::size_t, Point> Lattice::cell_at(const Point& point) const {
  const Point own = point - first;
  const double slant = type == LatticeType::hexagonal ? 0.5 : 0;
  const double layer = pitch[2] > 0 ? std::floor(own[2] / pitch[2] + 0.5) : 0;
  Point index{}, offset{infinity, 0, 0};
  for (const double row : {std::floor(own[1] / pitch[1]) + 1, std::floor(own[1] / pitch[1])}) {
    const double x = own[0] - slant * row * pitch[0], column = std::floor(x / pitch[0] + 0.5);
    const Point from_centre{x - column * pitch[0], own[1] - row * pitch[1], 0};
    if (length_of(from_centre) >= length_of(offset)) continue;
    index = {column, row, layer};
    offset = from_centre;
  }
  offset[2] = own[2] - layer * pitch[2];
  std::size_t cell = 0;
  for (int axis = 2; axis >= 0; --axis) {
    if (index[axis] < 0 || index[axis] >= counts[axis]) return {0, offset};
    cell = cell * counts[axis] + static_cast<std::size_t>(index[axis]);
  }
  return {cells.empty() ? 1 : cells[cell], offset};
}

Point Lattice::half_cell() const {
  return {pitch[0] / 2, type == LatticeType::hexagonal ? pitch[1] * 2 / 3 : pitch[1] / 2,
          pitch[2] > 0 ? pitch[2] / 2 : infinity};
}

std::vector<const Part*> Placement::parts() const {
  if (const auto* part = std::get_if<PartPointer>(&content)) return {part->get()};
  std::vector<const Part*> parts;
  for (const auto& [word, part] : std::get<Lattice>(content).key) parts.push_back(part.get());
  return parts;
}

Box Placement::bounds() const {
  const auto* part = std::get_if<PartPointer>(&content);
  return pose.outer_box(part ? (*part)->bounds : std::get<Lattice>(content).bounds);
}

FoundSolid find_solid(const Solid& entry, const Point& point) {
  if (!contains(entry.shape, point)) return {};
  if (!entry.placement) return {&entry, entry.name};
  const Point own = entry.placement->pose.own_point(point);
  const auto [part, inner] = std::visit(
      Overloaded{[&](const PartPointer& one) { return std::pair(one.get(), own); },
                 [&](const Lattice& lattice) {
                   const auto [place, from_centre] = lattice.cell_at(own);
                   return std::pair(place == 0 ? nullptr : lattice.key[place - 1].second.get(),
                                    from_centre);
                 }},
      entry.placement->content);
  FoundSolid found = part ? find_solid(part->solids, inner) : FoundSolid{};
  if (found.name.empty()) found.name = entry.name;
  return found;
}

FoundSolid find_solid(const std::vector<Solid>& solids, const Point& point) {
  for (auto entry = solids.rbegin(); entry != solids.rend(); ++entry) {
    if (const FoundSolid found = find_solid(*entry, point); found.solid) return found;
  }
  return {};
}

void for_each_solid(std::span<const Solid> solids, const std::function<void(FoundSolid)>& visit) {
  std::set<std::pair<const Part*, std::string_view>> seen;
  visit_solids(solids, {}, seen, visit);
}

double thinnest_width(const Solid& solid) {
  if (!solid.placement) return thinnest_width(solid.shape);
  const auto* lattice = std::get_if<Lattice>(&solid.placement->content);
  double least = lattice ? 2 * std::ranges::min(lattice->half_cell()) : infinity;
  for (const Part* part : solid.placement->parts())
    least = std::min(least, part ? part->thinnest : infinity);
  return least;
}

bool is_plain(const std::vector<Solid>& solids) {
  return std::ranges::all_of(
      solids, [](const Solid& solid) { return !solid.placement && is_plain(solid.shape); });
}

}  // namespace mcsim
