#include "core/scenario/tally.hpp"

#include "core/kernel/physics/collision.hpp"

namespace mcsim {
namespace {

template <class Table>
constexpr auto row_infos = [] {
  std::array<decltype(Table::info(0)), Table::size> infos{};
  for (std::uint32_t row = 0; row < Table::size; ++row) infos[row] = Table::info(row);
  return infos;
}();

static_assert(word_for(Score::reaction_rate) == "reaction_rate" &&
                  word_for(AxisKind::emission_wavelength) == "emission_wavelength",
              "new rows go at the end of their table");

}  // namespace

const ScoreInfo& info_of(Score score) {
  return row_infos<Scores>.at(static_cast<std::size_t>(score));
}

const AxisInfo& info_of(AxisKind kind) {
  return row_infos<TallyAxes>.at(static_cast<std::size_t>(kind));
}

std::optional<int> coordinate_of(AxisKind kind) {
  const int coordinate = info_of(kind).coordinate;
  return coordinate < 0 ? std::nullopt : std::optional(coordinate);
}

bool is_spatial(AxisKind kind) { return info_of(kind).quantity == AxisInfo::Quantity::length; }

bool leads(AxisKind kind) { return info_of(kind).rank < info_of(AxisKind::t).rank; }

double Axis::edge(std::uint64_t index) const {
  if (!edges.empty()) return edges[index];
  if (index == count) return to;
  return from + (to - from) * static_cast<double>(index) / static_cast<double>(count);
}

double Axis::narrowest_bin() const {
  if (edges.empty()) return (to - from) / static_cast<double>(count);
  double width = infinity;
  for (std::uint64_t i = 0; i < count; ++i) width = std::min(width, edges[i + 1] - edges[i]);
  return width;
}

double Tally::modulations() const {
  double product = arrival ? static_cast<double>(arrival->count) : 1;
  for (const auto* values : {&frequencies, &delays, &wavenumbers})
    product *= static_cast<double>(std::max<std::size_t>(values->size(), 1));
  return product * (by_stokes_in ? 4 : 1) * (by_stokes ? 4 : 1);
}

std::uint64_t Tally::modulation_stride() const {
  std::uint64_t stride = camera ? camera->pixel_count() : 1;
  for (const Axis& axis : axes) stride *= leads(axis.kind) ? 1 : axis.count;
  return stride;
}

double Tally::bins() const {
  double product = modulations() * static_cast<double>(std::max<std::size_t>(at.size(), 1));
  if (panel)
    product *= static_cast<double>(panel->pixel_count() * (by_scatter ? scatter_kind::count : 1));
  if (camera) product *= static_cast<double>(camera->pixel_count());
  product *= static_cast<double>(std::max<std::size_t>(nuclides.size(), 1));
  for (const Axis& axis : axes) product *= static_cast<double>(axis.count);
  return product;
}

bool needs_ledger(const Tally& tally) {
  return info_of(tally.score).is_by_detector || tally.radius > 0 || !tally.frequencies.empty() ||
         !tally.delays.empty() || !tally.wavenumbers.empty() || tally.arrival ||
         !tally.derivatives.empty() || tally.of != Coefficient::mua ||
         (tally.by_stokes_in && !tally.camera && info_of(tally.score).event != EventKind::exit);
}

double bins_for_source(const Tally& tally, std::uint32_t source) {
  if (tally.score != Score::jacobian) return tally.bins();
  return tally.bins() *
         static_cast<double>(std::ranges::count(tally.pairs, source, &OptodePair::source));
}

}  // namespace mcsim
