// NIST's XCOM cross sections (Berger and Hubbell 1987), each interpolated log-log.
#pragma once

#include <map>
#include <vector>

namespace mcsim {

/// In cm2/g.
struct CrossSections {
  double rayleigh = 0, compton = 0, photo = 0, pair = 0;

  [[nodiscard]] double total() const { return rayleigh + compton + photo + pair; }
};

/// Which limit to take at an edge.
enum class EdgeSide { below, above };

/// One element's rows of XCOM, with a power law from each to the next. Energies are floats, as in
/// kernels, so that both agree on which side of an edge one is.
class ElementCrossSections {
 public:
  explicit ElementCrossSections(int z);

  /// `energy` is within the range of X-rays.
  [[nodiscard]] CrossSections at(float energy, EdgeSide side) const;

  /// Where to cut the EnergyGrid's cells for straight lines to be good to about 1e-4.
  [[nodiscard]] std::vector<float> cuts() const;
  [[nodiscard]] const std::vector<float>& edges() const { return edges_; }

 private:
  [[nodiscard]] CrossSections interpolate(float energy, std::size_t row) const;

  std::vector<float> energies_;  ///< Rising; an edge comes twice.
  std::vector<float> edges_;
  std::vector<CrossSections> rows_;
  std::vector<CrossSections> powers_;   ///< These are the exponents from each row to the next.
  std::vector<CrossSections> on_grid_;  ///< Where each cell of the EnergyGrid starts.
};

/// Each element is read only once.
const ElementCrossSections& element_cross_sections(int z);

using MassFractions = std::map<int, double>;

/// Returns the cross sections of a mixture, which are those of its elements weighted by mass.
CrossSections cross_sections_of(const MassFractions& fractions, float energy,
                                EdgeSide side = EdgeSide::above);

/// Returns the `cuts` of all of a mixture's elements.
std::vector<float> cuts_of(const MassFractions& fractions);

}  // namespace mcsim
