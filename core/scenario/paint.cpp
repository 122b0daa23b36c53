#include "core/scenario/paint.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace mcsim {
namespace {

struct LinePart {
  double low, high;

  /// Keeps the t for which start + rate * t lies from `least` to `most`.
  void clip(double start, double rate, double least, double most) {
    if (rate == 0) {
      if (start < least || start > most) low = infinity;
      return;
    }
    const double one = (least - start) / rate, other = (most - start) / rate;
    low = std::max(low, std::min(one, other));
    high = std::min(high, std::max(one, other));
  }
  [[nodiscard]] bool is_empty() const { return !(low <= high); }
};

/// All the points within `radius` of a segment.
struct Capsule {
  Point from, to;
  double radius;

  [[nodiscard]] LinePart reach(int axis) const {
    return {std::min(from[axis], to[axis]) - radius, std::max(from[axis], to[axis]) + radius};
  }

  /// A capsule that holds this one's section by a plane, if they meet. Its extent along `axis` has
  /// no meaning.
  [[nodiscard]] std::optional<Capsule> section(int axis, double place) const {
    const Point along = to - from;
    LinePart part{0, 1};
    part.clip(from[axis], along[axis], place - radius, place + radius);
    if (part.is_empty()) return std::nullopt;
    const Point first = from + along * part.low, last = from + along * part.high;
    const double gap = std::max({std::min(first[axis], last[axis]) - place,
                                 place - std::max(first[axis], last[axis]), 0.0});
    return Capsule{first, last, std::sqrt(std::max(radius * radius - gap * gap, 0.0))};
  }
};

/// The points between two planes, the first of which passes through `point`.
struct PlanePair {
  Point point, normal;
  double depth;
};

/// Regions that each hold a solid, in the grid's own coordinates. They only narrow the search:
/// `contains` decides for each voxel at the end of a run.
struct Hull {
  Box bounds{};
  Capsule capsule{};
  std::vector<PlanePair> planes{};
};

Hull paint_hull(const Sphere& sphere, const VoxelGrid& grid) {
  const Point centre = grid.to_grid(sphere.center);
  return {bounds_of(Sphere{centre, sphere.radius}), {centre, centre, sphere.radius}};
}

Hull paint_hull(const Cylinder& cylinder, const VoxelGrid& grid) {
  const Point from = grid.to_grid(cylinder.from);
  const Point along = components(cylinder.to - cylinder.from, grid.axes);
  return {bounds_of(Cylinder{from, from + along, cylinder.radius}),
          {from, from + along, cylinder.radius},
          {{from, normalised(along), length_of(along)}}};
}

Hull paint_hull(const Box& box, const VoxelGrid& grid) {
  const Point corner = grid.to_grid(box.min), size = box.max - box.min;
  const auto longest = std::ranges::max_element(size) - size.begin();
  Hull hull{{corner, corner}};
  Point length{}, width{};
  for (int side = 0; side < 3; ++side) {
    const Point normal = components(world_axes[side], grid.axes), edge = normal * size[side];
    hull.planes.push_back({corner, normal, size[side]});
    for (int axis = 0; axis < 3; ++axis)
      (edge[axis] < 0 ? hull.bounds.min : hull.bounds.max)[axis] += edge[axis];
    Point& sum = side == longest ? length : width;
    sum = sum + edge;
  }
  hull.capsule = {corner + width * 0.5, corner + width * 0.5 + length, length_of(width) / 2};
  return hull;
}

/// Paints the solids from last to first, so that each voxel is written once, and a solid that has
/// none left is known at no further cost.
class GridPainter {
 public:
  GridPainter(const VoxelGrid& grid, const Palette& palette, std::vector<std::uint16_t>& cells)
      : grid_(grid), palette_(palette), cells_(cells), taken_(cells.size() / word_bits + 1) {}

  PaintOutcome paint_beneath(const Solid& solid) {
    outcome_ = PaintOutcome::missed;
    const Shape shape = placed(solid.shape);
    if (is_plain(shape) && !solid.placement) {
      const auto* sphere = std::get_if<Sphere>(&shape);
      const auto* box = std::get_if<Box>(&shape);
      paint_rows(
          shape, palette_({&solid, solid.name}),
          sphere ? paint_hull(*sphere, grid_)
                 : (box ? paint_hull(*box, grid_) : paint_hull(std::get<Cylinder>(shape), grid_)));
    } else {
      const Pose world{
          grid_.to_grid({}),
          {components(world_axes[0], grid_.axes), components(world_axes[1], grid_.axes),
           components(world_axes[2], grid_.axes)}};
      paint_block(solid, placed(shape, world), {0, 0, 0},
                  {grid_.shape[0], grid_.shape[1], grid_.shape[2]});
    }
    return outcome_;
  }

 private:
  using Indices = std::array<std::int64_t, 3>;
  static constexpr std::int64_t word_bits = 64;

  [[nodiscard]] Point centre(const Indices& voxel) const {
    return {centre(0, voxel[0]), centre(1, voxel[1]), centre(2, voxel[2])};
  }

  /// Halves the block until it is all in or out of `own`, the solid in the grid's coordinates.
  void paint_block(const Solid& solid, const Shape& own, const Indices& first,
                   const Indices& past) {
    const Point margin = grid_.spacing * 1e-3;
    const Overlap inside =
        overlap(own, {centre(first) - margin, centre(past) - grid_.spacing + margin});
    if (inside == Overlap::none) return;
    const bool is_filled = inside == Overlap::whole && !solid.placement;
    const Indices size{past[0] - first[0], past[1] - first[1], past[2] - first[2]};
    const auto longest = std::ranges::max_element(size) - size.begin();
    if (inside == Overlap::part && size[longest] > 4) {
      Indices low_past = past, high_first = first;
      low_past[longest] = high_first[longest] = first[longest] + size[longest] / 2;
      paint_block(solid, own, first, low_past);
      return paint_block(solid, own, high_first, past);
    }
    for (std::int64_t z = first[2]; z < past[2]; ++z) {
      for (std::int64_t y = first[1]; y < past[1]; ++y) {
        const std::int64_t row = (z * grid_.shape[1] + y) * grid_.shape[0];
        if (is_filled) paint_run(row + first[0], row + past[0], palette_({&solid, solid.name}));
        for (std::int64_t x = first[0]; x < past[0] && !is_filled; ++x) {
          const FoundSolid found = find_solid(solid, grid_.to_world(centre({x, y, z})));
          if (found.solid) paint_run(row + x, row + x + 1, palette_(found));
        }
      }
    }
  }

  void paint_rows(const Shape& shape, std::uint16_t cell, Hull hull) {
    // The margin is far more than rounding errors, and far less than a voxel.
    margin_ = 1e-3 * std::ranges::min(grid_.spacing) +
              1e-12 * (length_of(hull.bounds.min) + length_of(hull.bounds.max));
    hull.capsule.radius += margin_;
    const auto [z_begin, z_end] = indices(2, hull.capsule.reach(2), hull.bounds);
    for (std::int64_t z = z_begin; z < z_end; ++z) {
      const std::optional<Capsule> slice = hull.capsule.section(2, centre(2, z));
      if (!slice) continue;
      const auto [y_begin, y_end] = indices(1, slice->reach(1), hull.bounds);
      for (std::int64_t y = y_begin; y < y_end; ++y) {
        if (const auto row = slice->section(1, centre(1, y)))
          paint_row(shape, cell, hull, row->reach(0), y, z);
      }
    }
  }

  [[nodiscard]] double centre(int axis, std::int64_t index) const {
    return grid_.origin[axis] + (static_cast<double>(index) + 0.5) * grid_.spacing[axis];
  }

  /// The first voxel whose centre is in both `reach` and `bounds`, and the one past the last.
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> indices(int axis, LinePart reach,
                                                              const Box& bounds) const {
    const auto first_above = [&](double place) {
      const double index = std::ceil((place - grid_.origin[axis]) / grid_.spacing[axis] - 0.5);
      return static_cast<std::int64_t>(std::clamp<double>(index, 0, grid_.shape[axis]));
    };
    return {first_above(std::max(reach.low, bounds.min[axis]) - margin_),
            first_above(std::min(reach.high, bounds.max[axis]) + margin_)};
  }

  void paint_row(const Shape& shape, std::uint16_t cell, const Hull& hull, LinePart reach,
                 std::int64_t y, std::int64_t z) {
    const Point start{0, centre(1, y), centre(2, z)};
    for (const auto& [point, normal, depth] : hull.planes)
      reach.clip(dot(start - point, normal), normal[0], -margin_, depth + margin_);
    if (reach.is_empty()) return;
    const auto holds = [&](std::int64_t x) {
      return contains(shape, grid_.to_world({centre(0, x), start[1], start[2]}));
    };
    // These shapes are convex, so each holds one run of a row.
    auto [first, past] = indices(0, reach, hull.bounds);
    while (first < past && !holds(first)) ++first;
    while (first + 1 < past && !holds(past - 1)) --past;
    const std::int64_t row = (z * grid_.shape[1] + y) * grid_.shape[0];
    if (first < past) paint_run(row + first, row + past, cell);
  }

  void paint_run(std::int64_t first, std::int64_t past, std::uint16_t cell) {
    for (std::int64_t voxel = first; voxel < past;) {
      const std::int64_t bit = voxel % word_bits, count = std::min(word_bits - bit, past - voxel);
      const std::uint64_t run = ~std::uint64_t{0} >> (word_bits - count) << bit;
      std::uint64_t& taken = taken_[voxel / word_bits];
      for (std::uint64_t left = run & ~taken; left != 0; left &= left - 1)
        cells_[voxel - bit + std::countr_zero(left)] = cell;
      taken |= run;
      voxel += count;
    }
    if (outcome_ == PaintOutcome::shows) return;
    // Nothing is lost where a later solid has the same material, as in a network of vessels.
    const auto end = cells_.begin() + past;
    const bool shows = std::find(cells_.begin() + first, end, cell) != end;
    outcome_ = shows ? PaintOutcome::shows : PaintOutcome::hidden;
  }

  const VoxelGrid& grid_;
  const Palette& palette_;
  std::vector<std::uint16_t>& cells_;
  std::vector<std::uint64_t> taken_;  ///< A bit for each voxel that a later solid has painted.
  double margin_ = 0;
  PaintOutcome outcome_ = PaintOutcome::missed;
};

}  // namespace

std::vector<PaintOutcome> paint(const VoxelGrid& grid, const Palette& palette,
                                std::vector<std::uint16_t>& cells) {
  GridPainter painter(grid, palette, cells);
  std::vector<PaintOutcome> outcomes(grid.paint.size());
  for (std::size_t solid = outcomes.size(); solid-- > 0;)
    outcomes[solid] = painter.paint_beneath(grid.paint[solid]);
  return outcomes;
}

}  // namespace mcsim
