#include "core/scenario/phase.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "core/scenario/host_functions.hpp"
#include "core/scenario/mie.hpp"

namespace mcsim {
namespace {

/// 1 + g^2 - 2 g cos, without its cancellation near the peak.
double kernel_base(double g, double degrees) {
  const double size = std::abs(g);
  return (1 - size) * (1 - size) + 2 * size * versine_of_degrees(g < 0 ? 180 - degrees : degrees);
}

// Densities per solid angle, each on its own scale.

double density(const HenyeyGreenstein& /*phase*/, double /*degrees*/) {
  throw std::logic_error("Henyey-Greenstein has no table");
}

double density(const TwoTerm& phase, double degrees) {
  const auto term = [&](double g) {
    const double base = kernel_base(g, degrees);
    return (1 - g * g) / (base * std::sqrt(base));
  };
  return phase.fraction * term(phase.g1) + (1 - phase.fraction) * term(phase.g2);
}

double density(const Gegenbauer& phase, double degrees) {
  return portable_exp(-(phase.alpha + 1) * portable_log(kernel_base(phase.g, degrees)));
}

double density(const Rayleigh& /*phase*/, double degrees) {
  const double cosine = 1 - versine_of_degrees(degrees);
  return 1 + cosine * cosine;
}

double column_at(const PhaseTable& table, const std::vector<double>& column, double degrees) {
  const auto above = std::upper_bound(table.angles.begin() + 1, table.angles.end() - 1, degrees);
  const auto i = static_cast<std::size_t>(above - table.angles.begin());
  const double part = (degrees - table.angles[i - 1]) / (table.angles[i] - table.angles[i - 1]);
  return column[i - 1] + part * (column[i] - column[i - 1]);
}

double density(const PhaseTable& table, double degrees) {
  return column_at(table, table.values, degrees);
}

double density(const Mie& /*phase*/, double /*degrees*/) {
  throw std::logic_error("spheres bring their own table");
}

/// `value_in` reads any of the table's columns at one angle.
template <class ValueIn>
MatrixRatios table_ratios(const PhaseTable& table, ValueIn value_in) {
  const double first = value_in(table.values);
  if (first <= 0) return {};
  const auto ratio = [&](const std::vector<double>& column, double otherwise) {
    return column.empty() ? otherwise : value_in(column) / first;
  };
  const double f33 = ratio(table.s33, 0);
  return {ratio(table.s12, 0), ratio(table.s22, 1), f33, ratio(table.s34, 0),
          ratio(table.s44, f33)};
}

MatrixRatios ratios_at(const Phase& phase, double degrees) {
  if (const auto* table = std::get_if<PhaseTable>(&phase); table != nullptr && has_matrix(phase)) {
    return table_ratios(*table, [&](const std::vector<double>& column) {
      return column_at(*table, column, degrees);
    });
  }
  const double cosine = 1 - versine_of_degrees(degrees), sum = 1 + cosine * cosine;
  return {1 - 2 / sum, 1, 2 * cosine / sum, 0, 2 * cosine / sum};
}

constexpr std::array ratio_members{&MatrixRatios::f12, &MatrixRatios::f22, &MatrixRatios::f33,
                                   &MatrixRatios::f34, &MatrixRatios::f44};

/// Shrinks the ratios of a matrix that rounding has taken just past what light can do.
MatrixRatios made_physical(MatrixRatios ratios) {
  for (double shrinking = 1e-8; !ratios.is_physical(1e-9); shrinking *= 1.25) {
    for (const auto member : ratio_members) ratios.*member /= 1 + shrinking;
  }
  return ratios;
}

std::shared_ptr<const MieTable> table_of_spheres(const Mie& mie) {
  return mie.table ? mie.table : std::make_shared<const MieTable>(mie_table(mie.spheres));
}

/// The ends of the pieces over which a step is integrated: a table's corners are among them.
std::vector<double> piece_ends(const Phase& phase, double from, double to) {
  constexpr int pieces = 8;
  std::vector<double> ends;
  for (int i = 0; i <= pieces; ++i) ends.push_back(from + (to - from) * i / pieces);
  if (const auto* table = std::get_if<PhaseTable>(&phase)) {
    ends.insert(ends.end(), std::ranges::upper_bound(table->angles, from),
                std::ranges::lower_bound(table->angles, to));
    std::ranges::sort(ends);
  }
  return ends;
}

/// Calls `visit` with the middle angle of each piece of a step, and with the piece's share.
template <class Visit>
void for_each_piece(const Phase& phase, int step, Visit visit) {
  const std::vector<double> ends =
      piece_ends(phase, PhaseSteps::angle(step), PhaseSteps::angle(step + 1));
  for (std::size_t i = 1; i < ends.size(); ++i) {
    const double middle = (ends[i - 1] + ends[i]) / 2;
    visit(middle, std::visit([&](const auto& kind) { return density(kind, middle); }, phase) *
                      (versine_of_degrees(ends[i]) - versine_of_degrees(ends[i - 1])));
  }
}

MatrixRatios mean_ratios(const Phase& phase, int step) {
  MatrixRatios mean;
  double total = 0;
  for_each_piece(phase, step, [&](double degrees, double share) {
    const MatrixRatios own = ratios_at(phase, degrees);
    for (const auto member : ratio_members) mean.*member += share * own.*member;
    total += share;
  });
  if (total <= 0) return {};
  for (const auto member : ratio_members) mean.*member /= total;
  return mean;
}

}  // namespace

double PhaseSteps::angle(int edge) {
  const double part = static_cast<double>(edge) / count;
  return 180 * part * part * (3 - 2 * part);
}

double PhaseSteps::mean_cosine() const {
  double mean = 0;
  for (int i = 0; i < count; ++i) mean += shares[i] * (1 - (edges[i] + edges[i + 1]) / 2);
  return mean;
}

PhaseSteps phase_steps(const Phase& phase) {
  if (const auto* mie = std::get_if<Mie>(&phase)) return table_of_spheres(*mie)->steps;
  PhaseSteps steps{{0}, {}};
  for (int step = 0; step < PhaseSteps::count; ++step) {
    double share = 0;
    for_each_piece(phase, step, [&](double /*degrees*/, double piece) { share += piece; });
    steps.edges.push_back(versine_of_degrees(PhaseSteps::angle(step + 1)));
    steps.shares.push_back(std::max(share, 0.0));
  }
  const double total = std::accumulate(steps.shares.begin(), steps.shares.end(), 0.0);
  for (double& share : steps.shares) share /= total;
  return steps;
}

// Fully polarised light with Q = q leaves with I^2 - Q^2 - U^2 - V^2 of at least a q^2 + b q + c.
bool MatrixRatios::is_physical(double slack) const {
  const double mean = (f33 + f44) / 2;
  const double gain = std::sqrt(mean * mean + f34 * f34) + std::abs(f33 - f44) / 2;  // Of U and V.
  const double a = f12 * f12 - f22 * f22 + gain * gain, b = 2 * f12 * (1 - f22);
  const double c = 1 - f12 * f12 - gain * gain;
  const double least = std::abs(b) < 2 * a ? c - b * b / (4 * a) : a - std::abs(b) + c;
  return least >= -slack && std::abs(f12) <= 1 + slack;
}

bool has_matrix(const Phase& phase) {
  if (const auto* table = std::get_if<PhaseTable>(&phase)) return !table->s12.empty();
  return std::holds_alternative<Rayleigh>(phase) || std::holds_alternative<Mie>(phase);
}

std::vector<MatrixRatios> phase_matrix(const Phase& phase) {
  const auto* mie = std::get_if<Mie>(&phase);
  std::vector<MatrixRatios> matrix;
  if (mie != nullptr) matrix = table_of_spheres(*mie)->matrix;
  for (int step = 0; mie == nullptr && step < PhaseSteps::count; ++step)
    matrix.push_back(mean_ratios(phase, step));
  std::ranges::transform(matrix, matrix.begin(), made_physical);
  return matrix;
}

MatrixRatios ratios_in_row(const PhaseTable& table, std::size_t row) {
  return table_ratios(table, [&](const std::vector<double>& column) { return column[row]; });
}

}  // namespace mcsim
