#include "core/data/xray/tables.hpp"

#include <algorithm>

namespace mcsim {

std::vector<XrayTables::Span> XrayTables::lay_out(std::vector<float> cuts) {
  std::erase_if(cuts, [](float cut) { return cut >= Xray::highest_energy; });
  const std::uint32_t cells = EnergyGrid::cell(Xray::highest_energy) + 1;
  for (std::uint32_t cell = 0; cell < cells; ++cell) cuts.push_back(EnergyGrid::start(cell));
  cuts.push_back(Xray::highest_energy);
  std::ranges::sort(cuts);
  cuts.erase(std::unique(cuts.begin(), cuts.end()), cuts.end());

  const auto first = static_cast<std::uint32_t>(pieces.size());
  const XrayPiece<float> last_of_cell{{}, endless, 0};
  pieces.resize(first + cells, last_of_cell);
  std::vector<Span> spans;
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
  channels.resize(pieces.size());
  return spans;
}

std::uint32_t XrayTables::add(const MassFractions& fractions) {
  const auto [known, is_new] =
      first_pieces_.try_emplace(fractions, static_cast<std::uint32_t>(pieces.size()));
  if (!is_new) return known->second;

  std::vector<float> cuts;
  for (const auto& [z, fraction] : fractions) {
    const std::vector<float> energies = library_.element(z).cuts();
    cuts.insert(cuts.end(), energies.begin(), energies.end());
  }
  const std::uint32_t first_angular = angular.add(fractions);
  const std::map<float, std::uint32_t> bands = fluorescence.add(fractions, library_);

  for (const Span& span : lay_out(std::move(cuts))) {
    const CrossSections low = library_.mixture(fractions, span.from, EdgeSide::above);
    const CrossSections high = library_.mixture(fractions, span.to, EdgeSide::below);
    const auto share = [&](double at_low, double at_high) {
      return segment_through(span.from, at_low / low.total(), span.to, at_high / high.total());
    };
    pieces[span.piece].attenuation =
        segment_through(span.from, cm_ * low.total(), span.to, cm_ * high.total());
    channels[span.piece] = {share(low.pair, high.pair),
                            share(low.pair + low.compton, high.pair + high.compton),
                            share(low.total() - low.photo, high.total() - high.photo),
                            first_angular, std::prev(bands.upper_bound(span.from))->second};
  }
  return known->second;
}

std::uint32_t XrayTables::add_majorant(const std::map<std::uint32_t, float>& densities) {
  constexpr double rounding = 1 + 1e-4;
  std::vector<float> cuts;
  for (const XrayPiece<float>& piece : pieces)
    if (piece.end != endless) cuts.push_back(piece.end);

  const auto first = static_cast<std::uint32_t>(pieces.size());
  for (const Span& span : lay_out(std::move(cuts))) {
    // Every material is straight over the span, so the chord of their maximum lies above all.
    double low = 0, high = 0;
    for (const auto& [first_piece, density] : densities) {
      const XrayPiece<float>* piece = &pieces[first_piece + EnergyGrid::cell(span.from)];
      while (span.from >= piece->end) piece = &pieces[piece->next];
      const auto [intercept, slope] = piece->attenuation;
      low = std::max(low, density * (intercept + double{slope} * span.from));
      high = std::max(high, density * (intercept + double{slope} * span.to));
    }
    pieces[span.piece].attenuation =
        segment_through(span.from, rounding * low, span.to, rounding * high);
  }
  return first;
}

}  // namespace mcsim
