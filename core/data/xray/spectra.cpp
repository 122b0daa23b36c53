#include "core/data/xray/spectra.hpp"

#include <algorithm>
#include <cmath>

#include "core/data/xray/cross_sections.hpp"
#include "core/kernel/physics/xray/xray.hpp"
#include "core/scenario/host_functions.hpp"

namespace mcsim {
namespace {

/// The moments of the energies in one stretch, about the first of them.
class Stretch {
 public:
  void add(double energy, double weight) {
    if (sums_[0] == 0) origin_ = energy;
    for (double& sum : sums_) {
      sum += weight;
      weight *= energy - origin_;
    }
  }

  /// The two nodes that have the same mean, variance and skew.
  void add_nodes(std::vector<SpectrumNode>& nodes) const {
    if (sums_[0] == 0) return;
    const double mean = sums_[1] / sums_[0], variance = sums_[2] / sums_[0] - mean * mean;
    if (variance < 1e-12 * origin_ * origin_) return nodes.push_back({origin_ + mean, sums_[0]});
    const double lean =
        (sums_[3] / sums_[0] - mean * (3 * variance + mean * mean)) / (2 * variance);
    const double reach = std::sqrt(variance + lean * lean);
    for (const double side : {-1.0, 1.0})
      nodes.push_back(
          {origin_ + mean + lean + side * reach, sums_[0] * (1 - side * lean / reach) / 2});
  }

 private:
  double origin_ = 0;
  std::array<double, 4> sums_{};
};

}  // namespace

std::vector<SpectrumNode> spectrum_nodes(const std::vector<EnergyBin>& bins,
                                         std::vector<double> cuts) {
  for (std::uint32_t cell = 0; cell <= IntegralGrid::cells; ++cell)
    cuts.push_back(IntegralGrid::start(cell));
  std::ranges::sort(cuts);
  std::vector<Stretch> stretches(cuts.size());
  double total = 0;
  for (const auto& [low, high, share] : bins) {
    total += share * (low + high) / 2;
    auto place = static_cast<std::size_t>(std::ranges::upper_bound(cuts, low) - cuts.begin());
    if (low == high) stretches[place].add(low, share * low);
    for (double from = low; from < high; from = cuts[place++]) {
      const double width = std::min(cuts[place], high) - from;
      for (const double part : {0.21132486540518713, 0.78867513459481287}) {
        const double energy = from + part * width;
        stretches[place].add(energy, share * energy * width / (high - low) / 2);
      }
    }
  }
  std::vector<SpectrumNode> nodes;
  for (const Stretch& stretch : stretches) stretch.add_nodes(nodes);
  for (SpectrumNode& node : nodes) node.share /= total;
  return nodes;
}

void add_edges(const XrayProperties& material, std::vector<double>& cuts) {
  for (const auto& [z, fraction] : material.mass_fractions)
    std::ranges::copy(element_cross_sections(z).edges(), std::back_inserter(cuts));
}

void weigh_bowtie(Source& source, double length_in_cm) {
  constexpr int strips = 256;
  Bowtie& bowtie = source.bowtie.value();
  const XrayProperties& material = bowtie.material.xray;
  std::vector<double> edges, paths, solid_angles;
  add_edges(material, edges);
  const double half_width = length_of(source.edges[0]) / (2 * source.distance);
  const double half_height = length_of(source.edges[1]) / (2 * source.distance);
  for (int strip = 0; strip < strips; ++strip) {
    const double tangent = half_width * ((2 * strip + 1.0) / strips - 1),
                 squared = 1 + tangent * tangent;
    paths.push_back(bowtie.thickness_at(tangent) * length_in_cm * material.density);
    solid_angles.push_back(1 / (squared * std::sqrt(squared + half_height * half_height)));
  }
  double energy_in = 0, energy_out = 0, photons_in = 0, photons_out = 0;
  for (const auto& [energy, share] : spectrum_nodes(source.spectrum.bins, edges)) {
    const double rate =
        cross_sections_of(material.mass_fractions, static_cast<float>(energy)).total();
    for (int strip = 0; strip < strips; ++strip) {
      const double sent = share * solid_angles[strip], passing = decay(rate * paths[strip]);
      energy_in += sent;
      energy_out += sent * passing;
      photons_in += sent / energy;
      photons_out += sent * passing / energy;
    }
  }
  bowtie.energy_share = energy_out / energy_in;
  bowtie.photon_share = photons_out / photons_in;
}

}  // namespace mcsim
