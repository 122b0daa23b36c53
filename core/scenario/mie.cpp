#include "core/scenario/mie.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/scenario/host_functions.hpp"

namespace mcsim {
namespace {

using Complex = std::complex<double>;

// Libraries differ in how they round the norm and the quotient.
double squared_modulus(Complex z) { return z.real() * z.real() + z.imag() * z.imag(); }
Complex complex_quotient(Complex above, Complex below) {
  return above * std::conj(below) / squared_modulus(below);
}

/// The order past which Riccati-Bessel functions of this argument have died away. `margin` counts
/// the widths of their turning zone, which grows as the cube root.
std::size_t order_past(double argument, double margin) {
  return static_cast<std::size_t>(argument + margin * portable_exp(portable_log(argument) / 3)) + 3;
}

std::size_t mie_terms(double size) { return order_past(size, 6); }

/// The logarithmic derivatives of psi, by order from 0. Their recurrence is stable only downward.
std::vector<Complex> log_derivatives(Complex z, std::size_t terms) {
  std::vector<Complex> found(terms + 1);
  const Complex inverse = complex_quotient(1, z);
  Complex derivative = 0;
  for (std::size_t n = std::max(terms, order_past(std::sqrt(squared_modulus(z)), 8)) + 15; n > 0;
       --n) {
    const Complex ratio = static_cast<double>(n) * inverse;
    derivative = ratio - complex_quotient(1, derivative + ratio);
    if (n <= terms + 1) found[n - 1] = derivative;
  }
  return found;
}

/// One size in the sum over a distribution.
struct SizeSample {
  double size, weight;
};

double size_per_diameter(const Spheres& spheres) {
  return std::numbers::pi * spheres.medium_index / spheres.wavelength;
}

/// A distribution's size parameter, as a function of a standard normal variable.
class SizeSpread {
 public:
  explicit SizeSpread(const Spheres& spheres)
      : mean_(spheres.diameters.front() * size_per_diameter(spheres)),
        is_normal_(spheres.distribution == SizeDistribution::normal),
        width_(is_normal_ || spheres.cv < 1e-4
                   ? spheres.cv
                   : std::sqrt(portable_log(1 + spheres.cv * spheres.cv))) {}

  [[nodiscard]] double size(double deviate) const {
    return mean_ *
           (is_normal_ ? 1 + width_ * deviate : portable_exp(width_ * (deviate - width_ / 2)));
  }
  [[nodiscard]] static double density(double deviate) {
    return portable_exp(-deviate * deviate / 2);
  }
  [[nodiscard]] double first() const { return is_normal_ ? std::max(-5.0, -1 / width_) : -5; }

  /// Large spheres count for more than their number: as their area, and while they are small as the
  /// sixth power of their size.
  [[nodiscard]] double last() const {
    double peak = 0;
    for (int eighths = 0;; ++eighths) {
      const double deviate = eighths / 8.0, x = size(deviate), small = std::min(x / 5, 1.0);
      const double share = density(deviate) * x * x * small * small * small * small;
      peak = std::max(peak, share);
      if (share <= 1e-5 * peak) return deviate;
    }
  }

 private:
  double mean_;
  bool is_normal_;
  double width_;
};

/// The midpoint rule, with steps that resolve the ripples of Mie's resonances if time allows.
std::vector<SizeSample> spread_samples(const SizeSpread& spread) {
  const double first = spread.first(), last = spread.last(), largest = spread.size(last);
  const auto terms = static_cast<double>(mie_terms(largest));
  const double wanted = (largest - spread.size(first)) / 0.002, affordable = 2e8 / (terms * terms);
  const auto count = static_cast<int>(std::clamp(std::min(wanted, affordable), 256.0, 16384.0));
  std::vector<SizeSample> samples;
  for (int i = 0; i < count; ++i) {
    const double deviate = first + (last - first) * (i + 0.5) / count;
    samples.push_back({spread.size(deviate), SizeSpread::density(deviate)});
  }
  return samples;
}

/// Their weights add up to 1.
std::vector<SizeSample> size_samples(const Spheres& spheres) {
  std::vector<SizeSample> samples;
  if (spheres.cv > 0) samples = spread_samples(SizeSpread(spheres));
  for (std::size_t i = 0; spheres.cv == 0 && i < spheres.diameters.size(); ++i) {
    const double weight = spheres.weights.empty() ? 1 : spheres.weights[i];
    if (weight > 0) samples.push_back({spheres.diameters[i] * size_per_diameter(spheres), weight});
  }
  double total = 0;
  for (const SizeSample& sample : samples) total += sample.weight;
  for (SizeSample& sample : samples) sample.weight /= total;
  return samples;
}

void add_weighted(SphereMatrix& sum, double weight, const SphereMatrix& term) {
  sum.s11 += weight * term.s11;
  sum.s12 += weight * term.s12;
  sum.s33 += weight * term.s33;
  sum.s34 += weight * term.s34;
}

/// A matrix whose elements are polynomials of the cosine, held as its values at Chebyshev's points.
/// A series of n terms gives the degree 2 n, and so does any sum over smaller spheres.
class MatrixPolynomial {
 public:
  explicit MatrixPolynomial(std::size_t degree) : values_(degree + 1) {
    for (std::size_t i = 0; i <= degree; ++i)
      cosines_.push_back(
          cosine_of_degrees(180 * static_cast<double>(i) / static_cast<double>(degree)));
  }

  void add(double weight, const MieSeries& series) {
    const std::vector<SphereMatrix> own = series.matrices(cosines_);
    for (std::size_t i = 0; i < own.size(); ++i) add_weighted(values_[i], weight, own[i]);
  }

  /// By the barycentric formula.
  [[nodiscard]] SphereMatrix at(double cosine) const {
    SphereMatrix sum, found;
    double total = 0;
    const std::size_t last = cosines_.size() - 1;
    for (std::size_t i = 0; i <= last; ++i) {
      if (cosine == cosines_[i]) return values_[i];
      const double weight =
          (i % 2 == 0 ? 1 : -1) * (i == 0 || i == last ? 0.5 : 1) / (cosine - cosines_[i]);
      add_weighted(sum, weight, values_[i]);
      total += weight;
    }
    add_weighted(found, 1 / total, sum);
    return found;
  }

  /// Over the versine within one step, by Gauss's rule of three points on pieces of half a ripple.
  [[nodiscard]] SphereMatrix integral(int step) const {
    const double from = PhaseSteps::angle(step), width = PhaseSteps::angle(step + 1) - from;
    const int pieces = 1 + static_cast<int>(width / 180 * static_cast<double>(cosines_.size()));
    SphereMatrix sum;
    for (int piece = 0; piece < pieces; ++piece) {
      const double low = versine_of_degrees(from + width * piece / pieces);
      const double half = (versine_of_degrees(from + width * (piece + 1) / pieces) - low) / 2;
      for (const int side : {-1, 0, 1})
        add_weighted(sum, half * (side == 0 ? 8 : 5) / 9,
                     at(1 - (low + half * (1 + side * std::sqrt(0.6)))));
    }
    return sum;
  }

 private:
  std::vector<double> cosines_;
  std::vector<SphereMatrix> values_;
};

void tabulate_steps(const MatrixPolynomial& polynomial, MieTable& table) {
  double total = 0;
  table.steps.edges = {0};
  for (int step = 0; step < PhaseSteps::count; ++step) {
    const auto [s11, s12, s33, s34] = polynomial.integral(step);
    table.steps.edges.push_back(versine_of_degrees(PhaseSteps::angle(step + 1)));
    total += table.steps.shares.emplace_back(std::max(s11, 0.0));
    table.matrix.push_back(s11 > 0 ? MatrixRatios{s12 / s11, 1, s33 / s11, s34 / s11, s33 / s11}
                                   : MatrixRatios{});
  }
  for (double& share : table.steps.shares) share /= total;
}

}  // namespace

MieSeries::MieSeries(double size_parameter, Complex index) : size_(size_parameter) {
  const std::size_t terms = mie_terms(size_);
  const std::vector<Complex> inside = log_derivatives(index * size_, terms);
  const std::vector<Complex> outside = log_derivatives(size_, terms);
  const double degrees = size_ * degrees_per_radian;
  // This is psi - i chi. Only chi is stable upward, so psi comes from their Wronskian.
  Complex xi{cosine_of_degrees(degrees - 90), -cosine_of_degrees(degrees)};
  double chi_before = -xi.real();
  for (std::size_t order = 1; order <= terms; ++order) {
    const auto n = static_cast<double>(order);
    const Complex xi_before = xi;
    const double chi = (2 * n - 1) / size_ * -xi_before.imag() - chi_before;
    chi_before = -xi_before.imag();
    const double psi = 1 / ((outside[order].real() + n / size_) * chi - chi_before);
    xi = {psi, -chi};
    const auto coefficient = [&](Complex derivative) {
      return complex_quotient(psi * (derivative - outside[order]),
                              (derivative + n / size_) * xi - xi_before);
    };
    a_.push_back(coefficient(complex_quotient(inside[order], index)));
    b_.push_back(coefficient(inside[order] * index));
  }
}

double MieSeries::extinction() const {
  double sum = 0;
  for (std::size_t i = 0; i < a_.size(); ++i)
    sum += static_cast<double>(2 * i + 3) * (a_[i] + b_[i]).real();
  return 2 * sum / (size_ * size_);
}

double MieSeries::scattering() const {
  double sum = 0;
  for (std::size_t i = 0; i < a_.size(); ++i)
    sum += static_cast<double>(2 * i + 3) * (squared_modulus(a_[i]) + squared_modulus(b_[i]));
  return 2 * sum / (size_ * size_);
}

double MieSeries::mean_cosine() const {
  double sum = 0;
  for (std::size_t i = 0; i < a_.size(); ++i) {
    const auto n = static_cast<double>(i + 1);
    sum += (2 * n + 1) / (n * (n + 1)) * (a_[i] * std::conj(b_[i])).real();
    if (i + 1 == a_.size()) break;
    sum += n * (n + 2) / (n + 1) *
           (a_[i] * std::conj(a_[i + 1]) + b_[i] * std::conj(b_[i + 1])).real();
  }
  return 4 * sum / (size_ * size_ * scattering());
}

std::vector<SphereMatrix> MieSeries::matrices(std::span<const double> cosines) const {
  // The angular functions pi of two orders, and the amplitudes S1 and S2, at one angle.
  struct AtAngle {
    double cosine, pi = 1, pi_before = 0, re1 = 0, im1 = 0, re2 = 0, im2 = 0;
  };
  std::vector<AtAngle> sums;
  for (const double cosine : cosines) sums.push_back({cosine});
  for (std::size_t i = 0; i < a_.size(); ++i) {
    const auto n = static_cast<double>(i + 1);
    const double scale = (2 * n + 1) / (n * (n + 1)), growth = (n + 1) / n;
    const double re_a = scale * a_[i].real(), im_a = scale * a_[i].imag();
    const double re_b = scale * b_[i].real(), im_b = scale * b_[i].imag();
    for (AtAngle& at : sums) {
      const double product = at.cosine * at.pi, rise = product - at.pi_before;
      const double tau = n * rise - at.pi_before;
      at.re1 += re_a * at.pi + re_b * tau;
      at.im1 += im_a * at.pi + im_b * tau;
      at.re2 += re_a * tau + re_b * at.pi;
      at.im2 += im_a * tau + im_b * at.pi;
      at.pi_before = at.pi;
      at.pi = product + growth * rise;
    }
  }
  std::vector<SphereMatrix> found;
  for (const AtAngle& at : sums) {
    const double across = at.re1 * at.re1 + at.im1 * at.im1;
    const double within = at.re2 * at.re2 + at.im2 * at.im2;
    found.push_back({(within + across) / 2, (within - across) / 2,
                     at.re2 * at.re1 + at.im2 * at.im1, at.im2 * at.re1 - at.re2 * at.im1});
  }
  return found;
}

double largest_size_parameter(const Spheres& spheres) {
  if (spheres.cv == 0) return std::ranges::max(spheres.diameters) * size_per_diameter(spheres);
  const SizeSpread spread(spheres);
  return spread.size(spread.last());
}

MieTable mie_table(const Spheres& spheres) {
  // Spheres that match their medium scatter nothing. Their phase function is the limit.
  const bool is_matched = spheres.n == spheres.medium_index && spheres.k == 0;
  const Complex index =
      is_matched ? 1 + 1e-7 : Complex(spheres.n, spheres.k) / spheres.medium_index;
  MatrixPolynomial polynomial(2 * mie_terms(largest_size_parameter(spheres)));
  MieTable table;
  for (const auto& [size, weight] : size_samples(spheres)) {
    const MieSeries series(size, index);
    polynomial.add(weight, series);
    const double diameter = size / size_per_diameter(spheres);
    const double area = weight * std::numbers::pi / 4 * diameter * diameter;
    table.scattering += area * series.scattering();
    table.mean_cosine += area * series.scattering() * series.mean_cosine();
    if (spheres.k > 0)
      table.absorption += area * std::max(series.extinction() - series.scattering(), 0.0);
    table.volume += area * diameter * 2 / 3;
  }
  table.mean_cosine /= table.scattering;
  if (is_matched) table.scattering = 0;
  tabulate_steps(polynomial, table);
  return table;
}

std::shared_ptr<const MieTable> MieTables::of(const Spheres& spheres) {
  if (const auto found = tables_.find(spheres); found != tables_.end()) return found->second;
  // A table takes 56 kB. A sweep that has more than these works some of them out twice.
  constexpr std::size_t most_kept = 4096;
  if (tables_.size() == most_kept) tables_.clear();
  return tables_[spheres] = std::make_shared<const MieTable>(mie_table(spheres));
}

}  // namespace mcsim
