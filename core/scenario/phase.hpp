// Phase functions other than the plain Henyey-Greenstein one, and their scattering matrices.
#pragma once

#include <array>
#include <compare>
#include <memory>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "core/scenario/optical_spectrum.hpp"

namespace mcsim {

/// The default phase function. Its anisotropy is the material's g.
struct HenyeyGreenstein {
  bool operator==(const HenyeyGreenstein&) const = default;
};

/// `fraction` of one Henyey-Greenstein function and the rest of another; |g1|, |g2| <= 0.999.
struct TwoTerm {
  double g1, g2, fraction;

  bool operator==(const TwoTerm&) const = default;
};

/// (1 + g^2 - 2 g cos)^-(alpha + 1), of Reynolds and McCormick (1980); |g| <= 0.999 and
/// -0.5 < alpha <= 20. At alpha = 0.5 it is Henyey-Greenstein's.
struct Gegenbauer {
  double g, alpha;

  bool operator==(const Gegenbauer&) const = default;
};

struct Rayleigh {
  bool operator==(const Rayleigh&) const = default;
};

/// Values per solid angle, on any scale and not all zero, joined by straight lines.
struct PhaseTable {
  std::vector<double> angles;  ///< Rising, from 0 to 180.
  std::vector<double> values;
  /// The other elements of its scattering matrix, on the scale of `values`. A matrix has at least
  /// s12 and s33. If the others are empty, s22 is as `values`, s34 is 0 and s44 is as s33.
  std::vector<double> s12{}, s22{}, s33{}, s34{}, s44{};

  bool operator==(const PhaseTable&) const = default;
};

/// A phase function as steps over the versine (1 - cos), finest near 0 and 180 degrees.
struct PhaseSteps {
  static constexpr int count = 1024;
  std::vector<double> edges;   ///< count + 1 versines, from 0 to 2.
  std::vector<double> shares;  ///< They add up to 1.

  /// The angle of an edge, in degrees.
  [[nodiscard]] static double angle(int edge);
  [[nodiscard]] double mean_cosine() const;
};

/// The elements of a scattering matrix, each over its first.
struct MatrixRatios {
  double f12 = 0, f22 = 0, f33 = 0, f34 = 0, f44 = 0;

  /// Whether it leaves all light at most fully polarised. `slack` is on the squared intensity.
  [[nodiscard]] bool is_physical(double slack) const;
};

enum class SizeDistribution { lognormal, normal };
constexpr auto words(SizeDistribution /*tag*/) {
  return std::to_array<std::string_view>({"lognormal", "normal"});
}

/// All that decides how spheres scatter.
struct Spheres {
  std::vector<double> diameters;  ///< With a `cv`, this holds only the mean.
  std::vector<double> weights{};  ///< By number and on any scale; empty if they are equal.
  double cv = 0;                  ///< The standard deviation of the diameter, over its mean.
  SizeDistribution distribution = SizeDistribution::lognormal;
  double wavelength = 0;  ///< In vacuum, and in the unit of the diameters.
  double n = 1, k = 0, medium_index = 1;

  auto operator<=>(const Spheres&) const = default;
};

/// What the Mie series gives for one set of spheres.
struct MieTable {
  PhaseSteps steps;
  std::vector<MatrixRatios> matrix;  ///< For each step.
  /// The mean cross sections and volume of a sphere.
  double scattering = 0, absorption = 0, volume = 0;
  double mean_cosine = 0;
};

/// Scattering by spheres, at one wavelength.
struct Mie {
  Spheres spheres{};
  std::shared_ptr<const MieTable> table{};  ///< If it is null, it is worked out when needed.

  /// How its keys were written. The resolved text keeps that, since a sweep may name any part.
  struct Given {
    enum class Sizes { one, cv, sd, list } sizes = Sizes::one;
    enum class Index { number, pair, map } index = Index::map;
    double sd = 0;
    std::shared_ptr<const OpticalSpectrum> n{}, k{};
    std::optional<SpectralValue> medium_index{};
  } given{};

  bool operator==(const Mie& other) const { return spheres == other.spheres; }
};

using Phase = std::variant<HenyeyGreenstein, TwoTerm, Gegenbauer, Rayleigh, PhaseTable, Mie>;

/// Tabulates any phase function but HenyeyGreenstein, which kernels sample exactly.
PhaseSteps phase_steps(const Phase& phase);

/// Whether it says what scattering does to polarised light. The others borrow Rayleigh's ratios.
bool has_matrix(const Phase& phase);

/// The matrix of one row of a table that has one. Where nothing scatters, all ratios are 0.
MatrixRatios ratios_in_row(const PhaseTable& table, std::size_t row);

/// The matrix in each step of `phase_steps`: the means of its elements, over the mean of the first.
std::vector<MatrixRatios> phase_matrix(const Phase& phase);

}  // namespace mcsim
