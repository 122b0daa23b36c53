// Phase functions other than the plain Henyey-Greenstein one.
#pragma once

#include <variant>
#include <vector>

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

  bool operator==(const PhaseTable&) const = default;
};

using Phase = std::variant<HenyeyGreenstein, TwoTerm, Gegenbauer, Rayleigh, PhaseTable>;

/// A phase function as steps over the versine (1 - cos), finest near 0 and 180 degrees.
struct PhaseSteps {
  static constexpr int count = 1024;
  std::vector<double> edges;   ///< count + 1 versines, from 0 to 2.
  std::vector<double> shares;  ///< They add up to 1.

  [[nodiscard]] double mean_cosine() const;
};

/// Tabulates any phase function but HenyeyGreenstein, which kernels sample exactly.
PhaseSteps phase_steps(const Phase& phase);

}  // namespace mcsim
