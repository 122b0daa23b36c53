// Least-squares fits that take one set of points onto another, as a digitised probe's landmarks go
// onto a head's. They use only + - * / and square roots, so that every machine finds the same bits.
#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "core/scenario/points.hpp"

namespace mcsim {

/// A linear map, and then a shift.
struct Affine {
  std::array<Point, 3> rows = world_axes;
  Point shift{};

  [[nodiscard]] Point operator()(const Point& point) const {
    return components(point, rows) + shift;
  }
  /// The map that first multiplies each coordinate by its factor, and then does this.
  [[nodiscard]] Affine after_scaling(const Point& factors) const;
  /// The cube root of what it multiplies volumes by.
  [[nodiscard]] double scale() const;
  [[nodiscard]] bool mirrors() const { return dot(rows[0], cross(rows[1], rows[2])) < 0; }
  /// The 4 by 4 matrix, row by row.
  [[nodiscard]] std::vector<double> matrix() const;
};

enum class FitKind { similarity, rigid, affine };
constexpr auto words(FitKind /*tag*/) {
  return std::to_array<std::string_view>({"similarity", "rigid", "affine"});
}

/// Returns the upper of the two middle values of an even count, and 0 for no values.
double median_of(std::vector<double> values);
double root_mean_square(const std::vector<double>& values);

/// The standard deviations of points along their principal axes, largest first.
Point principal_spreads(std::span<const Point> points);

/// The best map of that kind from each point of `from` to the same one of `to`. They must not lie
/// on a line, nor for an affine map in a plane. The rotation is found as by Horn, J. Opt. Soc. Am.
/// A 4, 629 (1987). A rigid or similar map is a reflection if `mirrored` is set, and never
/// otherwise.
Affine fit_points(FitKind kind, std::span<const Point> from, std::span<const Point> to,
                  bool mirrored);

}  // namespace mcsim
