#include "app/warnings/geometry_facts.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <span>

#include "core/scenario/voxel_surface.hpp"
#include "core/setup/scales.hpp"

namespace mcsim::app {
namespace {

using VoxelIndices = std::array<std::int64_t, 3>;

const VoxelGrid* grid_with_voxels(const Geometry& geometry) {
  const auto* grid = std::get_if<VoxelGrid>(&geometry.shape);
  return grid != nullptr && grid->cells.values ? grid : nullptr;
}

/// Returns the voxel's place in the grid's array, or nothing if it lies beyond the grid.
std::optional<std::size_t> place_in(const VoxelGrid& grid, const VoxelIndices& voxel) {
  for (int axis = 0; axis < 3; ++axis) {
    if (voxel[axis] < 0 || voxel[axis] >= grid.shape[axis]) return std::nullopt;
  }
  return (voxel[2] * grid.shape[1] + voxel[1]) * grid.shape[0] + voxel[0];
}

/// `point` is in the grid's own coordinates. The indices go at most one voxel beyond the grid.
VoxelIndices voxel_at(const VoxelGrid& grid, const Point& point) {
  VoxelIndices voxel{};
  for (int axis = 0; axis < 3; ++axis) {
    const double index = std::floor((point[axis] - grid.origin[axis]) / grid.spacing[axis]);
    voxel[axis] = static_cast<std::int64_t>(std::clamp<double>(index, -1, grid.shape[axis]));
  }
  return voxel;
}

Box extent_of_voxel(const VoxelGrid& grid, const VoxelIndices& voxel) {
  Point low = grid.origin;
  for (int axis = 0; axis < 3; ++axis)
    low[axis] += static_cast<double>(voxel[axis]) * grid.spacing[axis];
  return {low, low + grid.spacing};
}

/// Whether `test(side, plane)` holds for any face, within the sphere, by which particles leave.
template <class Test>
bool any_exit_face(const VoxelGrid& grid, const Boundaries& boundaries, const Sphere& sphere,
                   Test test) {
  const std::vector<std::uint16_t>& cells = *grid.cells.values;
  const Point centre = grid.to_grid(sphere.center);
  const auto passes = [&](const VoxelIndices& voxel, Side side) {
    VoxelIndices next = voxel;
    next[side.axis] += side.high ? 1 : -1;
    const auto beyond = place_in(grid, next);
    if (beyond ? cells[*beyond] != 0 : !lets_out(boundaries, side)) return false;
    const BoxFace face{extent_of_voxel(grid, voxel), side};
    return length_of(face.nearest(centre) - centre) <= sphere.radius &&
           test(side, voxel[side.axis]);
  };
  const Point reach = grid.spacing + Point{sphere.radius, sphere.radius, sphere.radius};
  const VoxelIndices first = voxel_at(grid, centre - reach), last = voxel_at(grid, centre + reach);
  for (VoxelIndices voxel = first; voxel[2] <= last[2]; ++voxel[2]) {
    for (voxel[1] = first[1]; voxel[1] <= last[1]; ++voxel[1]) {
      for (voxel[0] = first[0]; voxel[0] <= last[0]; ++voxel[0]) {
        const auto place = place_in(grid, voxel);
        if (!place || cells[*place] == 0) continue;
        if (std::ranges::any_of(all_sides, [&](Side side) { return passes(voxel, side); }))
          return true;
      }
    }
  }
  return false;
}

Cavities find_cavities(const VoxelGrid& grid, const Boundaries& boundaries) {
  const std::vector<std::uint16_t>& cells = *grid.cells.values;
  // In a world with no open side, empty voxels are the way out that was meant.
  const auto is_open = [&](Side side) { return lets_out(boundaries, side); };
  if (std::ranges::none_of(all_sides, is_open) || std::ranges::find(cells, 0) == cells.end())
    return {};
  Cavities cavities{0, {}, find_open_air(grid, boundaries)};
  for (std::int64_t place = 0; place < std::ssize(cells); ++place) {
    if (cells[place] != 0 || cavities.open[place] || cavities.voxels++ > 0) continue;
    const std::int64_t row = place / grid.shape[0];
    const Box box =
        extent_of_voxel(grid, {place % grid.shape[0], row % grid.shape[1], row / grid.shape[1]});
    cavities.first = grid.to_world((box.min + box.max) * 0.5);
  }
  return cavities;
}

/// The distance is 0 inside the shape. For all but plain shapes it is that to their bounds.
double distance_to(const Shape& shape, const Point& point) {
  const auto to_sphere = [&](const Sphere& sphere) {
    return std::max(length_of(point - sphere.center) - sphere.radius, 0.0);
  };
  const auto to_box = [&](const Box& box) { return length_of(point - clamped(point, box)); };
  const auto to_cylinder = [&](const Cylinder& cylinder) {
    const auto& [from, to, radius] = cylinder;
    const Point axis = normalised(to - from);
    return std::hypot(std::max({dot(from - point, axis), dot(point - to, axis), 0.0}),
                      std::max(length_of(cross(point - from, axis)) - radius, 0.0));
  };
  const auto to_other = [&](const auto& /*kind*/) { return to_box(bounds_of(shape)); };
  return std::visit(Overloaded{to_sphere, to_box, to_cylinder, to_other}, shape);
}

/// Measures to the convex shape that holds all the materials.
double distance_to(const Geometry& geometry, const Point& point) {
  const auto to_layers = [&](const LayerStack& /*stack*/) {
    return std::max({-point[2], point[2] - extent_of(geometry).whole, 0.0});
  };
  const auto to_voxels = [&](const VoxelGrid& grid) {
    return distance_to(Shape(grid.bounds()), grid.to_grid(point));
  };
  const auto to_solids = [&](const SolidSet& set) {
    return distance_to(set.solids.front().shape, point);
  };
  const auto to_elements = [&](const TetrahedralMesh& mesh) {
    return distance_to(Shape(mesh.bounds), point);
  };
  const auto to_cells = [&](const CellSet& set) {
    return distance_to(Shape(set.model->reach), point);
  };
  return std::visit(Overloaded{to_layers, to_voxels, to_solids, to_elements, to_cells},
                    geometry.shape);
}

/// Whether the shape has a flat face across z. It is true if that cannot be ruled out.
bool may_have_level_face(const Shape& shape) {
  const auto is_upright = [](const auto& one) {
    return one.from[0] == one.to[0] && one.from[1] == one.to[1];
  };
  if (const auto* cylinder = std::get_if<Cylinder>(&shape)) return is_upright(*cylinder);
  if (const auto* cone = std::get_if<Cone>(&shape)) return is_upright(*cone);
  const auto* moved = std::get_if<Moved>(&shape);
  const Shape& own = moved ? moved->operand->shape : shape;
  if (moved && std::holds_alternative<Box>(own))
    return std::ranges::any_of(moved->pose.axes,
                               [](const Point& axis) { return std::abs(axis[2]) == 1; });
  return std::holds_alternative<Box>(own) || std::holds_alternative<SurfaceMesh>(own) ||
         std::holds_alternative<Combination>(own);
}

/// Whether `test` holds for a surface by which neutrons leave the cells. One that bounds a universe
/// other than the root may be moved and turned with it, so it is taken to pass any test.
bool any_vacuum_surface(const csg::Model& model,
                        const std::function<bool(const csg::Surface&)>& test) {
  const auto is_vacuum = [](const csg::Surface& surface) {
    return surface.boundary == csg::Condition::vacuum;
  };
  for (const csg::Surface& surface : model.surfaces) {
    if (is_vacuum(surface) && test(surface)) return true;
  }
  bool is_nested = false;
  for (const csg::Universe& universe : std::span(model.universes).subspan(1)) {
    for (const csg::Cell& cell : universe.cells) {
      cell.region.for_each_side(
          [&](const csg::Region& side) { is_nested |= is_vacuum(model.surfaces[side.surface]); });
    }
  }
  return is_nested;
}

/// Whether the surface comes into the sphere. For a cone or a quadric, true if it may.
bool may_cut(const csg::Surface& surface, const Sphere& sphere) {
  const Quadric polynomial = surface.polynomial();
  const Point point = sphere.center - surface.centre();
  const double value = polynomial.value(point);
  if (surface.is_round()) {
    const double radius = std::abs(surface.coefficients.back());
    return std::abs(std::sqrt(std::max(value + radius * radius, 0.0)) - radius) < sphere.radius;
  }
  // Within the sphere, the polynomial changes by no more than its two orders of terms can.
  const double curvature =
      std::max({std::abs(polynomial.xx), std::abs(polynomial.yy), std::abs(polynomial.zz)}) +
      std::max({std::abs(polynomial.xy), std::abs(polynomial.yz), std::abs(polynomial.xz)});
  return std::abs(value) <
         (length_of(polynomial.gradient(point)) + curvature * sphere.radius) * sphere.radius;
}

bool is_level_plane(const csg::Surface& surface) {
  const Quadric polynomial = surface.polynomial();
  const bool is_linear = Point{polynomial.xx, polynomial.yy, polynomial.zz} == Point{} &&
                         Point{polynomial.xy, polynomial.yz, polynomial.xz} == Point{};
  // The margin is that of `leaving_by` in the kernels.
  return is_linear &&
         std::abs(polynomial.x) + std::abs(polynomial.y) < 1e-6 * std::abs(polynomial.z);
}

/// All of a beam lies within `radius` + `slope` * distance of the point that far along its axis.
struct Envelope {
  double radius, slope;
};

/// Returns nothing for a source that may shine over a half space or more.
std::optional<Envelope> envelope_of(const Source& source) {
  if (source.spread || source.rayleigh_range) return std::nullopt;
  const double half_size = (length_of(source.edges[0]) + length_of(source.edges[1])) / 2;
  const double radius = std::max({source.radius, 4 * source.waist, half_size});
  switch (source.type) {
    case SourceType::isotropic:
    case SourceType::volume:
    case SourceType::diffuse: return std::nullopt;
    case SourceType::collimated: return Envelope{0, half_size / source.distance};
    case SourceType::cone:
      if (source.half_angle >= 90) return std::nullopt;
      return Envelope{radius, std::tan(source.half_angle * std::numbers::pi / 180)};
    case SourceType::fiber:
      if (source.na >= 1) return std::nullopt;
      return Envelope{radius, std::tan(std::asin(source.na))};
    default: return Envelope{radius, radius / std::abs(source.focus)};
  }
}

/// Returns nothing in the surroundings, even if they are given a material.
std::optional<MaterialIndex> material_inside(const Geometry& geometry, const Point& point) {
  if (distance_to(geometry, point) > 0) return std::nullopt;
  return geometry.material_at(point);
}

/// The space that a bin covers. It is in the tally's own coordinates, and cut to the geometry.
struct BinRegion {
  Box box;
  std::optional<std::array<double, 2>> ring;  ///< With an `r` axis, in place of x and y.
};

BinRegion region_of(const Box& bounds, const Tally& tally, std::uint64_t bin) {
  BinRegion region{bounds, {}};
  for (auto axis = tally.axes.rbegin(); axis != tally.axes.rend() && is_spatial(axis->kind);
       ++axis) {
    const double low = axis->edge(bin % axis->count), high = axis->edge(bin % axis->count + 1);
    bin /= axis->count;
    if (axis->kind == AxisKind::r) {
      region.ring = {low, high};
    } else {
      const int index = static_cast<int>(AxisKind::x) - static_cast<int>(axis->kind);
      region.box.min[index] = std::max(low, bounds.min[index]);
      region.box.max[index] = std::min(high, bounds.max[index]);
    }
  }
  return region;
}

/// Maps a point of the unit cube, `shares`, into the region.
Point point_in(const BinRegion& region, const Point& shares) {
  Point point{};
  for (int axis = 0; axis < 3; ++axis)
    point[axis] = std::lerp(region.box.min[axis], region.box.max[axis], shares[axis]);
  if (!region.ring) return point;
  const double radius = std::lerp((*region.ring)[0], (*region.ring)[1], shares[0]);
  const double angle = 2 * std::numbers::pi * shares[1];
  return {radius * std::cos(angle), radius * std::sin(angle), point[2]};
}

}  // namespace

bool Cavities::contain(const VoxelGrid& grid, const Point& point) const {
  const auto place = place_in(grid, voxel_at(grid, grid.to_grid(point)));
  return voxels > 0 && place && (*grid.cells.values)[*place] == 0 && !open[*place];
}

const VoxelGrid* GeometryFacts::remember_grid(const Geometry& geometry) {
  const VoxelGrid* grid = grid_with_voxels(geometry);
  if (grid != nullptr && grid->cells.values == cells_) return grid;
  *this = {};
  if (grid != nullptr) cells_ = grid->cells.values;
  return grid;
}

std::vector<bool> GeometryFacts::materials_inside(const Scenario& scenario) {
  const std::size_t count = scenario.materials.size();
  if (remember_grid(scenario.geometry) == nullptr) return materials_named(scenario.geometry, count);
  if (!materials_) {
    std::vector<std::uint8_t> seen(count + 1);
    for (const std::uint16_t cell : *cells_) seen[cell] = 1;
    materials_.emplace(seen.begin() + 1, seen.end());
  }
  return *materials_;
}

const Cavities& GeometryFacts::cavities(const Geometry& geometry) {
  const VoxelGrid* grid = remember_grid(geometry);
  if (!cavities_) cavities_ = grid ? find_cavities(*grid, geometry.boundaries) : Cavities{};
  return *cavities_;
}

bool GeometryFacts::is_stepped(const Geometry& geometry) {
  remember_grid(geometry);
  if (!stepped_) stepped_ = has_steps_near(geometry, {{0, 0, 0}, infinity});
  return *stepped_;
}

std::vector<const Detector*> detectors_off_surface(const Scenario& scenario) {
  const Geometry& geometry = scenario.geometry;
  const VoxelGrid* grid = grid_with_voxels(geometry);
  const auto surface = grid ? std::nullopt : std::optional<Surface>(std::in_place, geometry);
  const auto reaches = [&](const Detector& detector) {
    if (detector.snapped_from || detector.type == DetectorType::fiber) return true;
    if (grid != nullptr) {
      return any_exit_face(*grid, geometry.boundaries, {detector.position, detector.radius},
                           [](Side /*side*/, std::int64_t /*plane*/) { return true; });
    }
    if (const auto* cells = std::get_if<CellSet>(&geometry.shape)) {
      return distance_to(geometry, detector.position) < detector.radius &&
             any_vacuum_surface(*cells->model, [&](const csg::Surface& boundary) {
               return may_cut(boundary, {detector.position, detector.radius});
             });
    }
    const auto nearest = surface->nearest(detector.position);
    return nearest && length_of(nearest->position - detector.position) < detector.radius;
  };
  std::vector<const Detector*> off;
  for (const Detector& detector : scenario.detectors) {
    if (!reaches(detector)) off.push_back(&detector);
  }
  return off;
}

bool has_steps_near(const Geometry& geometry, const Sphere& sphere) {
  const VoxelGrid* grid = grid_with_voxels(geometry);
  if (grid == nullptr) return false;
  // The faces of a block lie in one plane for each side, and those of a staircase in several.
  std::array<std::optional<std::int64_t>, 6> planes;
  return any_exit_face(*grid, geometry.boundaries,
                       {sphere.center, sphere.radius + std::ranges::max(grid->spacing)},
                       [&](Side side, std::int64_t plane) {
                         std::optional<std::int64_t>& known = planes[side.number()];
                         if (!known) known = plane;
                         return *known != plane;
                       });
}

bool has_face_across_z(const Geometry& geometry) {
  if (const auto* cells = std::get_if<CellSet>(&geometry.shape))
    return any_vacuum_surface(*cells->model, is_level_plane);
  const auto* set = std::get_if<SolidSet>(&geometry.shape);
  return set == nullptr || may_have_level_face(placed(set->solids.front().shape));
}

bool misses(const Source& source, const Geometry& geometry) {
  const std::optional<Envelope> envelope = envelope_of(source);
  if (!envelope) return false;
  const Point axis = normalised(source.direction);
  const auto clearance = [&](double distance) {
    // The margins keep a ray that grazes a face from counting as a miss.
    return distance_to(geometry, source.position + axis * distance) - envelope->radius -
           (envelope->slope + 1e-12) * distance - 1e-6 * length_of(source.position);
  };
  // The clearance is convex in the distance, so a ternary search finds its least.
  double low = 0, high = 1e13;
  for (int step = 0; step < 150 && clearance(low) > 0; ++step) {
    const double third = (high - low) / 3;
    if (clearance(low + third) > clearance(high - third)) {
      low += third;
    } else {
      high -= third;
    }
  }
  return clearance(low) > 0 && clearance(high) > 0;
}

bool bin_holds(const Geometry& geometry, const Tally& tally, std::uint64_t bin,
               const std::vector<bool>& wanted) {
  const auto* grid = std::get_if<VoxelGrid>(&geometry.shape);
  if (!has_known_surface(geometry)) return true;
  const bool on_grid = grid != nullptr && tally.on_grid;
  Box bounds = on_grid ? grid->bounds() : bounds_of(geometry);
  if (std::holds_alternative<LayerStack>(geometry.shape)) {
    constexpr double far = 1e12;
    bounds = {{-far, -far, 0}, {far, far, std::min(extent_of(geometry).whole, far)}};
  }
  const BinRegion region = region_of(bounds, tally, bin);
  if (std::ranges::min(region.box.max - region.box.min) <= 0) return false;
  constexpr int side = 6;
  const auto share = [](int index) { return (index % side + 0.5) / side; };
  for (int i = 0; i < side * side * side; ++i) {
    const Point point = point_in(region, {share(i), share(i / side), share(i / side / side)});
    const auto material = material_inside(geometry, on_grid ? grid->to_world(point) : point);
    if (material && wanted[*material]) return true;
  }
  return false;
}

}  // namespace mcsim::app
