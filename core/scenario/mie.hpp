// Scattering by homogeneous spheres, in the conventions of Bohren and Huffman (1983).
// docs/methods/mie.md gives the method.
#pragma once

#include <complex>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "core/scenario/phase.hpp"

namespace mcsim {

/// The series has about as many terms as the size parameter, and its table costs their square.
inline constexpr double max_size_parameter = 2000;
/// The same limit inside the sphere, where the size parameter is times the relative index.
inline constexpr double max_inner_size_parameter = 40'000;

/// The four different elements of the scattering matrix of spheres.
struct SphereMatrix {
  double s11 = 0, s12 = 0, s33 = 0, s34 = 0;
};

/// The series of one sphere.
class MieSeries {
 public:
  /// `index` is the sphere's over the medium's. Its imaginary part is positive if it absorbs.
  MieSeries(double size_parameter, std::complex<double> index);

  /// These two are efficiencies: cross sections over the sphere's projected area.
  [[nodiscard]] double extinction() const;
  [[nodiscard]] double scattering() const;
  [[nodiscard]] double mean_cosine() const;

  /// At each cosine of the scattering angle. Over all directions, s11 integrates to pi times the
  /// squared size parameter times `scattering`.
  [[nodiscard]] std::vector<SphereMatrix> matrices(std::span<const double> cosines) const;

 private:
  double size_;
  std::vector<std::complex<double>> a_, b_;  ///< From the order 1.
};

/// The size parameter of the largest sphere that counts, of a distribution too.
double largest_size_parameter(const Spheres& spheres);

/// Averages the series over the sizes, and then over each step of a phase table.
MieTable mie_table(const Spheres& spheres);

/// Makes each table once, for all the materials, bands and points of a sweep that have it.
class MieTables {
 public:
  std::shared_ptr<const MieTable> of(const Spheres& spheres);

 private:
  std::map<Spheres, std::shared_ptr<const MieTable>> tables_;
};

}  // namespace mcsim
