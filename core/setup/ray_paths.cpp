#include "core/setup/ray_paths.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/kernel/geometry/optical_depth.hpp"
#include "core/setup/views.hpp"

namespace mcsim {
namespace {

/// Returns where a line enters and leaves a box, in shares of its length.
std::pair<double, double> within(const Box& box, const Point& from, const Point& line) {
  double enter = 0, leave = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (line[axis] == 0) {
      if (from[axis] < box.min[axis] || from[axis] > box.max[axis]) return {1, 0};
      continue;
    }
    const double low = (box.min[axis] - from[axis]) / line[axis],
                 high = (box.max[axis] - from[axis]) / line[axis];
    enter = std::max(enter, std::min(low, high));
    leave = std::min(leave, std::max(low, high));
  }
  return {enter, leave};
}

/// Adds to `amounts` along a line in the grid's own coordinates, by stepping from voxel to voxel.
void cross_voxels(const VoxelGrid& grid, const std::vector<double>& densities, const Point& from,
                  const Point& line, std::span<double> amounts) {
  double now = 0, end = 0;
  std::tie(now, end) = within(grid.bounds(), from, line);
  if (!(now < end)) return;
  const std::array<std::int64_t, 3> strides{1, grid.shape[0],
                                            std::int64_t{grid.shape[0]} * grid.shape[1]};
  std::array<std::int64_t, 3> step{}, left{};
  Point next{}, apart{};
  std::int64_t voxel = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double place = (from[axis] + now * line[axis] - grid.origin[axis]) / grid.spacing[axis];
    const double index = std::clamp(std::floor(place), 0.0, grid.shape[axis] - 1.0);
    const bool rises = line[axis] > 0;
    voxel += static_cast<std::int64_t>(index) * strides[axis];
    step[axis] = rises ? strides[axis] : -strides[axis];
    left[axis] = static_cast<std::int64_t>(rises ? grid.shape[axis] - 1 - index : index);
    apart[axis] = grid.spacing[axis] / std::abs(line[axis]);
    next[axis] = line[axis] == 0 ? infinity
                                 : now + (rises ? index + 1 - place : place - index) * apart[axis];
  }
  const std::uint16_t* const cells = grid.cells.values->data();
  const float* const map = grid.maps.density.values ? grid.maps.density.values->data() : nullptr;
  const double length = length_of(line);
  // The sum stays in a register for as long as the material is the same.
  std::uint16_t cell = cells[voxel];
  double sum = 0;
  const auto flush = [&] {
    if (cell != 0) amounts[cell - 1] += sum * length * (map != nullptr ? 1 : densities[cell - 1]);
    sum = 0;
  };
  const auto pass = [&](int axis) {
    if (cells[voxel] != cell) {
      flush();
      cell = cells[voxel];
    }
    sum += (std::min(next[axis], end) - now) * (map != nullptr ? map[voxel] : 1);
    now = next[axis];
    next[axis] += apart[axis];
    voxel += step[axis];
    return now < end && left[axis]-- > 0;
  };
  while (next[0] <= next[1] && next[0] <= next[2] ? pass(0)
                                                  : (next[1] <= next[2] ? pass(1) : pass(2))) {
  }
  flush();
}

/// A StretchFinder that follows the kernels' own geometry.
template <class Geometry>
struct KernelPaths {
  void operator()(const Point& from, const Point& to, const VisitStretch& visit) const {
    const Point start = frame.point(from), line = frame.vector(to - from);
    const double length = length_of(line);
    const Vec3<float> direction = narrow(line * (1 / length));
    double reached = 0;
    const auto add = [&](bool /*mask*/, std::uint32_t number, float step) {
      visit(media[number], reached, step);
      reached += step;
      return true;
    };
    // Floats start near the geometry, so a distant source costs them no precision.
    for (auto [now, end] = within(box, start, line); now < end; now += leap / length) {
      typename Geometry::template Location<float> location{};
      const Approach<float> approach = geometry.template start<PortableMath>(
          true, location, narrow(start + line * now), direction);
      now += approach.distance / length;
      if (approach.missed != 0 || now >= end) return;
      if (approach.outside)
        geometry.enter(true, location,
                       geometry.template reach_face<PortableMath>(true, location, direction));
      reached = now * length;
      now += follow_ray<PortableMath, float>(geometry, true, location, direction,
                                             narrow((end - now) * length), add)
                 .length /
             length;
    }
  }

  Geometry geometry;
  Frame frame;
  Media media;
  Box box;
  double leap;  ///< A ray that has left the geometry starts again this much further on.
  std::shared_ptr<HostTables> tables;
};

template <class Shape>
StretchFinder paths_in(Scenario scenario, const Shape& shape) {
  scenario.geometry.tracking = Tracking::surface;
  const Frame frame = frame_of(scenario);
  Media media = media_of(scenario);
  auto tables = std::make_shared<HostTables>();
  auto geometry = for_measuring(make_geometry(scenario, frame, shape, media, *tables));
  Box box = bounds_of(scenario.geometry);
  const double size = length_of(box.max - box.min);
  if constexpr (decltype(geometry)::is_stack)
    box = {{-infinity, -infinity, 0}, {infinity, infinity, extent_of(scenario.geometry).whole}};
  box = widened({box.min - frame.origin, box.max - frame.origin}, 0.01 * size);
  return KernelPaths<decltype(geometry)>{geometry, frame,       std::move(media),
                                         box,      1e-5 * size, std::move(tables)};
}

}  // namespace

PathFinder path_finder(const Scenario& scenario) {
  if (const auto* grid = std::get_if<VoxelGrid>(&scenario.geometry.shape)) {
    std::vector<double> densities(scenario.materials.size());
    std::ranges::transform(scenario.materials, densities.begin(),
                           [](const Material& one) { return one.xray.density; });
    return [grid, densities](const Point& from, const Point& to, std::span<double> amounts) {
      cross_voxels(*grid, densities, grid->to_grid(from), grid->to_grid(to) - grid->to_grid(from),
                   amounts);
    };
  }
  return [follow = stretch_finder(scenario)](const Point& from, const Point& to,
                                             std::span<double> amounts) {
    follow(from, to, [&](const HostMedium& medium, double /*start*/, double length) {
      if (medium.material < amounts.size()) amounts[medium.material] += length * medium.density;
    });
  };
}

StretchFinder stretch_finder(const Scenario& scenario) {
  const auto& shape = scenario.geometry.shape;
  if (const auto* stack = std::get_if<LayerStack>(&shape)) return paths_in(scenario, *stack);
  if (const auto* set = std::get_if<SolidSet>(&shape)) return paths_in(scenario, *set);
  return paths_in(scenario, std::get<TetrahedralMesh>(shape));
}

}  // namespace mcsim
