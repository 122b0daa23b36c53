#include "core/importance/diffusion.hpp"

#include <algorithm>
#include <cmath>

namespace mcsim::importance {
namespace {

/// Returns the resistance from a cell's centre to a unit area of a face. It is raised so that the
/// fluence falls by the right factor across a cell that is several decay lengths wide.
double half_resistance(double width, double resistance, double removal) {
  const double squared = 0.25 * width * width * resistance * removal;
  const double sinh_ratio = 1 + squared / 6 * (1 + squared / 20 * (1 + squared / 42));
  return 0.5 * width * resistance * std::min(sinh_ratio * sinh_ratio, 1e8);
}

/// The best factor of over-relaxation, if `factor` has shrunk the change by `ratio` in each sweep
/// (Young 1954).
double better_factor(double factor, double ratio) {
  if (!(ratio > 1.05 * (factor - 1) && ratio < 1)) return factor;
  const double jacobi_squared =
      (ratio + factor - 1) * (ratio + factor - 1) / (ratio * factor * factor);
  return std::min(2 / (1 + std::sqrt(std::max(1 - jacobi_squared, 0.0))), 1.95);
}

}  // namespace

Diffusion::Diffusion(const Matter& matter, std::size_t group, double decay_rate)
    : nx_(matter.mesh.count(0)), ny_(matter.mesh.count(1)), nz_(matter.mesh.count(2)) {
  const Mesh& mesh = matter.mesh;
  const std::size_t plane = nx_ * ny_;
  conductance_.fill(Field(mesh.cells() + plane));
  const auto removal = [&](std::size_t cell) {
    return std::max(matter.total[group][cell] - matter.within[group][cell],
                    1e-9 * matter.resistance[group][cell]) +
           decay_rate * matter.slowness[cell];
  };
  const auto half = [&](std::size_t cell, double width) {
    return half_resistance(width, matter.resistance[group][cell], removal(cell));
  };
  Field diagonal(mesh.cells());
  for_each_cell(mesh, [&](const Cell& cell) {
    const std::size_t own = cell.number;
    if (!matter.is_inside(own)) return;
    diagonal[own] += removal(own) * cell.volume();
    for (int axis = 0; axis < 3; ++axis) {
      const double area = cell.volume() / cell.width[axis], to_face = half(own, cell.width[axis]);
      for (const int side : {0, 1}) {
        if (matter.is_exit(cell, axis, side))
          diagonal[own] += area / (to_face + matter.exit_resistance[own]);
      }
      if (cell.index[axis] == 0 || matter.is_exit(cell, axis, 0)) continue;
      const std::size_t before = own - mesh.stride(axis);
      const double between =
          area / (to_face + half(before, mesh.width(axis, cell.index[axis] - 1)));
      conductance_[axis][own] = between;
      diagonal[own] += between;
      diagonal[before] += between;
    }
  });
  inverse_pivot_.resize(mesh.cells());
  for (std::size_t cell = 0; cell < mesh.cells(); ++cell) {
    const double up = conductance_[2][cell];
    const double pivot = diagonal[cell] - (up > 0 ? up * up * inverse_pivot_[cell - plane] : 0);
    inverse_pivot_[cell] = pivot > 0 ? 1 / pivot : 0;
  }
}

/// Solves every other line along z of one plane of y, from the line `i` on. The plane starts at
/// the cell `first`.
void Diffusion::relax_plane(std::size_t first, std::size_t i, const Field& source, double factor,
                            double faintest, double* fluence, double* line, Change& change) const {
  constexpr double settled = 0.005;
  const std::size_t plane = nx_ * ny_, nx = nx_;
  const double *const gx = conductance_[0].data(), *const gy = conductance_[1].data();
  const double *const gz = conductance_[2].data(), *const inverse = inverse_pivot_.data();
  // `line` has a row of zeros before the first depth, and another after the last.
  for (std::size_t k = 0; k < nz_; ++k) {
    double* const row = line + (k + 1) * nx;
    for (std::size_t x = i, cell = first + k * plane + i; x < nx; x += 2, cell += 2) {
      const double* const own = fluence + cell;
      const double gain = source[cell] + (gx[cell] * own[-1] + gx[cell + 1] * own[1]) +
                          (gy[cell] * *(own - nx) + gy[cell + nx] * own[nx]);
      row[x] = (gain + gz[cell] * *(row + x - nx)) * inverse[cell];
    }
  }
  double total = 0, peak = 0, excess = 0;
  for (std::size_t k = nz_; k-- > 0;) {
    double* const row = line + (k + 1) * nx;
    for (std::size_t x = i, cell = first + k * plane + i; x < nx; x += 2, cell += 2) {
      row[x] += gz[cell + plane] * inverse[cell] * row[x + nx];
      const double step = row[x] - fluence[cell];
      fluence[cell] = std::max(fluence[cell] + factor * step, 0.0);
      total += std::abs(step);
      peak = std::max(peak, row[x]);
      excess = std::max(excess, std::abs(step) - settled * row[x]);
    }
  }
  change = {change.total + total, std::max(change.peak, peak),
            change.is_large || excess > faintest};
}

Field Diffusion::solve(const Field& source) const {
  constexpr int most_sweeps = 400, sweeps_per_factor = 8;
  Field padded(source.size() + 2 * nx_), line((nz_ + 2) * nx_);
  double* const fluence = padded.data() + nx_;
  double factor = 1;
  Change last;
  for (int sweep = 1; sweep <= most_sweeps; ++sweep) {
    Change change;
    for (const std::size_t colour : {0, 1}) {
      for (std::size_t j = 0; j < ny_; ++j)
        relax_plane(j * nx_, (j + colour) % 2, source, factor, 1e-22 * last.peak, fluence,
                    line.data(), change);
    }
    if (!change.is_large) break;
    if (sweep % sweeps_per_factor == 0) factor = better_factor(factor, change.total / last.total);
    last = change;
  }
  return {fluence, fluence + source.size()};
}

}  // namespace mcsim::importance
