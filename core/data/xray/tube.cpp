// The spectrum of an X-ray tube. Photons of each energy are made at depths in the anode that follow
// a gamma distribution, and are absorbed on their way out. The yields and depths are polynomials
// that were fitted to SpekPy's spectra; see core/data/radiation/README.md.
#include <algorithm>
#include <cmath>

#include "core/data/table_rows.hpp"
#include "core/data/table_texts.hpp"
#include "core/data/xray/cross_sections.hpp"
#include "core/data/xray/spectra.hpp"
#include "core/scenario/host_functions.hpp"
#include "core/scenario/words.hpp"

namespace mcsim {
namespace {

/// The coefficients rise from the constant.
double polynomial(std::span<const double> coefficients, double x) {
  double sum = 0;
  for (auto one = coefficients.rbegin(); one != coefficients.rend(); ++one) sum = sum * x + *one;
  return sum;
}

class AnodeModel {
 public:
  explicit AnodeModel(const Tube& tube)
      : kvp_(tube.kvp),
        sine_(1 - versine_of_degrees(90 - tube.anode_angle)),
        element_{{std::array{74, 42, 45}.at(static_cast<std::size_t>(tube.anode)), 1.0}} {
    static const std::vector<TableRow> all = table_rows(table_texts::tube);
    std::ranges::copy_if(all, std::back_inserter(rows_),
                         [&](const TableRow& row) { return row.words[0] == word_for(tube.anode); });
    yield_ = at_voltage("yield");
    depth_ = at_voltage("depth");
    shape_ = at_voltage("shape");
  }

  /// The photons for each keV, mAs and cm2 at 1 m.
  [[nodiscard]] double continuum(double energy) const {
    const double share = energy / kvp_, root = std::sqrt(share);
    const double made = polynomial(std::span(yield_).first(6), root) +
                        yield_[6] * portable_log(1 - share) +
                        sine_ * (yield_[7] + yield_[8] * root);
    return portable_exp(made) / share *
           escaping(energy, polynomial(depth_, root), portable_exp(polynomial(shape_, root)));
  }

  /// Their shares are photons for each mAs and cm2 at 1 m. A shell's row comes before its lines'.
  [[nodiscard]] std::vector<EnergyBin> lines() const {
    std::vector<EnergyBin> found;
    double made = 0, log_depth = 0;
    for (const auto& [words, numbers] : rows_) {
      if (words[1] == "shell") {
        // Just above its edge a yield is a power of the excess, and beyond the fit's range.
        const double excess = kvp_ > numbers[0] ? portable_log(kvp_ / numbers[0] - 1) : -100;
        const double fitted = std::max(excess, numbers[0] > 15 ? -3.3 : -1.4);
        made = kvp_ > numbers[0]
                   ? portable_exp(polynomial(std::span(numbers).subspan(1, 4), fitted) +
                                  1.6 * (excess - fitted))
                   : 0;
        log_depth = polynomial(std::span(numbers).subspan(5), fitted);
      } else if (words[1] == "line" && made > 0) {
        found.push_back(
            {numbers[0], numbers[0], made * numbers[1] * escaping(numbers[0], log_depth, 2)});
      }
    }
    return found;
  }

 private:
  /// The rows of one name are the coefficients of rising powers of the voltage's logarithm.
  [[nodiscard]] std::vector<double> at_voltage(std::string_view name) const {
    std::vector<double> sums;
    double power = 1;
    for (const auto& [words, numbers] : rows_) {
      if (words[1] != name) continue;
      sums.resize(numbers.size());
      for (std::size_t i = 0; i < numbers.size(); ++i) sums[i] += power * numbers[i];
      power *= portable_log(kvp_ / 50);
    }
    return sums;
  }

  /// The mean depth is in g/cm2.
  [[nodiscard]] double escaping(double energy, double log_depth, double shape) const {
    const CrossSections own = cross_sections_of(element_, static_cast<float>(energy));
    const double depth = (own.photo + own.compton) * portable_exp(log_depth) / sine_;
    return portable_exp(-shape * portable_log(1 + depth / shape));
  }

  double kvp_, sine_;
  MassFractions element_;
  std::vector<TableRow> rows_;
  std::vector<double> yield_, depth_, shape_;
};

}  // namespace

std::vector<EnergyBin> tube_spectrum(const Tube& tube, double length_in_cm) {
  // No tube's window lets out anything softer.
  constexpr double softest = 3;
  std::vector<double> edges{softest};
  while (edges.back() < tube.kvp)
    edges.push_back(edges.back() + std::clamp(edges.back() / 80, 0.125, 0.5));
  add_edges({1, {{42, 1}, {45, 1}, {74, 1}}}, edges);
  for (const Sheet& filter : tube.filters) add_edges(filter.material.xray, edges);
  std::erase_if(edges, [&](double edge) { return edge < softest || edge > tube.kvp - 0.05; });
  edges.push_back(tube.kvp);
  std::ranges::sort(edges);
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());

  const AnodeModel anode(tube);
  std::vector<EnergyBin> bins = anode.lines();
  for (std::size_t i = 1; i < edges.size(); ++i) {
    bins.push_back({edges[i - 1], edges[i],
                    anode.continuum((edges[i - 1] + edges[i]) / 2) * (edges[i] - edges[i - 1])});
  }
  for (auto& [low, high, photons] : bins) {
    double depth = 0;
    for (const auto& [material, thickness] : tube.filters) {
      depth += thickness * length_in_cm * material.xray.density *
               cross_sections_of(material.xray.mass_fractions, static_cast<float>((low + high) / 2))
                   .total();
    }
    constexpr double cm2_per_steradian = 1e4;
    photons *= depth < 50 ? cm2_per_steradian * portable_exp(-depth) : 0;
  }
  return bins;
}

}  // namespace mcsim
