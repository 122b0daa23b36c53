// The faces between two kinds of voxel lie about the true surface, and are right on average. So a
// patch of second order is fitted to those around each small block of voxels, by least squares, and
// each voxel takes that patch's tangent plane. Where the faces fit no wide patch, as at an edge or
// in a fold, a narrower one is tried.
#include "core/scenario/smoothing.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <thread>

#include "core/scenario/parallel.hpp"

namespace mcsim {
namespace {

using Voxel = std::array<std::int64_t, 3>;

/// A face between two kinds. Here and below a voxel is 1 wide, and has its centre at its indices.
struct StepFace {
  std::array<float, 3> middle;
  std::uint16_t axis, low, high;  ///< The kinds are those at its lower and its higher side.
};

/// A face of one surface, with its offset from the place where a patch is fitted.
struct Sample {
  Point offset;
  int axis;
  double sign;  ///< Of its normal along that axis.
};

/// A height above a plane.
struct HeightPatch {
  using Terms = std::array<double, 6>;

  Pose plane;
  Terms factors;

  static Terms terms_at(const Point& own) {
    return {1, own[0], own[1], own[0] * own[0], own[0] * own[1], own[1] * own[1]};
  }
  [[nodiscard]] double height(const Point& own) const {
    const Terms terms = terms_at(own);
    double sum = 0;
    for (std::size_t term = 0; term < terms.size(); ++term) sum += terms[term] * factors[term];
    return sum;
  }
  /// The unit normal near a point, and how far along it the patch is from there.
  [[nodiscard]] std::pair<Point, double> tangent(const Point& point) const {
    const Point own = plane.own_point(point);
    const Point normal =
        normalised({-factors[1] - 2 * factors[3] * own[0] - factors[4] * own[1],
                    -factors[2] - 2 * factors[5] * own[1] - factors[4] * own[0], 1});
    return {plane.outer_vector(normal), (height(own) - own[2]) * normal[2]};
  }
};

/// The normal equations of a HeightPatch.
class LeastSquares {
 public:
  void add(const Point& own, double weight) {
    const HeightPatch::Terms terms = HeightPatch::terms_at(own);
    for (std::size_t row = 0; row < size; ++row) {
      for (std::size_t column = row; column < size; ++column)
        rows_[row][column] += weight * terms[row] * terms[column];
      rows_[row][size] += weight * terms[row] * own[2];
    }
  }

  /// A little is added to the diagonal, so that too few faces give a flat patch.
  HeightPatch::Terms solve() && {
    for (std::size_t row = 0; row < size; ++row) {
      rows_[row][row] += row == 0 ? 1e-9 : 0.05;
      for (std::size_t later = row + 1; later < size; ++later) {
        const double share = rows_[row][later] / rows_[row][row];
        for (std::size_t column = later; column <= size; ++column)
          rows_[later][column] -= share * rows_[row][column];
      }
    }
    HeightPatch::Terms factors{};
    for (std::size_t row = size; row-- > 0;) {
      factors[row] = rows_[row][size];
      for (std::size_t column = row + 1; column < size; ++column)
        factors[row] -= rows_[row][column] * factors[column];
      factors[row] /= rows_[row][row];
    }
    return factors;
  }

 private:
  static constexpr std::size_t size = 6;
  std::array<std::array<double, size + 1>, size> rows_{};
};

double nearness(const Point& offset, double radius) {
  const double rest = std::max(1 - dot(offset, offset) / (radius * radius), 0.0);
  return rest * rest;
}

/// Whether a face belongs to the sheet through `start` with this normal, and not to another close
/// by.
bool is_on_sheet(const Sample& sample, const Point& start, const Point& normal) {
  const Point offset = sample.offset - start;
  const double height = dot(offset, normal);
  return sample.sign * normal[sample.axis] > -0.3 &&
         height * height < 2 + 0.3 * dot(offset, offset);
}

std::optional<HeightPatch> fit(const std::vector<Sample>& samples, const Sample& nearest,
                               double radius) {
  Point normal = world_axes[nearest.axis] * nearest.sign;
  for (const double reach : {2.5, radius}) {
    Point sum{};
    for (const Sample& sample : samples) {
      if (is_on_sheet(sample, nearest.offset, normal))
        sum[sample.axis] += sample.sign * nearness(sample.offset - nearest.offset, reach);
    }
    if (length_of(sum) < 0.5) return std::nullopt;
    normal = normalised(sum);
  }
  const auto [u, v] = across(normal);
  HeightPatch patch{{{}, {u, v, normal}}, {}};
  // Each face counts for the area that it covers, which keeps the volume under the patch.
  const auto weight_of = [&](const Sample& sample) {
    const double area = sample.sign * normal[sample.axis];
    return area > 0 && is_on_sheet(sample, nearest.offset, normal)
               ? area * nearness(sample.offset, radius)
               : 0;
  };
  LeastSquares equations;
  for (const Sample& sample : samples) {
    if (const double weight = weight_of(sample); weight > 0)
      equations.add(patch.plane.own_vector(sample.offset), weight);
  }
  patch.factors = std::move(equations).solve();

  // The true surface passes between the centres of the two voxels at each face. A patch that strays
  // beyond them is no fit.
  double strayed = 0, all = 0;
  for (const Sample& sample : samples) {
    const double weight = weight_of(sample);
    if (weight == 0) continue;
    const Point own = patch.plane.own_vector(sample.offset);
    const double excess =
        std::max(std::abs(patch.height(own) - own[2]) - 0.5 * std::abs(normal[sample.axis]), 0.0);
    strayed += weight * excess * excess;
    all += weight;
  }
  return all > 0 && strayed < 0.01 * all ? std::optional(patch) : std::nullopt;
}

class Smoother {
 public:
  Smoother(const VoxelGrid& grid, const std::vector<std::uint16_t>& kinds)
      : grid_(grid), kinds_(kinds) {
    for (int axis = 0; axis < 3; ++axis)
      buckets_across_[axis] = (grid.shape[axis] + bucket_width - 1) / bucket_width;
    bucket_starts_.reserve(buckets_across_[0] * buckets_across_[1] * buckets_across_[2] + 1);
    for_each_in({}, buckets_across_, 1, [&](const Voxel& bucket) {
      const Voxel first{bucket[0] * bucket_width, bucket[1] * bucket_width,
                        bucket[2] * bucket_width};
      for_each_in(first, within_grid(shifted(first, bucket_width)), 1,
                  [&](const Voxel& voxel) { add_high_faces(voxel); });
      bucket_starts_.push_back(faces_.size());
    });
  }

  /// The cuts in the blocks whose lowest voxels have this z.
  [[nodiscard]] std::vector<SurfaceCut> cuts_at(std::int64_t z) const {
    std::vector<SurfaceCut> cuts;
    for_each_in({0, 0, z}, {grid_.shape[0], grid_.shape[1], z + 1}, block_width,
                [&](const Voxel& first) {
                  bool is_near = false;
                  for_each_bucket(shifted(first, -2), shifted(first, block_width + 1),
                                  [&](auto faces) { is_near = is_near || !faces.empty(); });
                  if (is_near) cut_block(first, cuts);
                });
    std::ranges::sort(cuts, {}, &SurfaceCut::voxel);
    return cuts;
  }

  static constexpr std::int64_t block_width = 2;

 private:
  static constexpr std::int64_t bucket_width = 4;
  static constexpr std::array radii{8.0, 5.0, 3.0};

  static Voxel shifted(const Voxel& voxel, std::int64_t by) {
    return {voxel[0] + by, voxel[1] + by, voxel[2] + by};
  }
  static Point point_of(const Voxel& voxel) {
    return {static_cast<double>(voxel[0]), static_cast<double>(voxel[1]),
            static_cast<double>(voxel[2])};
  }
  template <class Visit>
  static void for_each_in(const Voxel& first, const Voxel& past, std::int64_t step, Visit visit) {
    for (Voxel at = first; at[2] < past[2]; at[2] += step) {
      for (at[1] = first[1]; at[1] < past[1]; at[1] += step) {
        for (at[0] = first[0]; at[0] < past[0]; at[0] += step) visit(at);
      }
    }
  }
  [[nodiscard]] Voxel within_grid(Voxel voxel) const {
    for (int axis = 0; axis < 3; ++axis)
      voxel[axis] = std::clamp<std::int64_t>(voxel[axis], 0, grid_.shape[axis]);
    return voxel;
  }
  [[nodiscard]] std::int64_t number_of(const Voxel& voxel) const {
    return (voxel[2] * grid_.shape[1] + voxel[1]) * grid_.shape[0] + voxel[0];
  }
  [[nodiscard]] std::uint16_t kind_of(const Voxel& voxel) const {
    return kinds_[(*grid_.cells.values)[number_of(voxel)]];
  }

  /// Lists those of the voxel's three high faces that have another kind beyond them.
  void add_high_faces(const Voxel& voxel) {
    const std::uint16_t low = kind_of(voxel);
    for (std::uint16_t axis = 0; axis < 3; ++axis) {
      Voxel next = voxel;
      if (++next[axis] == grid_.shape[axis] || kind_of(next) == low) continue;
      const auto [x, y, z] = point_of(voxel) + world_axes[axis] * 0.5;
      faces_.push_back({{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)},
                        axis,
                        low,
                        kind_of(next)});
    }
  }

  template <class Visit>
  void for_each_bucket(Voxel first, Voxel past, Visit visit) const {
    first = within_grid(first);
    past = within_grid(past);
    for (int axis = 0; axis < 3; ++axis) {
      first[axis] /= bucket_width;
      past[axis] = (past[axis] + bucket_width - 1) / bucket_width;
    }
    for_each_in(first, {first[0] + 1, past[1], past[2]}, 1, [&](const Voxel& row) {
      const std::int64_t start = (row[2] * buckets_across_[1] + row[1]) * buckets_across_[0];
      visit(std::span(faces_.data() + bucket_starts_[start + first[0]],
                      faces_.data() + bucket_starts_[start + past[0]]));
    });
  }

  /// Fits a patch about the middle of the block. Its normal points from the kind `from` to `to`.
  [[nodiscard]] std::optional<HeightPatch> patch_between(const Voxel& first, std::uint16_t from,
                                                         std::uint16_t to) const {
    const Point middle = point_of(first) + Point{0.5, 0.5, 0.5};
    const auto reach = static_cast<std::int64_t>(radii.front());
    std::vector<Sample> samples;
    for_each_bucket(shifted(first, -reach), shifted(first, reach + 1),
                    [&](std::span<const StepFace> faces) {
                      for (const auto& [at, axis, low, high] : faces) {
                        const Point offset{at[0] - middle[0], at[1] - middle[1], at[2] - middle[2]};
                        if (std::minmax(low, high) == std::minmax(from, to) &&
                            nearness(offset, radii.front()) > 0)
                          samples.push_back({offset, axis, low == from ? 1.0 : -1.0});
                      }
                    });
    if (samples.empty()) return std::nullopt;
    const Sample nearest = std::ranges::min(
        samples, {}, [](const Sample& sample) { return dot(sample.offset, sample.offset); });
    for (const double radius : radii) {
      std::optional<HeightPatch> patch = fit(samples, nearest, radius);
      if (!patch) continue;
      patch->plane.origin = middle;
      return patch;
    }
    return std::nullopt;
  }

  /// The nearest of the 26 neighbours that is of another kind.
  [[nodiscard]] std::optional<Voxel> donor_for(const Voxel& voxel) const {
    std::optional<Voxel> donor;
    const std::uint16_t own = kind_of(voxel);
    std::int64_t least = 4;
    for_each_in(within_grid(shifted(voxel, -1)), within_grid(shifted(voxel, 2)), 1,
                [&](const Voxel& other) {
                  const std::int64_t steps = std::abs(other[0] - voxel[0]) +
                                             std::abs(other[1] - voxel[1]) +
                                             std::abs(other[2] - voxel[2]);
                  if (steps >= least || kind_of(other) == own) return;
                  least = steps;
                  donor = other;
                });
    return donor;
  }

  void cut_block(const Voxel& first, std::vector<SurfaceCut>& cuts) const {
    std::map<std::pair<std::uint16_t, std::uint16_t>, std::optional<HeightPatch>> patches;
    for_each_in(first, within_grid(shifted(first, block_width)), 1, [&](const Voxel& voxel) {
      const std::optional<Voxel> donor = donor_for(voxel);
      if (!donor) return;
      const std::uint16_t own = kind_of(voxel), other = kind_of(*donor);
      const auto [entry, is_new] = patches.try_emplace(std::minmax(own, other));
      if (is_new) entry->second = patch_between(first, entry->first.first, entry->first.second);
      if (!entry->second) return;
      const double sign = own < other ? 1 : -1;
      auto [normal, distance] = entry->second->tangent(point_of(voxel));
      normal = normal * sign;
      distance *= sign;
      const double reach = (std::abs(normal[0]) + std::abs(normal[1]) + std::abs(normal[2])) / 2;
      // A patch that faces away from the donor, or leaves the voxel little, is of another sheet.
      if (distance > reach - 1e-3 || distance < -0.45 ||
          dot(normal, point_of(*donor) - point_of(voxel)) < -0.3)
        return;
      cuts.push_back(cut_of(voxel, *donor, normal, distance));
    });
  }

  [[nodiscard]] SurfaceCut cut_of(const Voxel& voxel, const Voxel& donor, Point normal,
                                  double distance) const {
    Point on_plane = point_of(voxel) + Point{0.5, 0.5, 0.5} + normal * distance;
    for (int axis = 0; axis < 3; ++axis) {
      on_plane[axis] = grid_.origin[axis] + on_plane[axis] * grid_.spacing[axis];
      normal[axis] /= grid_.spacing[axis];
    }
    normal = normalised(normal);
    return {static_cast<std::uint32_t>(number_of(voxel)),
            static_cast<std::uint32_t>(number_of(donor)), normal, dot(normal, on_plane)};
  }

  const VoxelGrid& grid_;
  const std::vector<std::uint16_t>& kinds_;
  std::vector<StepFace> faces_;  ///< Bucket by bucket, each a cube of voxels.
  std::vector<std::size_t> bucket_starts_{0};
  Voxel buckets_across_{};
};

}  // namespace

std::vector<SurfaceCut> smooth_surfaces(const VoxelGrid& grid,
                                        const std::vector<std::uint16_t>& kinds) {
  const Smoother smoother(grid, kinds);
  std::vector<std::vector<SurfaceCut>> slabs((grid.shape[2] + Smoother::block_width - 1) /
                                             Smoother::block_width);
  parallel_for(slabs.size(), static_cast<int>(std::min(std::thread::hardware_concurrency(), 8U)),
               [&](std::uint64_t slab) {
                 slabs[slab] =
                     smoother.cuts_at(static_cast<std::int64_t>(slab) * Smoother::block_width);
               });
  std::vector<SurfaceCut> cuts;
  for (const std::vector<SurfaceCut>& slab : slabs)
    cuts.insert(cuts.end(), slab.begin(), slab.end());
  return cuts;
}

SurfacePoint onto_smooth_surface(const VoxelGrid& grid, const Point& point,
                                 const SurfacePoint& rough) {
  const std::vector<std::uint16_t>& cells = *grid.cells.values;
  const double size = std::ranges::max(grid.spacing), step = 1e-3 * std::ranges::min(grid.spacing);
  const Geometry geometry{grid, {}, {}};
  const auto is_inside = [&](const Point& own) {
    return geometry.material_at(grid.to_world(own)).has_value();
  };
  const bool stands = is_inside(rough.position + rough.direction * step) &&
                      !is_inside(rough.position - rough.direction * step);
  SurfacePoint best = rough;
  double least = stands ? length_of(rough.position - point) : infinity;

  const std::uint64_t slice = std::uint64_t{grid.shape[0]} * grid.shape[1];
  const auto layer = static_cast<std::uint64_t>(
      std::max((rough.position[2] - grid.origin[2]) / grid.spacing[2] - 4, 0.0));
  for (auto cut = std::ranges::lower_bound(*grid.cuts, layer * slice, {}, &SurfaceCut::voxel);
       cut != grid.cuts->end() && cut->voxel < (layer + 9) * slice; ++cut) {
    const std::array<std::uint64_t, 3> index{
        cut->voxel % grid.shape[0], cut->voxel % slice / grid.shape[0], cut->voxel / slice};
    Box box{grid.origin, grid.origin};
    for (int axis = 0; axis < 3; ++axis) {
      box.min[axis] += grid.spacing[axis] * (static_cast<double>(index[axis]) + 0.01);
      box.max[axis] += grid.spacing[axis] * (static_cast<double>(index[axis]) + 0.99);
    }
    if ((cells[cut->voxel] != 0 && cells[cut->donor] != 0) ||
        length_of(middle_of(box) - rough.position) > 4 * size)
      continue;
    const auto onto_plane = [&](const Point& from) {
      return from + cut->normal * (cut->level - dot(cut->normal, from));
    };
    Point position = onto_plane(point);
    for (int round = 0; round < 30; ++round) position = onto_plane(clamped(position, box));
    if (length_of(clamped(position, box) - position) > step || length_of(position - point) >= least)
      continue;
    least = length_of(position - point);
    best = {position, cut->normal * (cells[cut->voxel] == 0 ? 1 : -1)};
  }
  return best;
}

}  // namespace mcsim
