#include <algorithm>
#include <span>
#include <tuple>

#include "core/setup/fine_features.hpp"
#include "core/setup/scales.hpp"
#include "core/setup/views.hpp"

namespace mcsim {
namespace {

/// A cylinder that is far longer than the world, as an endless vessel is often written, would lose
/// precision to its far ends. It is cut off where it has left the world.
Cylinder shortened(const Cylinder& cylinder, const Sphere& world) {
  const Point axis = normalised(cylinder.to - cylinder.from);
  const double length = length_of(cylinder.to - cylinder.from);
  const double middle = dot(world.center - cylinder.from, axis);
  const double first = std::max(middle - 2 * world.radius, 0.0);
  const double last = std::min(middle + 2 * world.radius, length);
  if (first >= last) return cylinder;
  return {first > 0 ? cylinder.from + axis * first : cylinder.from,
          last < length ? cylinder.from + axis * last : cylinder.to, cylinder.radius};
}

Shape shape_in_frame(const Shape& shape, const Sphere& world, const Frame& frame) {
  const auto of_sphere = [&](const Sphere& sphere) -> Shape {
    return Sphere{frame.point(sphere.center), sphere.radius};
  };
  const auto of_box = [&](const Box& box) -> Shape {
    return Box{frame.point(box.min), frame.point(box.max)};
  };
  const auto of_cylinder = [&](const Cylinder& cylinder) -> Shape {
    const auto [from, to, radius] = shortened(cylinder, world);
    return Cylinder{frame.point(from), frame.point(to), radius};
  };
  return std::visit(Overloaded{of_sphere, of_box, of_cylinder}, shape);
}

SolidView view_of_kind(const Sphere& sphere, std::uint32_t medium) {
  const float radius = narrow(sphere.radius);
  return {narrow(sphere.center), {}, radius, 0, {radius, radius, radius}, Form::sphere, medium};
}

SolidView view_of_kind(const Box& box, std::uint32_t medium) {
  return {narrow(box.min), narrow(box.max), 0, 0, {}, Form::box, medium};
}

SolidView view_of_kind(const Cylinder& cylinder, std::uint32_t medium) {
  const auto& [from, to, radius] = cylinder;
  const double length = length_of(to - from);
  // Along an axis, neither its length nor its radius is rounded into the other's surfaces.
  const std::optional<int> aligned = aligned_axis(cylinder);
  Point scale{};
  scale.fill(aligned ? radius : radius + length);
  if (aligned) scale[*aligned] = length;
  return {narrow(from),   narrow(normalised(to - from)),
          narrow(radius), narrow(length),
          narrow(scale),  Form::cylinder,
          medium};
}

SolidView view_of(const Shape& shape, std::uint32_t medium) {
  return std::visit([&](const auto& kind) { return view_of_kind(kind, medium); }, shape);
}

bool is_open(const Geometry& geometry, std::uint32_t surface) {
  return surface == SolidView::curved || lets_out(geometry.boundaries[surface / 2][surface % 2]);
}

struct Leaf {
  Box bounds;
  std::uint32_t solid;
};

/// With room for the rounding of a solid's own tests.
Box padded(const Box& box) {
  const double size = std::max(length_of(box.min), length_of(box.max));
  const Point margin = Point{size, size, size} * 0x1p-19;
  return {box.min - margin, box.max + margin};
}

/// Halves the leaves along the axis on which their centres spread the most.
void add_nodes(std::span<Leaf> leaves, std::vector<TreeNode>& nodes) {
  Box bounds = leaves.front().bounds;
  Box centres{bounds.min + bounds.max, bounds.min + bounds.max};
  for (const Leaf& leaf : leaves) {
    for (int i = 0; i < 3; ++i) {
      bounds.min[i] = std::min(bounds.min[i], leaf.bounds.min[i]);
      bounds.max[i] = std::max(bounds.max[i], leaf.bounds.max[i]);
      centres.min[i] = std::min(centres.min[i], leaf.bounds.min[i] + leaf.bounds.max[i]);
      centres.max[i] = std::max(centres.max[i], leaf.bounds.min[i] + leaf.bounds.max[i]);
    }
  }
  const std::size_t here = nodes.size();
  nodes.push_back({narrow(bounds.min), narrow(bounds.max), 0,
                   std::ranges::max(leaves, {}, &Leaf::solid).solid});
  if (leaves.size() > 1) {
    const Point spread = centres.max - centres.min;
    const auto axis = std::ranges::max_element(spread) - spread.begin();
    // With no ties, every standard library builds the same tree.
    std::ranges::sort(leaves, {}, [&](const Leaf& leaf) {
      return std::pair{leaf.bounds.min[axis] + leaf.bounds.max[axis], leaf.solid};
    });
    add_nodes(leaves.first(leaves.size() / 2), nodes);
    add_nodes(leaves.subspan(leaves.size() / 2), nodes);
  }
  nodes[here].after = static_cast<std::uint32_t>(nodes.size());
}

struct SolidTables {
  std::vector<SolidView> solids;
  std::vector<TreeNode> nodes;
};

SolidTables solid_tables(const SolidSet& set, const Sphere& world, const Frame& frame) {
  SolidTables tables;
  std::vector<Leaf> leaves;
  for (const Solid& solid : set.solids) {
    const Shape shape = shape_in_frame(solid.shape, world, frame);
    const auto number = static_cast<std::uint32_t>(tables.solids.size());
    if (number > 0) leaves.push_back({padded(bounds_of(shape)), number});
    tables.solids.push_back(view_of(shape, solid.material.value()));
  }
  if (!leaves.empty()) add_nodes(leaves, tables.nodes);
  return tables;
}

}  // namespace

double solids_scale(const Scenario& scenario) {
  double scale = finest_width(*geometry_features(scenario));
  std::vector<bool> is_seen(scenario.materials.size());
  for (const Solid& solid : std::get<SolidSet>(scenario.geometry.shape).solids) {
    if (is_seen[solid.material.value()]) continue;
    is_seen[*solid.material] = true;
    const Material& material = scenario.materials[*solid.material];
    const float attenuation = scenario.particle == Particle::optical
                                  ? narrow(material.optical.mua) + narrow(material.optical.mus)
                                  : narrow(typical_rates(scenario, material).collision);
    if (attenuation > 0) scale = std::min(scale, 16.0 / attenuation);
  }
  return scale;
}

Solids make_geometry(const Scenario& scenario, const Frame& frame, const SolidSet& set,
                     Media& /*media*/, TableStore& store) {
  const Sphere world = sphere_around(scenario.geometry);
  const auto tables = scenario.setup.remembered(std::tuple(set, frame.origin),
                                                [&] { return solid_tables(set, world, frame); });
  // The second bound keeps the step to a waypoint long enough to move any point of the world.
  const double sure_distance =
      std::max(0x1p12 * finest_width(*geometry_features(scenario)),
               0x1p-18 * (length_of(frame.point(world.center)) + world.radius));
  Solids view{store.share(tables->solids, tables),
              store.share(tables->nodes, tables),
              static_cast<std::uint32_t>(tables->nodes.size()),
              outer_faces(scenario.geometry, 0),
              outer_faces(scenario.geometry, 1),
              outer_faces(scenario.geometry, 2),
              surroundings(scenario),
              narrow(solids_scale(scenario)),
              narrow(sure_distance),
              false};
  if (const auto centre = flat_beam_centre(scenario, frame)) {
    const SolidView& first = tables->solids.front();
    const Chord chord = first.chord<PortableMath>(centre->point, centre->direction);
    view.beam_from_outside = is_open(scenario.geometry, chord.enter_surface) && chord.exists() &&
                             chord.enter >= -view.nudge(first, centre->point, centre->direction);
  }
  return view;
}

}  // namespace mcsim
