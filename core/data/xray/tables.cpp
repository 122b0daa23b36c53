#include "core/data/xray/tables.hpp"

#include <algorithm>

#include "core/data/alias_table.hpp"

namespace mcsim {

void XrayTables::add_shells(const MassFractions& fractions) {
  std::vector<Shell<float>> all;
  std::vector<double> electrons;
  for (const auto& [z, fraction] : fractions) {
    for (const ElectronShell& shell : electron_shells(z)) {
      all.push_back(
          {static_cast<float>(shell.binding), shell.width(), fluorescence.add_band(shell.lines)});
      electrons.push_back(shell.electrons * fraction / atomic_weight(z));
    }
  }
  materials.back().first_shell = static_cast<std::uint32_t>(shells.size());
  materials.back().shells = static_cast<float>(all.size());
  for (std::size_t own = 0; const auto& [keep, other] : alias_table(electrons))
    shells.push_back({static_cast<float>(keep), all[own++], all[other], 0});
}

/// Adds those of a material's tables that are not laid out along its pieces.
void XrayTables::add_material(const MassFractions& fractions) {
  materials.emplace_back();
  angular.add(fractions);
  if (options_.doppler) add_shells(fractions);
  if (!options_.bremsstrahlung) return;
  const ElectronSlowing slowing(fractions);
  slowing.add_tables(thick_targets);
  materials.back().electron_scattering = static_cast<float>(slowing.scattering());
}

double XrayTables::transfer_at(const MassFractions& fractions, const CurveSpan& span,
                               EdgeSide side) {
  const float energy = side == EdgeSide::above ? span.from : span.to;
  const XrayChannels<float>& channel = channels[span.piece];
  const auto kept = [&](double electron) {
    if (!options_.bremsstrahlung || electron < Xray::lowest_energy) return 1.0;
    const auto own = static_cast<float>(electron);
    const std::uint32_t row = channel.material * thick_target::length +
                              ElectronGrid::cell(own) * thick_target::row_length;
    return 1.0 - thick_target::yield(true, thick_targets.data(), row, own);
  };
  double sum = 0;
  for (const auto& [z, fraction] : fractions) {
    const ComptonTransfer& compton =
        compton_transfers_.try_emplace(z, z, options_.doppler).first->second;
    sum += fraction * element_cross_sections(z).at(energy, side).compton * compton.share(energy) *
           kept(compton.electron(energy));
  }
  const CrossSections all = cross_sections_of(fractions, energy, side);
  const Fluorescence<float>& band = fluorescence.bands[channel.fluorescence];
  const double freed = energy - band.chance * std::min(band.carried, energy);
  const double paired = std::max(energy - 2.0 * electron_energy, 0.0);
  // Weighted by its energy, one of a pair has two thirds of the whole.
  return sum + (all.photo * freed * kept(freed) + all.pair * paired * kept(paired / 1.5)) / energy;
}

std::uint32_t XrayTables::add(const MassFractions& fractions) {
  const auto [known, is_new] =
      first_pieces_.try_emplace(fractions, static_cast<std::uint32_t>(pieces.size()));
  if (!is_new) return known->second;

  const auto material = static_cast<std::uint32_t>(materials.size());
  add_material(fractions);
  const std::map<float, std::uint32_t> bands = fluorescence.add(fractions);
  const std::vector<CurveSpan> spans = lay_out(pieces, cuts_of(fractions));
  channels.resize(pieces.size());
  if (options_.transfers)
    transfers.insert(transfers.end(), pieces.begin() + std::ssize(transfers), pieces.end());
  for (const CurveSpan& span : spans) {
    const CrossSections low = cross_sections_of(fractions, span.from, EdgeSide::above);
    const CrossSections high = cross_sections_of(fractions, span.to, EdgeSide::below);
    const auto share = [&](double at_low, double at_high) {
      return segment_through(span.from, at_low / low.total(), span.to, at_high / high.total());
    };
    pieces[span.piece].line =
        segment_through(span.from, cm_ * low.total(), span.to, cm_ * high.total());
    channels[span.piece] = {share(low.pair, high.pair),
                            share(low.pair + low.compton, high.pair + high.compton),
                            share(low.total() - low.photo, high.total() - high.photo), material,
                            std::prev(bands.upper_bound(span.from))->second};
    if (!options_.transfers) continue;
    transfers[span.piece].line = segment_through(
        span.from, transfer_at(fractions, span, EdgeSide::above) / Xray::transfer_unit, span.to,
        transfer_at(fractions, span, EdgeSide::below) / Xray::transfer_unit);
  }
  return known->second;
}

std::uint32_t XrayTables::add_majorant(const std::map<std::uint32_t, float>& densities) {
  constexpr double rounding = 1 + 1e-4;
  std::vector<float> cuts;
  for (const CurvePiece<float>& piece : pieces)
    if (piece.end != endless) cuts.push_back(piece.end);

  const auto first = static_cast<std::uint32_t>(pieces.size());
  for (const CurveSpan& span : lay_out(pieces, std::move(cuts))) {
    // Every material is straight over the span, so the chord of their maximum lies above all.
    double low = 0, high = 0;
    for (const auto& [first_piece, density] : densities) {
      const CurvePiece<float>* piece = &pieces[first_piece + EnergyGrid::cell(span.from)];
      while (span.from >= piece->end) piece = &pieces[piece->next];
      const auto [intercept, slope] = piece->line;
      low = std::max(low, density * (intercept + double{slope} * span.from));
      high = std::max(high, density * (intercept + double{slope} * span.to));
    }
    pieces[span.piece].line = segment_through(span.from, rounding * low, span.to, rounding * high);
  }
  channels.resize(pieces.size());
  return first;
}

}  // namespace mcsim
