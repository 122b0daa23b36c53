// The tables from which kernels draw the energies and angles of the neutrons that leave collisions.
#include <algorithm>
#include <cmath>

#include "core/data/alias_table.hpp"
#include "core/scenario/spatial/floats.hpp"
#include "core/setup/nuclide_tables.hpp"
#include "core/setup/table_store.hpp"

namespace mcsim::nuclear {
namespace {

template <class Values>
std::uint32_t add_numbers(NuclideTables& tables, const Values& values) {
  const std::uint32_t first = count_of(tables.numbers);
  for (const double value : values) tables.numbers.push_back(narrow(value));
  return first;
}

Function add_function(NuclideTables& tables, const Polyline& function) {
  const std::uint32_t first = add_numbers(tables, function.xs);
  add_numbers(tables, function.ys);
  return {first, count_of(function.xs)};
}

void add_bins(std::vector<Bin<float>>& bins, std::span<const Densities::Entry> row,
              bool is_stepped) {
  std::vector<double> chances(row.size() - 1);
  std::ranges::transform(row.first(chances.size()), chances.begin(), &Densities::Entry::chance);
  if (std::ranges::max(chances) == 0) std::ranges::fill(chances, 1);
  for (std::size_t bin = 0; const auto& [keep, other] : alias_table(chances)) {
    const Densities::Entry &low = row[bin], &high = row[bin + 1];
    const double ends = double{low.density} + high.density;
    const double tilt = is_stepped || ends == 0 ? 0.5 : low.density / ends;
    bins.push_back(
        {low.value, high.value - low.value, narrow(keep),
         other << 16 | static_cast<std::uint32_t>(std::round(tilt / Bin<float>::tilt_unit))});
    ++bin;
  }
  bins.push_back({row.back().value, 0, 1, 0});
}

void add_law(NuclideTables& tables, const LawData& data) {
  tables.laws.push_back({data.kind, add_function(tables, data.chance),
                         add_densities(tables, data.energies), add_densities(tables, data.angles),
                         add_function(tables, data.a), add_function(tables, data.b),
                         narrow(data.threshold), narrow(data.ratio), data.bodies,
                         add_numbers(tables, data.pairs), data.holds_rows});
}

/// Each cosine is spread evenly, as far as half way to its nearer neighbour. That keeps the mean.
std::uint32_t add_cosines(NuclideTables& tables, const CosineRows& rows) {
  constexpr double least_width = 1e-3;
  const std::uint32_t first = count_of(tables.cosines);
  for (std::size_t place = 0; place < rows.values.size(); ++place) {
    const double cosine = std::clamp<double>(rows.values[place], least_width - 1, 1 - least_width);
    double half_width = 1 - std::abs(cosine);
    if (place % rows.length > 0)
      half_width = std::min(half_width, std::abs(cosine - rows.values[place - 1]) / 2);
    if ((place + 1) % rows.length > 0)
      half_width = std::min(half_width, std::abs(rows.values[place + 1] - cosine) / 2);
    const auto units = [](double value) {
      return static_cast<std::uint32_t>(std::lround(value / Distributions::cosine_unit));
    };
    tables.cosines.push_back(units(cosine) << 16 | units(std::max(half_width, least_width)));
  }
  return first;
}

BoundElastic bound_elastic_of(NuclideTables& tables, const ThermalData& law) {
  const std::uint32_t first_edge = add_numbers(tables, law.bragg.xs);
  tables.numbers.push_back(0);
  add_numbers(tables, law.bragg.ys);
  Polyline row;
  for (const double energy : law.incoherent.xs) row.add(energy, static_cast<double>(row.xs.size()));
  return {first_edge,
          count_of(law.bragg.xs),
          narrow(law.debye_waller),
          add_function(tables, row),
          static_cast<std::uint32_t>(law.elastic_cosines.length),
          add_cosines(tables, law.elastic_cosines)};
}

}  // namespace

Rows add_densities(NuclideTables& tables, const Densities& densities) {
  const Rows rows{count_of(tables.distributions), count_of(densities.rows)};
  for (std::size_t number = 0; number < rows.count; ++number) {
    const auto [incident, first, is_stepped] = densities.rows[number];
    const std::span row = densities.row(number);
    tables.distributions.push_back({count_of(tables.bins),
                                    static_cast<std::uint32_t>(row.size() - 1), incident,
                                    is_stepped ? 1U : 0U});
    add_bins(tables.bins, row, is_stepped);
  }
  if (rows.count > 0) tables.distributions.push_back(tables.distributions.back());
  return rows;
}

void add_product(NuclideTables& tables, const ProductData& product, const Polyline& amount,
                 bool is_centred) {
  tables.products.push_back(
      {add_function(tables, amount), count_of(tables.laws), count_of(product.laws),
       product.decay_rate > 0 ? narrow(1e9 / product.decay_rate) : 0, is_centred});
  for (const LawData& law : product.laws) add_law(tables, law);
}

std::uint32_t add_thermal_law(NuclideTables& tables, const ThermalData& law) {
  const std::uint32_t first_bin = count_of(tables.bins);
  const bool is_listed = law.spectra.rows.empty();
  tables.bound_inelastic.push_back(
      {is_listed ? add_numbers(tables, law.listed_energies)
                 : add_densities(tables, law.spectra).first,
       count_of(law.listed_energies) / count_of(law.incident),
       static_cast<std::uint32_t>(law.cosines.length), add_cosines(tables, law.cosines), first_bin,
       law.is_skewed ? 1U : 0U, static_cast<float>(law.incident.size() - 1), 0});
  tables.bound_elastic.push_back(bound_elastic_of(tables, law));
  return count_of(tables.bound_elastic) - 1;
}

}  // namespace mcsim::nuclear
