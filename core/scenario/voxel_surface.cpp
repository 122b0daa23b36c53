#include "core/scenario/voxel_surface.hpp"

#include <algorithm>

namespace mcsim {
namespace {

using Voxel = std::array<std::int64_t, 3>;

constexpr double smoothing_radius = 6;  // In voxels.
constexpr double edge_margin = 0.125;   // Of a voxel.
constexpr double least_cosine =
    0.5;  // A ray that is over 60 degrees from a normal grazes the face.

bool holds(const VoxelGrid& grid, const Voxel& voxel) {
  for (int axis = 0; axis < 3; ++axis) {
    if (voxel[axis] < 0 || voxel[axis] >= grid.shape[axis]) return false;
  }
  return true;
}

std::size_t index_of(const VoxelGrid& grid, const Voxel& voxel) {
  return static_cast<std::size_t>((voxel[2] * grid.shape[1] + voxel[1]) * grid.shape[0] + voxel[0]);
}

Voxel beyond(Voxel voxel, Side side) {
  voxel[side.axis] += side.high ? 1 : -1;
  return voxel;
}

/// Both corners are included.
template <class Visit>
void for_each_voxel(const Voxel& first, const Voxel& last, Visit visit) {
  for (std::int64_t z = first[2]; z <= last[2]; ++z) {
    for (std::int64_t y = first[1]; y <= last[1]; ++y) {
      for (std::int64_t x = first[0]; x <= last[0]; ++x) visit(Voxel{x, y, z});
    }
  }
}

/// Fills a run along x at a time.
void flood(const VoxelGrid& grid, const Voxel& seed, std::vector<bool>& reached) {
  const std::vector<std::uint16_t>& cells = *grid.cells.values;
  const auto is_new = [&](std::size_t index) { return cells[index] == 0 && !reached[index]; };
  if (!is_new(index_of(grid, seed))) return;
  for (std::vector<Voxel> pending{seed}; !pending.empty();) {
    const auto [x, y, z] = pending.back();
    pending.pop_back();
    const std::size_t row = index_of(grid, {0, y, z});
    if (!is_new(row + x)) continue;
    std::int64_t first = x, past = x;
    while (first > 0 && is_new(row + first - 1)) reached[row + --first] = true;
    while (past < grid.shape[0] && is_new(row + past)) reached[row + past++] = true;
    for (const Side side : all_sides) {
      const Voxel start = beyond({0, y, z}, side);
      if (side.axis == 0 || !holds(grid, start)) continue;
      const std::size_t next_row = index_of(grid, start);
      for (std::int64_t at = first; at < past; ++at) {
        if (!is_new(next_row + at)) continue;
        pending.push_back({at, start[1], start[2]});
        while (at < past && is_new(next_row + at)) ++at;
      }
    }
  }
}

struct VoxelFace : BoxFace {
  Voxel voxel;
};

/// The faces between a voxel with a material and the surroundings.
class ExposedFaces {
 public:
  ExposedFaces(const VoxelGrid& grid, const Boundaries& boundaries,
               const std::vector<bool>* open_air)
      : grid_(grid), cells_(*grid.cells.values), boundaries_(boundaries), open_air_(open_air) {}

  /// Searches ever larger cubes, so that a point near the surface costs little.
  [[nodiscard]] std::optional<VoxelFace> nearest(const Point& point) const {
    const Box bounds = grid_.bounds();
    const double whole =
        std::max(std::ranges::max(point - bounds.min), std::ranges::max(bounds.max - point));
    for (double reach = std::ranges::min(grid_.spacing);; reach *= 2) {
      std::optional<VoxelFace> best;
      for_each_within(point, {reach, reach, reach}, [&](const VoxelFace& face) {
        if (!best || face.distance_key(point) < best->distance_key(point)) best = face;
      });
      if (reach > whole || (best && best->distance_key(point).first < reach * reach)) return best;
    }
  }

  /// Also visits some that lie up to a voxel farther.
  template <class Visit>
  void for_each_within(const Point& point, const Point& reach, Visit visit) const {
    Voxel first{}, last{};
    for (int axis = 0; axis < 3; ++axis) {
      const double count = grid_.shape[axis];
      first[axis] =
          static_cast<std::int64_t>(std::clamp(place(point - reach, axis) - 1, 0.0, count));
      last[axis] =
          static_cast<std::int64_t>(std::clamp(place(point + reach, axis) + 1, -1.0, count - 1));
    }
    for_each_voxel(first, last, [&](const Voxel& voxel) {
      if (cells_[index_of(grid_, voxel)] == 0) return;
      for (const Side side : all_sides) {
        if (is_exposed(voxel, side)) visit(VoxelFace{{box_of(voxel), side}, voxel});
      }
    });
  }

  /// The nearest point of the face that is clear of its edges, where the surface bends at them.
  [[nodiscard]] Point start_on(const VoxelFace& face, const Point& point) const {
    const Point start = face.nearest(point), margin = grid_.spacing * edge_margin;
    Voxel first = face.voxel, last = face.voxel;
    for (int axis = 0; axis < 3; ++axis) {
      if (axis == face.side.axis) continue;
      if (start[axis] < face.box.min[axis] + margin[axis]) --first[axis];
      if (start[axis] > face.box.max[axis] - margin[axis]) ++last[axis];
    }
    bool is_flat = true;
    for_each_voxel(first, last, [&](const Voxel& voxel) {
      is_flat = is_flat && holds(grid_, voxel) && cells_[index_of(grid_, voxel)] != 0 &&
                is_exposed(voxel, face.side);
    });
    return is_flat ? start : face.nearest(point, margin);
  }

 private:
  [[nodiscard]] double place(const Point& point, int axis) const {
    return (point[axis] - grid_.origin[axis]) / grid_.spacing[axis];
  }

  [[nodiscard]] bool is_exposed(const Voxel& voxel, Side side) const {
    const Voxel next = beyond(voxel, side);
    if (!holds(grid_, next)) return lets_out(boundaries_, side);
    const std::size_t index = index_of(grid_, next);
    return cells_[index] == 0 && (!open_air_ || (*open_air_)[index]);
  }

  [[nodiscard]] Box box_of(const Voxel& voxel) const {
    Box box{};
    for (int axis = 0; axis < 3; ++axis) {
      box.min[axis] = grid_.origin[axis] + static_cast<double>(voxel[axis]) * grid_.spacing[axis];
      box.max[axis] =
          grid_.origin[axis] + static_cast<double>(voxel[axis] + 1) * grid_.spacing[axis];
    }
    return box;
  }

  const VoxelGrid& grid_;
  const std::vector<std::uint16_t>& cells_;
  const Boundaries& boundaries_;
  const std::vector<bool>* open_air_;
};

/// The faces around a point of the surface.
struct Patch {
  std::vector<VoxelFace> faces;
  std::array<double, 6> areas{};  ///< By side, weighted toward the middle.
  /// Whether faces of one side lie in several planes. If not, the patch is a flat face with any
  /// true edges and corners, which must not be smoothed.
  bool has_steps = false;
};

Patch patch_around(const Point& middle, const ExposedFaces& exposed, const Point& spacing) {
  Patch patch;
  std::array<std::optional<std::int64_t>, 6> planes;
  const Point reach = spacing * smoothing_radius;
  exposed.for_each_within(middle, reach, [&](const VoxelFace& face) {
    const Point offset = face.nearest((face.box.min + face.box.max) * 0.5) - middle;
    const Point scaled{offset[0] / reach[0], offset[1] / reach[1], offset[2] / reach[2]};
    const double closeness = 1 - dot(scaled, scaled);
    if (closeness <= 0) return;
    const int axis = face.side.axis;
    patch.faces.push_back(face);
    patch.areas[face.side.number()] +=
        closeness * closeness * spacing[(axis + 1) % 3] * spacing[(axis + 2) % 3];
    std::optional<std::int64_t>& plane = planes[face.side.number()];
    patch.has_steps = patch.has_steps || (plane && *plane != face.voxel[axis]);
    plane = face.voxel[axis];
  });
  return patch;
}

/// The mean of the faces' normals, which for a staircase is the normal of the slope that it
/// follows.
Point smoothed_normal(const Patch& patch, Point normal) {
  // The far side of something thin, such as an ear, would cancel the near one. The first pass finds
  // which way that is.
  for (int pass = 0; pass < 2; ++pass) {
    Point sum{};
    for (const Side side : all_sides) {
      if (dot(side.inward(), normal) >= -least_cosine)
        sum = sum + side.inward() * patch.areas[side.number()];
    }
    normal = normalised(sum);
  }
  return normal;
}

/// The nearest face that a ray enters, and if possible not one that it only grazes.
const VoxelFace& face_to_enter(const Patch& patch, const Point& middle, const Point& direction) {
  const Point heading = normalised(direction);
  return *std::ranges::min_element(patch.faces, {}, [&](const VoxelFace& face) {
    const double cosine = dot(face.side.inward(), heading);
    return std::pair(cosine >= least_cosine ? 0 : (cosine > 0 ? 1 : 2), face.distance_key(middle));
  });
}

}  // namespace

std::vector<bool> find_open_air(const VoxelGrid& grid, const Boundaries& boundaries) {
  std::vector<bool> reached(grid.count());
  for (const Side side : all_sides) {
    if (!lets_out(boundaries, side)) continue;
    Voxel first{}, last{grid.shape[0] - 1, grid.shape[1] - 1, grid.shape[2] - 1};
    first[side.axis] = last[side.axis] = side.high ? last[side.axis] : 0;
    for_each_voxel(first, last, [&](const Voxel& voxel) { flood(grid, voxel, reached); });
  }
  return reached;
}

std::optional<SurfacePoint> nearest_on_voxels(const VoxelGrid& grid, const Boundaries& boundaries,
                                              const std::vector<bool>* open_air, const Point& point,
                                              const std::optional<Point>& wanted) {
  const ExposedFaces exposed(grid, boundaries, open_air);
  const std::optional<VoxelFace> face = exposed.nearest(point);
  if (!face) return std::nullopt;
  const Point middle = face->nearest(point);
  const Patch patch = patch_around(middle, exposed, grid.spacing);
  const Point normal =
      patch.has_steps ? smoothed_normal(patch, face->side.inward()) : face->side.inward();
  const Point direction = wanted && dot(*wanted, normal) > 0 ? *wanted : normal;
  return SurfacePoint{
      exposed.start_on(patch.has_steps ? face_to_enter(patch, middle, direction) : *face, middle),
      direction};
}

}  // namespace mcsim
