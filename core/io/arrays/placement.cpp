#include "core/io/arrays/placement.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <sstream>
#include <stdexcept>

#include "core/scenario/geometry.hpp"
#include "core/scenario/host_functions.hpp"

namespace mcsim::volume_io {
namespace {

/// Where an array with x fastest keeps the voxel that has a file's indices.
class IndexMap {
 public:
  IndexMap(const GridShape& sizes, const IndexAxes& axes) {
    const GridShape shape = grid_shape(sizes, axes);
    const std::array<std::int64_t, 3> strides{1, shape[0], std::int64_t{shape[0]} * shape[1]};
    for (int index = 0; index < 3; ++index) {
      const std::int64_t stride = strides[axes[index].axis];
      steps_[index] = axes[index].reversed ? -stride : stride;
      if (axes[index].reversed) first_ += stride * (sizes[index] - 1);
    }
  }

  std::int64_t operator()(std::int64_t i, std::int64_t j, std::int64_t k) const {
    return first_ + i * steps_[0] + j * steps_[1] + k * steps_[2];
  }

 private:
  std::int64_t first_ = 0;
  std::array<std::int64_t, 3> steps_{};
};

/// Of orders that fit about equally well, as at 45 degrees, the first wins, so that rounding does
/// not decide. python/mcsim/exports/world.py must find the same order.
IndexAxes nearest_axes(const std::array<Point, 3>& directions) {
  constexpr double tie = 1e-4;
  IndexAxes best{};
  double best_fit = 0;
  std::array order{0, 1, 2};
  do {
    IndexAxes axes{};
    double fit = 0;
    for (int index = 0; index < 3; ++index) {
      const double cosine = directions[index][order[index]];
      axes[index] = {order[index], cosine < 0};
      fit += std::abs(cosine);
    }
    if (fit > best_fit + tie) {
      best = axes;
      best_fit = fit;
    }
  } while (std::ranges::next_permutation(order).found);
  return best;
}

Axes remaining_rotation(const std::array<Point, 3>& directions, const IndexAxes& index_axes,
                        double least_tilt) {
  Axes axes{};
  for (int index = 0; index < 3; ++index) {
    // Adding zero turns -0 into the 0 that it reads back as.
    axes[index_axes[index].axis] =
        directions[index] * (index_axes[index].reversed ? -1 : 1) + Point{};
  }
  return tilt_of(axes) < least_tilt * degrees_per_radian ? world_axes : axes;
}

bool is_singular(const Affine& affine) {
  const auto& [i, j, k] = affine.steps;
  const double squareness = dot(cross(normalised(i), normalised(j)), normalised(k));
  return !(std::abs(squareness) > 1e-3) || !std::isfinite(length_of(affine.first_centre));
}

/// How far the steps are from right angles, in degrees, unless that moves no voxel noticeably.
double shear_of(const std::array<Point, 3>& steps, const GridShape& sizes) {
  constexpr double least_cosine = 1e-4, least_shift = 0.01;
  double largest = 0;
  for (int later = 1; later < 3; ++later) {
    for (int index = 0; index < later; ++index) {
      const double cosine = std::abs(dot(normalised(steps[index]), normalised(steps[later])));
      const double shift =
          cosine * length_of(steps[later]) * (sizes[later] - 1) / length_of(steps[index]);
      if (cosine > least_cosine && shift > least_shift) largest = std::max(largest, cosine);
    }
  }
  return std::asin(largest) * degrees_per_radian;
}

}  // namespace

Resampling::Resampling(const GridShape& sizes, const IndexAxes& axes, const Slants& slants)
    : stored_sizes_(sizes), axes_(axes), slants_(slants) {
  const double by_j = slants.i_by_j * (sizes[1] - 1), by_k = slants.i_by_k * (sizes[2] - 1);
  const std::array shifts{std::minmax({0.0, by_j, by_k, by_j + by_k}),
                          std::minmax({0.0, slants.j_by_k * (sizes[2] - 1)}), std::pair(0.0, 0.0)};
  double count = 1;
  for (int index = 0; index < 3; ++index) {
    const double first = std::round(shifts[index].first);
    const double size = sizes[index] + std::round(shifts[index].second) - first;
    count *= size;
    if (!(count <= max_voxels)) throw std::length_error("the resampled grid is too large");
    start_[index] = static_cast<std::int64_t>(first);
    sizes_[index] = static_cast<std::uint32_t>(size);
  }
}

std::size_t Resampling::stored_count() const {
  return std::size_t{stored_sizes_[0]} * stored_sizes_[1] * stored_sizes_[2];
}

template <class T>
std::vector<T> Resampling::apply(const std::vector<T>& stored, std::optional<T> padding) const {
  const IndexMap from(stored_sizes_, axes_), to(sizes_, axes_);
  const auto nearest = [&](std::int64_t place, int index) {
    return std::clamp<std::int64_t>(place, 0, stored_sizes_[index] - 1);
  };
  std::vector<T> values(std::size_t{sizes_[0]} * sizes_[1] * sizes_[2]);
  for (std::int64_t k = 0; k < sizes_[2]; ++k) {
    for (std::int64_t row = 0; row < sizes_[1]; ++row) {
      const std::int64_t j = row + start_[1] - std::llround(slants_.j_by_k * k);
      const std::int64_t kept_j = nearest(j, 1);
      const std::int64_t first_i =
          start_[0] - std::llround(slants_.i_by_j * kept_j + slants_.i_by_k * k);
      for (std::int64_t column = 0; column < sizes_[0]; ++column) {
        const std::int64_t i = first_i + column, kept_i = nearest(i, 0);
        const bool is_new = i != kept_i || j != kept_j;
        values[to(column, row, k)] = is_new && padding ? *padding : stored[from(kept_i, kept_j, k)];
      }
    }
  }
  return values;
}

template std::vector<std::uint16_t> Resampling::apply(const std::vector<std::uint16_t>&,
                                                      std::optional<std::uint16_t>) const;
template std::vector<float> Resampling::apply(const std::vector<float>&,
                                              std::optional<float>) const;

Placement placement_of(const Affine& affine, const GridShape& sizes, bool resample) {
  const std::array<Point, 3>& steps = affine.steps;
  Point widths{length_of(steps[0]), length_of(steps[1]), length_of(steps[2])};
  Placement placement;
  if (is_singular(affine)) {
    std::ranges::transform(widths, placement.spacing.begin(), as_typed);
    return placement;
  }
  const std::array<Point, 3> directions = orthonormalised(steps);
  placement.index_axes = nearest_axes(directions);
  placement.axes = remaining_rotation(directions, placement.index_axes, affine.least_tilt);
  placement.shear = shear_of(steps, sizes);
  auto& resampling = placement.resampling;
  if (resample && placement.shear > 0) {
    for (int index = 1; index < 3; ++index) widths[index] = dot(steps[index], directions[index]);
    const auto slant = [&](int along, int by) {
      return dot(steps[by], directions[along]) / widths[along];
    };
    resampling.emplace(sizes, placement.index_axes,
                       Resampling::Slants{slant(0, 1), slant(0, 2), slant(1, 2)});
  }
  Point corner = affine.first_centre;
  for (int index = 0; index < 3; ++index) {
    const auto [axis, reversed] = placement.index_axes[index];
    const double size = resampling ? resampling->sizes()[index] : sizes[index];
    const double start = resampling ? static_cast<double>(resampling->start()[index]) : 0;
    const double voxels_below = reversed ? start + size - 0.5 : 0.5 - start;
    placement.spacing[axis] = as_typed(widths[index]);
    corner = corner - placement.axes[axis] * (voxels_below * placement.spacing[axis]);
  }
  placement.low_corner = corner;
  return placement;
}

GridShape grid_shape(const GridShape& sizes, const IndexAxes& axes) {
  GridShape shape{};
  for (int index = 0; index < 3; ++index) shape[axes[index].axis] = sizes[index];
  return shape;
}

std::array<Point, 3> orthonormalised(const std::array<Point, 3>& vectors) {
  std::array<Point, 3> units = vectors;
  for (int index = 0; index < 3; ++index) {
    for (int earlier = 0; earlier < index; ++earlier)
      units[index] = units[index] - units[earlier] * dot(units[index], units[earlier]);
    units[index] = normalised(units[index]);
  }
  return units;
}

double tilt_of(const Axes& axes) {
  double largest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double sine = length_of(cross(axes[axis], world_axes[axis]));
    largest = std::max(largest, std::atan2(sine, axes[axis][axis]));
  }
  return largest * degrees_per_radian;
}

double as_typed(double value) {
  if (!(std::abs(value) < std::numeric_limits<float>::max())) return value;
  std::array<char, 32> text{};
  std::to_chars(text.data(), text.data() + text.size() - 1, static_cast<float>(value));
  std::istringstream stream(text.data());
  stream.imbue(std::locale::classic());
  stream >> value;
  return value;
}

}  // namespace mcsim::volume_io
