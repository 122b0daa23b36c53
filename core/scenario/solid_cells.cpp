#include "core/scenario/solid_cells.hpp"

#include <algorithm>
#include <cmath>

namespace mcsim::weighing {
namespace {

/// The box's range along an axis, less what rounding may have added beside this body.
std::pair<double, double> inner_range(const Box& box, const Body& body, int axis) {
  const double slack =
      1e-9 * std::min(box.max[axis] - box.min[axis], body.bounds.max[axis] - body.bounds.min[axis]);
  return {box.min[axis] + slack, box.max[axis] - slack};
}

/// Whether the body has flat faces across this axis.
bool is_flat(const Body& body, int axis) {
  return body.is_box() ||
         (body.axis[axis] != 0 && body.axis[(axis + 1) % 3] == 0 && body.axis[(axis + 2) % 3] == 0);
}

Overlap sphere_overlap(const Body& sphere, const Box& box) {
  double nearest = 0, farthest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double low = box.min[axis] - sphere.from[axis], high = box.max[axis] - sphere.from[axis];
    const double near = std::max({low, -high, 0.0}), far = std::max(-low, high);
    nearest += near * near;
    farthest += far * far;
  }
  const double square = sphere.radius * sphere.radius;
  if (nearest >= square * (1 - 1e-12)) return Overlap::none;
  return farthest <= square * (1 + 1e-12) ? Overlap::whole : Overlap::part;
}

Overlap cylinder_overlap(const Body& cylinder, const Box& box) {
  const Point centre = (box.min + box.max) * 0.5, half = (box.max - box.min) * 0.5;
  const auto reach = [&](const Point& way) {
    return std::abs(way[0]) * half[0] + std::abs(way[1]) * half[1] + std::abs(way[2]) * half[2];
  };
  const double along = dot(centre - cylinder.from, cylinder.axis);
  const double first = along - reach(cylinder.axis), last = along + reach(cylinder.axis);
  const Point away = cylinder.sideways(centre);
  const double distance = length_of(away);
  if (last < 0 || first > cylinder.length || distance * (distance - cylinder.radius) > reach(away))
    return Overlap::none;
  const double slack = 1e-9 * cylinder.length;
  if (first < -slack || last > cylinder.length + slack) return Overlap::part;
  for (unsigned corner = 0; corner < 8; ++corner) {
    Point point = box.min;
    for (unsigned axis = 0; axis < 3; ++axis) {
      if ((corner >> axis & 1U) != 0) point[axis] = box.max[axis];
    }
    if (length_of(cylinder.sideways(point)) > cylinder.radius * (1 + 1e-12)) return Overlap::part;
  }
  return Overlap::whole;
}

/// Where the bounds of the cell's bodies cross an axis within it.
std::vector<double> faces_within(const Cell& cell, int axis, bool only_flat) {
  std::vector<double> faces;
  for (const auto* bodies : {&cell.clips, &cell.cutting}) {
    for (const Body* body : *bodies) {
      if (only_flat && !is_flat(*body, axis)) continue;
      const auto [low, high] = inner_range(cell.box, *body, axis);
      for (const double face : {body->bounds.min[axis], body->bounds.max[axis]}) {
        if (low < face && face < high) faces.push_back(face);
      }
    }
  }
  return faces;
}

double median_of(std::vector<double>& values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

std::optional<Plane> flat_face(const Cell& cell) {
  std::optional<Plane> plane;
  std::size_t most = 0;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> faces = faces_within(cell, axis, true);
    if (faces.size() <= most) continue;
    most = faces.size();
    plane = {axis, median_of(faces)};
  }
  return plane;
}

std::array<std::optional<Cell>, 2> halves_of(const Cell& cell, Plane plane) {
  Box low = cell.box, high = cell.box;
  low.max[plane.axis] = high.min[plane.axis] = plane.at;
  return {narrowed(cell, low), narrowed(cell, high)};
}

double surfaces_in(const std::optional<Cell>& cell) {
  return cell ? static_cast<double>(cell->surface_count()) : 0;
}

/// A plane that sorts the curved bodies into two sets, if one does that well enough to save work.
/// The work of a cell grows with the cube of its surfaces.
std::optional<Plane> parting_plane(const Cell& cell) {
  if (cell.cutting.size() < 2) return std::nullopt;
  const auto cube = [](double count) { return count * count * count; };
  double least = 0.9 * cube(static_cast<double>(cell.surface_count()));
  std::optional<Plane> best;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> faces = faces_within(cell, axis, false);
    const Plane plane{axis, faces.size() < cell.cutting.size()
                                ? (cell.box.min[axis] + cell.box.max[axis]) / 2
                                : median_of(faces)};
    const auto [low, high] = halves_of(cell, plane);
    const double work = cube(surfaces_in(low)) + cube(surfaces_in(high));
    if (work >= least) continue;
    least = work;
    best = plane;
  }
  return best;
}

}  // namespace

Point Body::sideways(const Point& point) const {
  const Point offset{point[0] - from[0], point[1] - from[1], point[2] - from[2]};
  const double along = offset[0] * axis[0] + offset[1] * axis[1] + offset[2] * axis[2];
  return {offset[0] - along * axis[0], offset[1] - along * axis[1], offset[2] - along * axis[2]};
}

std::vector<Body> bodies_of(const std::vector<Solid>& solids) {
  std::vector<Body> bodies;
  bodies.reserve(solids.size());
  for (const Solid& solid : solids) {
    Body body{bodies.size(), solid.material.value(), &solid.shape, bounds_of(solid.shape)};
    const auto of_sphere = [&](const Sphere& sphere) {
      body.from = sphere.center;
      body.radius = sphere.radius;
    };
    const auto of_cylinder = [&](const Cylinder& cylinder) {
      body.from = cylinder.from;
      body.axis = normalised(cylinder.to - cylinder.from);
      body.length = length_of(cylinder.to - cylinder.from);
      body.radius = cylinder.radius;
    };
    std::visit(Overloaded{of_sphere, of_cylinder, [](const auto& /*box*/) {}}, solid.shape);
    bodies.push_back(body);
  }
  return bodies;
}

Overlap overlap(const Body& body, const Box& box) {
  bool is_within_bounds = true;
  for (int axis = 0; axis < 3; ++axis) {
    const auto [low, high] = inner_range(box, body, axis);
    if (body.bounds.min[axis] >= high || body.bounds.max[axis] <= low) return Overlap::none;
    is_within_bounds &= body.bounds.min[axis] <= low && body.bounds.max[axis] >= high;
  }
  if (body.is_box()) return is_within_bounds ? Overlap::whole : Overlap::part;
  return body.length == 0 ? sphere_overlap(body, box) : cylinder_overlap(body, box);
}

std::vector<const Body*> Cell::surfaces() const {
  std::vector<const Body*> all = clips;
  all.insert(all.end(), cutting.begin(), cutting.end());
  return all;
}

bool Cell::is_prism() const {
  const auto is_upright = [](const Body* body) { return is_flat(*body, 2); };
  return std::ranges::all_of(clips, is_upright) && std::ranges::all_of(cutting, is_upright);
}

Cell cell_of(const std::vector<Body>& bodies, std::size_t number) {
  const Body& own = bodies[number];
  Cell cell{own.bounds, {bodies.data()}, &own, {}};
  if (number > 0) cell.clips.push_back(&own);
  for (std::size_t later = number + 1; later < bodies.size(); ++later)
    cell.cutting.push_back(&bodies[later]);
  return cell;
}

std::optional<Cell> narrowed(const Cell& cell, const Box& box) {
  Cell part{box, {}, cell.filling, {}};
  for (const Body* clip : cell.clips) {
    const Overlap inside = overlap(*clip, box);
    if (inside == Overlap::none) return std::nullopt;
    if (inside == Overlap::part) part.clips.push_back(clip);
  }
  for (auto body = cell.cutting.rbegin(); body != cell.cutting.rend(); ++body) {
    const Overlap inside = overlap(**body, box);
    if (inside == Overlap::part) part.cutting.push_back(*body);
    if (inside != Overlap::whole) continue;
    part.filling = *body;
    break;
  }
  std::ranges::reverse(part.cutting);
  return part;
}

bool subdivide(const Cell& cell, double effort, const Splitter& splitter,
               const CellVisitor& visit) {
  if (cell.surface_count() == 0) return visit(cell, 0);
  std::optional<Plane> plane = flat_face(cell);
  if (!plane) plane = splitter(cell);
  if (!plane) plane = parting_plane(cell);
  if (!plane) return visit(cell, effort);
  const auto halves = halves_of(cell, *plane);
  const double surfaces = std::max(surfaces_in(halves[0]) + surfaces_in(halves[1]), 1.0);
  return std::ranges::all_of(halves, [&](const std::optional<Cell>& half) {
    return !half || subdivide(*half, effort * surfaces_in(half) / surfaces, splitter, visit);
  });
}

}  // namespace mcsim::weighing
