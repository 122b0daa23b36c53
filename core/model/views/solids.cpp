#include <algorithm>
#include <span>

#include "core/model/scales.hpp"
#include "core/model/views/views.hpp"

namespace mcsim {
namespace {

SolidView view_of(const Solid& solid) {
  const std::uint32_t medium = solid.material.value();
  if (const auto* sphere = std::get_if<Sphere>(&solid.shape)) {
    return {narrow(sphere->center), {},    narrow(sphere->radius), 0, narrow(sphere->radius),
            Form::sphere,           medium};
  }
  if (const auto* box = std::get_if<Box>(&solid.shape)) {
    return {narrow(box->min), narrow(box->max), 0, 0, 0, Form::box, medium};
  }
  const auto& [from, to, radius] = std::get<Cylinder>(solid.shape);
  const double length = length_of(to - from);
  return {narrow(from),   narrow(normalised(to - from)), narrow(radius),
          narrow(length), narrow(radius + length),       Form::cylinder,
          medium};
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

}  // namespace

double solids_scale(const Scenario& scenario) {
  double scale = extent_of(scenario.geometry).finest;
  for (const Solid& solid : std::get<SolidSet>(scenario.geometry.shape).solids) {
    const Material& material = scenario.materials[solid.material.value()];
    const float attenuation = scenario.particle == Particle::optical
                                  ? narrow(material.optical.mua) + narrow(material.optical.mus)
                                  : narrow(typical_rates(scenario, material).collision);
    if (attenuation > 0) scale = std::min(scale, 16.0 / attenuation);
  }
  return scale;
}

Solids make_geometry(const Scenario& scenario, const SolidSet& set, Media& /*media*/,
                     TableStore& store) {
  std::vector<SolidView> solids;
  std::vector<Leaf> leaves;
  for (const Solid& solid : set.solids) {
    if (!solids.empty())
      leaves.push_back({padded(bounds_of(solid.shape)), static_cast<std::uint32_t>(solids.size())});
    solids.push_back(view_of(solid));
  }
  std::vector<TreeNode> nodes;
  if (!leaves.empty()) add_nodes(leaves, nodes);

  Solids view{store.keep(solids),
              store.keep(nodes),
              static_cast<std::uint32_t>(nodes.size()),
              outer_faces(scenario.geometry, 0),
              outer_faces(scenario.geometry, 1),
              outer_faces(scenario.geometry, 2),
              surroundings(scenario),
              narrow(solids_scale(scenario)),
              false};
  const Vec3<float> centre = narrow(scenario.source.position);
  const Vec3<float> axis = narrow(normalised(scenario.source.direction));
  const Chord chord = solids.front().chord<PortableMath>(centre, axis);
  view.beam_from_outside = is_flat_beam(scenario.source) &&
                           is_open(scenario.geometry, chord.enter_surface) && chord.exists() &&
                           chord.enter >= -view.nudge(solids.front(), centre, axis);
  return view;
}

}  // namespace mcsim
