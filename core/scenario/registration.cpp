#include "core/scenario/registration.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/scenario/host_functions.hpp"

namespace mcsim {
namespace {

template <std::size_t Size>
using SquareMatrix = std::array<std::array<double, Size>, Size>;

/// Jacobi's method. It leaves the eigenvalues on the diagonal, and returns the vectors as rows.
template <std::size_t Size>
SquareMatrix<Size> diagonalise(SquareMatrix<Size>& matrix) {
  constexpr int sweeps = 16;
  SquareMatrix<Size> vectors{};
  for (std::size_t i = 0; i < Size; ++i) vectors[i][i] = 1;
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (std::size_t pair = 0; pair < Size * Size; ++pair) {
      const std::size_t p = pair / Size, q = pair % Size;
      if (p >= q || matrix[p][q] == 0) continue;
      const double cotangent = (matrix[q][q] - matrix[p][p]) / (2 * matrix[p][q]);
      const double tangent = std::copysign(1.0, cotangent) /
                             (std::abs(cotangent) + std::sqrt(cotangent * cotangent + 1));
      const double cosine = 1 / std::sqrt(tangent * tangent + 1), sine = tangent * cosine;
      const auto turn = [&](double& one, double& other) {
        const double first = cosine * one - sine * other;
        other = sine * one + cosine * other;
        one = first;
      };
      for (std::size_t k = 0; k < Size; ++k) turn(matrix[k][p], matrix[k][q]);
      for (std::size_t k = 0; k < Size; ++k) turn(matrix[p][k], matrix[q][k]);
      for (std::size_t k = 0; k < Size; ++k) turn(vectors[p][k], vectors[q][k]);
    }
  }
  return vectors;
}

Point centroid_of(std::span<const Point> points) {
  Point sum{};
  for (const Point& point : points) sum = sum + point;
  return sum * (1 / static_cast<double>(points.size()));
}

/// Row i has the covariances of coordinate i of `one` with those of `other`.
SquareMatrix<3> covariance_of(std::span<const Point> one, std::span<const Point> other) {
  const Point middle = centroid_of(one), other_middle = centroid_of(other);
  SquareMatrix<3> sums{};
  for (std::size_t point = 0; point < one.size(); ++point) {
    const Point offset = (one[point] - middle) * (1 / static_cast<double>(one.size()));
    for (int i = 0; i < 3; ++i) sums[i] = sums[i] + (other[point] - other_middle) * offset[i];
  }
  return sums;
}

/// The best rotation is the quaternion that is the leading eigenvector of Horn's matrix.
SquareMatrix<3> best_rotation(const SquareMatrix<3>& covariance) {
  const auto [xx, xy, xz] = covariance[0];
  const auto [yx, yy, yz] = covariance[1];
  const auto [zx, zy, zz] = covariance[2];
  SquareMatrix<4> horn{{{xx + yy + zz, yz - zy, zx - xz, xy - yx},
                        {yz - zy, xx - yy - zz, xy + yx, zx + xz},
                        {zx - xz, xy + yx, yy - xx - zz, yz + zy},
                        {xy - yx, zx + xz, yz + zy, zz - xx - yy}}};
  const SquareMatrix<4> vectors = diagonalise(horn);
  std::size_t best = 0;
  for (std::size_t i = 1; i < horn.size(); ++i) {
    if (horn[i][i] > horn[best][best]) best = i;
  }
  const auto [w, x, y, z] = vectors[best];
  return {{{1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)},
           {2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)},
           {2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)}}};
}

SquareMatrix<3> best_linear_map(FitKind kind, std::span<const Point> from,
                                std::span<const Point> to) {
  const SquareMatrix<3> own = covariance_of(from, from);
  SquareMatrix<3> rows = covariance_of(to, from);
  if (kind == FitKind::affine) {
    const Axes adjugate{cross(own[1], own[2]), cross(own[2], own[0]), cross(own[0], own[1])};
    for (Point& row : rows) row = components(row, adjugate) * (1 / dot(own[0], adjugate[0]));
    return rows;
  }
  const SquareMatrix<3> rotation = best_rotation(covariance_of(from, to));
  double agreement = 0;
  for (int i = 0; i < 3; ++i) agreement += dot(rotation[i], rows[i]);
  const double scale = kind == FitKind::rigid ? 1 : agreement / (own[0][0] + own[1][1] + own[2][2]);
  return {rotation[0] * scale, rotation[1] * scale, rotation[2] * scale};
}

}  // namespace

Affine Affine::after_scaling(const Point& factors) const {
  Affine scaled = *this;
  for (Point& row : scaled.rows) {
    for (int axis = 0; axis < 3; ++axis) row[axis] *= factors[axis];
  }
  return scaled;
}

double Affine::scale() const {
  const double volume = std::abs(dot(rows[0], cross(rows[1], rows[2])));
  return volume > 0 ? portable_exp(portable_log(volume) / 3) : 0;
}

std::vector<double> Affine::matrix() const {
  std::vector<double> numbers;
  // Adding zero turns -0 into the 0 that it reads back as.
  for (int i = 0; i < 3; ++i) {
    for (const double number : {rows[i][0], rows[i][1], rows[i][2], shift[i]})
      numbers.push_back(number + 0.0);
  }
  numbers.insert(numbers.end(), {0, 0, 0, 1});
  return numbers;
}

double median_of(std::vector<double> values) {
  if (values.empty()) return 0;
  std::ranges::sort(values);
  return values[values.size() / 2];
}

double root_mean_square(const std::vector<double>& values) {
  double sum = 0;
  for (const double value : values) sum += value * value;
  return std::sqrt(sum / static_cast<double>(values.size()));
}

Point principal_spreads(std::span<const Point> points) {
  SquareMatrix<3> covariance = covariance_of(points, points);
  diagonalise(covariance);
  Point spreads{};
  for (int i = 0; i < 3; ++i) spreads[i] = std::sqrt(std::max(covariance[i][i], 0.0));
  std::ranges::sort(spreads, std::greater());
  return spreads;
}

Affine fit_points(FitKind kind, std::span<const Point> from, std::span<const Point> to,
                  bool mirrored) {
  const Point flip{mirrored ? -1.0 : 1.0, 1, 1};
  std::vector<Point> flipped(from.begin(), from.end());
  for (Point& point : flipped) point[0] *= flip[0];
  Affine map = Affine{best_linear_map(kind, flipped, to)}.after_scaling(flip);
  map.shift = centroid_of(to) - map(centroid_of(from));
  return map;
}

}  // namespace mcsim
