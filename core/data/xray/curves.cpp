#include "core/data/xray/curves.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "core/data/xray/tables.hpp"
#include "core/scenario/host_functions.hpp"

namespace mcsim {
namespace {

/// The tables of one material.
std::shared_ptr<const XrayTables> tables_of(const MassFractions& fractions, XrayOptions options) {
  auto tables = std::make_shared<XrayTables>(1, options);
  tables->add(fractions);
  return tables;
}

float beside(float energy, EdgeSide side) {
  return side == EdgeSide::below ? std::max(std::nextafter(energy, 0.F), Xray::lowest_energy)
                                 : energy;
}

/// The chance that a photon leaves a slab, if it starts in any direction where a beam is absorbed.
/// The slab's depths are `beam` and `own` for the two.
double escape_chance(double beam, double own) {
  constexpr int cosines = 8;
  const auto mean_decay = [](double depth) {
    return depth < 1e-6 ? 1 : (1 - portable_exp(-std::min(depth, 100.0))) / depth;
  };
  double sum = 0;
  for (int i = 0; i < cosines; ++i) {
    const double slant = own * cosines / (i + 0.5);
    sum += mean_decay(beam + slant) +
           portable_exp(-std::min({beam, slant, 100.0})) * mean_decay(std::abs(beam - slant));
  }
  return sum / (2 * cosines * mean_decay(beam));
}

}  // namespace

std::vector<CurveSpan> lay_out(Curve& pieces, std::vector<float> cuts, float highest) {
  std::erase_if(cuts, [&](float cut) { return cut < Xray::lowest_energy || cut >= highest; });
  const std::uint32_t cells = EnergyGrid::cell(highest) + 1;
  for (std::uint32_t cell = 0; cell < cells; ++cell) cuts.push_back(EnergyGrid::start(cell));
  cuts.push_back(highest);
  std::ranges::sort(cuts);
  cuts.erase(std::unique(cuts.begin(), cuts.end()), cuts.end());

  const auto first = static_cast<std::uint32_t>(pieces.size());
  const CurvePiece<float> last_of_cell{{}, endless, 0};
  pieces.resize(first + cells, last_of_cell);
  std::vector<CurveSpan> spans;
  for (std::size_t i = 0; i + 1 < cuts.size(); ++i) {
    const std::uint32_t cell = EnergyGrid::cell(cuts[i]);
    std::uint32_t piece = first + cell;
    if (cuts[i] != EnergyGrid::start(cell)) {
      piece = static_cast<std::uint32_t>(pieces.size());
      pieces[spans.back().piece] = {{}, cuts[i], piece};
      pieces.push_back(last_of_cell);
    }
    spans.push_back({cuts[i], cuts[i + 1], piece});
  }
  return spans;
}

Curve tabulate(std::vector<float> cuts, const std::function<double(float, EdgeSide)>& function,
               float highest) {
  Curve pieces;
  for (const auto& [from, to, piece] : lay_out(pieces, std::move(cuts), highest))
    pieces[piece].line =
        segment_through(from, function(from, EdgeSide::above), to, function(to, EdgeSide::below));
  return pieces;
}

Curve depth_curve(const XrayProperties& material, double thickness) {
  return tabulate(cuts_of(material.mass_fractions), [&](float energy, EdgeSide side) {
    return cross_sections_of(material.mass_fractions, energy, side).total() * material.density *
           thickness;
  });
}

std::function<double(float, EdgeSide)> energy_transfer(const MassFractions& fractions, bool doppler,
                                                       bool bremsstrahlung) {
  return [tables = tables_of(fractions, {doppler, bremsstrahlung, true})](float energy,
                                                                          EdgeSide side) {
    return double{Xray::transfer_unit} *
           on_curve(true, tables->transfers.data(), beside(energy, side));
  };
}

std::function<double(float, EdgeSide)> absorbed_share(const XrayProperties& material,
                                                      double thickness) {
  return [tables = tables_of(material.mass_fractions, {.transfers = true}),
          grams = material.density * thickness](float at, EdgeSide side) {
    const float energy = beside(at, side);
    std::uint32_t piece = 0;
    const double total = find_on_curve(true, tables->pieces.data(), piece, energy);
    const XrayChannels<float>& channel = tables->channels[piece];
    const Fluorescence<float>& band = tables->fluorescence.bands[channel.fluorescence];
    const auto kept = [&](float line) {
      return 1 - escape_chance(total * grams, on_curve(true, tables->pieces.data(), line) * grams);
    };
    double recaptured = 0;
    for (const auto& [keep, own, other] :
         std::span(tables->fluorescence.slots).subspan(band.first_line, to_word(band.lines)))
      recaptured += (keep * kept(own) + (1 - keep) * kept(other)) / band.lines;
    return Xray::transfer_unit * tables->transfers[piece].line.at(energy) / total +
           (1 - channel.rayleigh.at(energy)) * band.chance * band.carried / energy * recaptured;
  };
}

}  // namespace mcsim
