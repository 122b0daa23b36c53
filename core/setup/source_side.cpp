// Kernels take a point within their rounding of a face to be on it. A source that is only near a
// face is therefore moved, here in doubles, far enough from it to be found on its own side.
#include <algorithm>
#include <cmath>

#include "core/setup/views.hpp"

namespace mcsim {
namespace {

/// Sums and changes of unit leave a point that was meant to be on a face this share of its
/// coordinate off it. A number that has been through a float leaves it further off.
constexpr double double_rounding = 1e-11, float_rounding = 0x1p-22;

/// Whether the number has more than six decimal digits, as those of a file's header of floats do.
bool looks_rounded(double value) {
  if (value == 0) return false;
  for (value = std::abs(value); value < 1e5;) value *= 10;
  return std::abs(value - std::round(value)) > 1e-12 * value;
}

/// How far to move a point that is `offset` from a face.
double step_clear(double offset, double on_face, double margin) {
  const bool is_near = std::abs(offset) > on_face && std::abs(offset) < margin;
  return is_near ? std::copysign(margin, offset) - offset : 0;
}

Point step_from(const Scenario& /*scenario*/, const Frame& frame, const LayerStack& stack,
                const Point& point) {
  double level = 0;
  for (std::size_t layer = 0; level < infinity; level += stack.layers[layer++].thickness) {
    const double step = step_clear(point[2] - level, double_rounding * level,
                                   0x1p-22 * std::abs(level - frame.origin[2]));
    if (step != 0) return {0, 0, step};
    if (layer == stack.layers.size()) break;
  }
  return {};
}

Point step_from(const Scenario& scenario, const Frame& frame, const VoxelGrid& grid,
                const Point& in_world) {
  const Point point = grid.to_grid(in_world);
  const Point origin = origin_in(scenario.geometry, frame);
  Point step{};
  for (int axis = 0; axis < 3; ++axis) {
    const double index = std::round((point[axis] - grid.origin[axis]) / grid.spacing[axis]);
    const double offset = point[axis] - (grid.origin[axis] + index * grid.spacing[axis]);
    // A point just outside the grid is on its face, whether that is open or closed.
    if (index < (offset < 0 ? 1 : 0) || index + (offset > 0 ? 1 : 0) > grid.shape[axis]) continue;
    const bool is_rounded =
        grid.is_oblique() || looks_rounded(grid.origin[axis]) || looks_rounded(grid.spacing[axis]);
    const double size = grid.is_oblique()
                            ? length_of(grid.origin) + length_of(point - grid.origin)
                            : std::abs(grid.origin[axis]) + index * grid.spacing[axis];
    step[axis] = step_clear(offset, size * (is_rounded ? float_rounding : double_rounding),
                            1.5 * grid_tolerance(grid, origin, axis));
  }
  return frame.world_vector(step);
}

/// A point's place beside one surface of a solid.
struct Beside {
  Point normal;
  double offset;
  double size;  ///< The surface is worked out from numbers of this size.
};

Beside beside_curved(const Point& outward, double radius, double size) {
  const double distance = length_of(outward);
  return {distance > 0 ? normalised(outward) : Point{}, distance - radius, size};
}

std::vector<Beside> beside(const Sphere& sphere, const Point& point) {
  return {beside_curved(point - sphere.center, sphere.radius, sphere.radius)};
}

std::vector<Beside> beside(const Cylinder& cylinder, const Point& point) {
  const Point axis = normalised(cylinder.to - cylinder.from);
  const double length = length_of(cylinder.to - cylinder.from);
  const double height = dot(point - cylinder.from, axis);
  return {beside_curved(point - cylinder.from - axis * height, cylinder.radius,
                        cylinder.radius + (aligned_axis(cylinder) ? 0 : length)),
          {axis * -1, -height, length},
          {axis, height - length, length}};
}

std::vector<Beside> beside(const Box& box, const Point& point) {
  std::vector<Beside> faces;
  for (int axis = 0; axis < 3; ++axis) {
    faces.push_back({world_axes[axis] * -1, box.min[axis] - point[axis], 0});
    faces.push_back({world_axes[axis], point[axis] - box.max[axis], 0});
  }
  return faces;
}

/// Other shapes are left to the kernels' rounding.
template <class Kind>
std::vector<Beside> beside(const Kind& /*shape*/, const Point& /*point*/) {
  return {{{}, infinity, 0}};
}

/// Tetrahedra and cells are left to the kernels' rounding too.
template <class Kind>
Point step_from(const Scenario& /*scenario*/, const Frame& /*frame*/, const Kind& /*geometry*/,
                const Point& /*point*/) {
  return {};
}

std::vector<Beside> surfaces_beside(const Shape& shape, const Point& point) {
  return std::visit([&](const auto& kind) { return beside(kind, point); }, placed(shape));
}

Point step_from(const Scenario& scenario, const Frame& frame, const SolidSet& set, Point point) {
  const Point start = point;
  // A kernel looks this far ahead of a new ray for the solid that it is in.
  const double least_size = length_of(frame.point(point)) + solids_scale(scenario) +
                            surfaces_beside(set.solids.front().shape, point).back().size;
  for (const Solid& solid : set.solids) {
    const std::vector<Beside> surfaces = surfaces_beside(solid.shape, point);
    const double outermost = std::ranges::max(surfaces, {}, &Beside::offset).offset;
    for (const auto& [normal, offset, size] : surfaces) {
      const double margin = 0x1p-19 * (least_size + size);
      if (outermost > margin || (&solid == set.solids.data() && offset > 0)) continue;
      const double on_face = size == 0 ? double_rounding * std::abs(dot(point, normal))
                                       : float_rounding * (length_of(point) + size);
      point = point + normal * step_clear(offset, on_face, margin);
    }
  }
  return point - start;
}

}  // namespace

Point on_its_own_side(const Scenario& scenario, const Frame& frame, const Point& point) {
  const Point moved =
      point +
      std::visit([&](const auto& shape) { return step_from(scenario, frame, shape, point); },
                 scenario.geometry.shape);
  const auto* grid = std::get_if<VoxelGrid>(&scenario.geometry.shape);
  if (grid && !grid->cells.values) return moved;  // An outline has no voxels to look at.
  // Within a film that is thinner than the margin, it is better left where it is.
  return scenario.geometry.material_at(moved) == scenario.geometry.material_at(point) ? moved
                                                                                      : point;
}

}  // namespace mcsim
