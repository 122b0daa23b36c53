#include "core/scenario/cells.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

namespace mcsim::csg {
namespace {

int axis_of(const Surface& surface) { return static_cast<int>(surface.kind) % 4; }

Point linear_part(const Quadric& quadric) { return {quadric.x, quadric.y, quadric.z}; }

/// The points with normal . x <= level.
struct Inequality {
  Point normal;
  double level;
};

/// `side` must be one side of a plane.
Inequality inequality_of(const Model& model, const Region& side) {
  const Quadric plane = model.surfaces[side.surface].polynomial();
  const double sign = side.kind == Region::Kind::negative ? 1 : -1;
  return {linear_part(plane) * sign, -sign * plane.constant};
}

Box cut_by_plane(Box box, const Inequality& plane) {
  const auto& [normal, level] = plane;
  for (int axis = 0; axis < 3; ++axis) {
    if (normal[axis] == 0) continue;
    double rest = level;
    for (const int other : {(axis + 1) % 3, (axis + 2) % 3}) {
      if (normal[other] != 0)
        rest -= normal[other] * (normal[other] > 0 ? box.min : box.max)[other];
    }
    if (normal[axis] > 0) box.max[axis] = std::min(box.max[axis], rest / normal[axis]);
    if (normal[axis] < 0) box.min[axis] = std::max(box.min[axis], rest / normal[axis]);
  }
  return box;
}

/// What the inequalities say of the other two coordinates, by Fourier and Motzkin's elimination.
std::vector<Inequality> without_axis(const std::vector<Inequality>& all, int axis) {
  std::vector<Inequality> left;
  for (const Inequality& upper : all) {
    if (upper.normal[axis] == 0) left.push_back(upper);
    for (const Inequality& lower : all) {
      if (upper.normal[axis] <= 0 || lower.normal[axis] >= 0) continue;
      const double up = 1 / upper.normal[axis], down = -1 / lower.normal[axis];
      Inequality sum{upper.normal * up + lower.normal * down,
                     upper.level * up + lower.level * down};
      // Planes that are parallel but for their typed digits are not taken to meet far away.
      for (double& part : sum.normal) {
        if (std::abs(part) < 1e-6 * up * length_of(upper.normal)) part = 0;
      }
      left.push_back(sum);
    }
  }
  return left;
}

/// Narrows a box that has no end by all the planes of an intersection together. One at a time,
/// slanted planes such as a turned hexagon's would never close it.
Box cut_by_planes(const Model& model, const Region& region, Box box) {
  constexpr std::size_t most_planes = 24;  // The work grows as the fourth power.
  if (!has_volume(box) || is_finite(box)) return box;
  std::vector<Inequality> planes;
  for (const Region& part : region.parts) {
    if (!part.is_side() || !model.surfaces[part.surface].is_plane()) continue;
    if (planes.size() < most_planes) planes.push_back(inequality_of(model, part));
  }
  const auto is_upright = [](const Inequality& plane) {
    return std::ranges::count(plane.normal, 0.0) == 2;
  };
  if (std::ranges::all_of(planes, is_upright)) return box;
  for (int axis = 0; axis < 3; ++axis) {
    for (const Inequality& plane :
         without_axis(without_axis(planes, (axis + 1) % 3), (axis + 2) % 3))
      box = cut_by_plane(box, plane);
  }
  return box;
}

/// Narrows the box to the inside of a turned ellipsoid. Any other quadric leaves it as it is.
Box cut_by_ellipsoid(Box box, const Quadric& q, const Point& centre) {
  const std::array<Point, 3> rows{
      {{q.xx, q.xy / 2, q.xz / 2}, {q.xy / 2, q.yy, q.yz / 2}, {q.xz / 2, q.yz / 2, q.zz}}};
  const std::array cofactors{cross(rows[1], rows[2]), cross(rows[2], rows[0]),
                             cross(rows[0], rows[1])};
  const double determinant = dot(rows[0], cofactors[0]);
  // A turned cylinder has a determinant of 0, but for its typed digits.
  if (!(q.xx > 0 && cofactors[2][2] > 0 && determinant > 1e-6 * q.xx * q.yy * q.zz)) return box;
  Point middle{};
  for (int axis = 0; axis < 3; ++axis)
    middle[axis] = -dot(cofactors[axis], linear_part(q)) / (2 * determinant);
  for (int axis = 0; axis < 3; ++axis) {
    const double half =
        std::sqrt(std::max(-q.value(middle), 0.0) * cofactors[axis][axis] / determinant);
    box.min[axis] = std::max(box.min[axis], centre[axis] + middle[axis] - half);
    box.max[axis] = std::min(box.max[axis], centre[axis] + middle[axis] + half);
  }
  return box;
}

/// Narrows the box to the negative side of a quadric.
Box cut_by_quadric(Box box, const Quadric& quadric, const Point& centre) {
  if (quadric.xy != 0 || quadric.yz != 0 || quadric.xz != 0)
    return cut_by_ellipsoid(box, quadric, centre);
  const Point squares{quadric.xx, quadric.yy, quadric.zz}, slopes = linear_part(quadric);
  const auto least_along = [&](int axis) {
    const double a = squares[axis], b = slopes[axis];
    const auto at = [&](double x) { return a == 0 ? (b == 0 ? 0 : b * x) : (a * x + b) * x; };
    const double low = box.min[axis] - centre[axis], high = box.max[axis] - centre[axis];
    return a > 0 ? at(std::clamp(-b / (2 * a), low, high)) : std::min(at(low), at(high));
  };
  for (int axis = 0; axis < 3 && has_volume(box); ++axis) {
    const double a = squares[axis], middle = -slopes[axis] / (2 * a);
    if (!(a > 0)) continue;
    const double rest =
        quadric.constant + least_along((axis + 1) % 3) + least_along((axis + 2) % 3);
    const double half = std::sqrt(std::max(middle * middle - rest / a, 0.0));
    box.min[axis] = std::max(box.min[axis], centre[axis] + middle - half);
    box.max[axis] = std::min(box.max[axis], centre[axis] + middle + half);
  }
  return box;
}

Box cut_by_region(const Model& model, const Region& region, Box box) {
  if (!has_volume(box)) return no_space;
  if (region.kind == Region::Kind::any_of) {
    Box hull = no_space;
    for (const Region& part : region.parts) {
      if (const Box own = cut_by_region(model, part, box); has_volume(own))
        hull = hull_of(hull, own);
    }
    return hull;
  }
  if (region.kind == Region::Kind::all_of) {
    // A slanted plane narrows the box only once the other sides have.
    for (const Region& part : region.parts) box = cut_by_region(model, part, box);
    for (int pass = 0; pass < 2; ++pass) {
      for (const Region& part : region.parts)
        box = part.is_side() ? cut_by_region(model, part, box) : box;
    }
    return cut_by_planes(model, region, box);
  }
  const Surface& surface = model.surfaces[region.surface];
  if (surface.is_plane()) return cut_by_plane(box, inequality_of(model, region));
  if (region.kind != Region::Kind::negative) return box;
  return cut_by_quadric(box, surface.polynomial(), surface.centre());
}

/// Models often give a cell to all that lies beyond their boundaries, though nothing gets there.
bool is_beyond_boundaries(const Model& model, const Cell& cell) {
  bool has_only_boundaries = cell.material.has_value();
  cell.region.for_each_side([&](const Region& side) {
    has_only_boundaries =
        has_only_boundaries && model.surfaces[side.surface].boundary != Condition::none;
  });
  return has_only_boundaries && cell.bounds == all_space;
}

/// Along an axis on which the model has no end, it spans all that does end there, and is at least
/// as long as the model is wide.
Box finite_bounds(const Model& model) {
  Box ends = no_space;
  for (const Cell& cell : model.universes.front().cells) {
    for (int axis = 0; axis < 3 && has_volume(cell.bounds); ++axis) {
      for (const double end : {cell.bounds.min[axis], cell.bounds.max[axis]}) {
        if (std::isinf(end)) continue;
        ends.min[axis] = std::min(ends.min[axis], end);
        ends.max[axis] = std::max(ends.max[axis], end);
      }
    }
  }
  double width = std::ranges::max(ends.max - ends.min);
  if (!(width > 0)) {
    width = 1;
    for (const Surface& surface : model.surfaces) {
      const double size = std::abs(surface.polynomial().constant);
      width = std::max(
          width, 4 * (length_of(surface.centre()) + (surface.is_plane() ? size : std::sqrt(size))));
    }
  }
  Box bounds = model.reach;
  for (int axis = 0; axis < 3; ++axis) {
    const bool has_ends = ends.min[axis] <= ends.max[axis];
    if (std::isinf(bounds.min[axis]))
      bounds.min[axis] = (has_ends ? ends.min[axis] : 0) - width / 2;
    if (std::isinf(bounds.max[axis]))
      bounds.max[axis] = (has_ends ? ends.max[axis] : 0) + width / 2;
  }
  return bounds;
}

bool holds(const Model& model, const Region& region, const Point& point) {
  return region.holds([&](const Region& side) {
    const Surface& surface = model.surfaces[side.surface];
    const double value = surface.polynomial().value(point - surface.centre());
    return side.kind == Region::Kind::negative ? value <= 0 : value >= 0;
  });
}

using NamedUniverses = std::set<std::pair<std::uint32_t, std::string_view>>;

void visit_cells(const Model& model, std::uint32_t universe, std::string_view outer_name,
                 NamedUniverses& seen,
                 const std::function<void(const Cell&, std::string_view)>& visit) {
  if (!seen.emplace(universe, outer_name).second) return;
  for (const Cell& cell : model.universes[universe].cells) {
    const std::string_view name = cell.name.empty() ? outer_name : cell.name;
    if (cell.material) visit(cell, name);
    for (const std::uint32_t inner : cell.universes()) visit_cells(model, inner, name, seen, visit);
  }
}

}  // namespace

Point Surface::centre() const {
  const std::vector<double>& c = coefficients;
  if (is_plane() || kind == SurfaceKind::quadric) return {};
  if (kind >= SurfaceKind::sphere) return {c[0], c[1], c[2]};
  return std::array{Point{0, c[0], c[1]}, Point{c[0], 0, c[1]},
                    Point{c[0], c[1], 0}}[axis_of(*this)];
}

Quadric Surface::polynomial() const {
  const std::vector<double>& c = coefficients;
  if (kind == SurfaceKind::quadric)
    return {c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7], c[8], c[9]};
  if (is_plane()) {
    const Point normal =
        kind == SurfaceKind::plane ? Point{c[0], c[1], c[2]} : world_axes[axis_of(*this)];
    const auto [x, y, z] = normalised(normal);
    return {.x = x, .y = y, .z = z, .constant = -c.back() / length_of(normal)};
  }
  Point squares{1, 1, 1};
  if (kind != SurfaceKind::sphere) squares[axis_of(*this)] = is_round() ? 0 : -c.back();
  return {.xx = squares[0],
          .yy = squares[1],
          .zz = squares[2],
          .constant = is_round() ? -c.back() * c.back() : 0};
}

std::vector<std::uint32_t> Cell::universes() const {
  std::vector<std::uint32_t> all;
  for (const std::optional<std::uint32_t>& tile : tiles) {
    if (tile) all.push_back(*tile);
  }
  if (universe) all.push_back(*universe);
  if (outer) all.push_back(*outer);
  return all;
}

void measure(Model& model) {
  for (Universe& universe : model.universes) {
    for (Cell& cell : universe.cells) {
      cell.bounds = cut_by_region(model, cell.region, all_space);
      if (has_volume(cell.bounds))
        model.finest = std::min(model.finest, std::ranges::min(cell.bounds.max - cell.bounds.min));
      if (cell.lattice)
        model.finest = std::min({model.finest, cell.lattice->pitch[0], cell.lattice->pitch[1]});
    }
  }
  for (const Cell& cell : model.universes.front().cells) {
    if (has_volume(cell.bounds) && !is_beyond_boundaries(model, cell))
      model.reach = hull_of(model.reach, cell.bounds);
  }
  if (!has_volume(model.reach)) model.reach = all_space;
  model.bounds = finite_bounds(model);
  model.finest = std::min(model.finest, std::ranges::min(model.bounds.max - model.bounds.min));
}

std::uint32_t path_bits(const Lattice& lattice) {
  std::uint32_t bits = 1;
  for (const std::uint32_t count : lattice.counts) bits += std::bit_width(count - 1);
  return bits;
}

const Cell* cell_at(const Model& model, const Point& point) {
  if (!holds_point(model.reach, point)) return nullptr;
  Point own = point;
  for (std::optional<std::uint32_t> universe = 0; universe;) {
    const std::vector<Cell>& cells = model.universes[*universe].cells;
    const auto cell =
        std::ranges::find_if(cells, [&](const Cell& one) { return holds(model, one.region, own); });
    if (cell == cells.end()) return nullptr;
    if (cell->material) return &*cell;
    own = cell->motion.pose().own_point(own);
    universe = cell->universe;
    if (!cell->lattice) continue;
    if (cell->is_transposed) std::swap(own[0], own[1]);
    const auto [place, from_centre] = cell->lattice->cell_at(own);
    own = from_centre;
    if (cell->is_transposed) std::swap(own[0], own[1]);
    universe = place > 0 && cell->tiles[place - 1] ? cell->tiles[place - 1] : cell->outer;
  }
  return nullptr;
}

void for_each_cell(const Model& model,
                   const std::function<void(const Cell&, std::string_view)>& visit) {
  NamedUniverses seen;
  visit_cells(model, 0, "", seen, visit);
}

bool is_used_from_below(const Model& model, std::uint32_t surface) {
  bool found = false;
  for (const Cell& cell : model.universes.front().cells) {
    if (is_beyond_boundaries(model, cell)) continue;
    cell.region.for_each_side([&](const Region& side) {
      found = found || (side.surface == surface && side.kind == Region::Kind::negative);
    });
  }
  return found;
}

std::optional<int> outer_face_of(const Model& model, const Surface& surface) {
  const Quadric polynomial = surface.polynomial();
  const Point normal = linear_part(polynomial);
  for (int axis = 0; axis < 3 && surface.is_plane(); ++axis) {
    if (std::abs(normal[axis]) != 1) continue;
    const double place = -polynomial.constant * normal[axis];
    if (place == model.reach.min[axis]) return 2 * axis;
    if (place == model.reach.max[axis]) return 2 * axis + 1;
  }
  return std::nullopt;
}

}  // namespace mcsim::csg
