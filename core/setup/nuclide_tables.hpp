// From evaluated data to the tables of nuclides that kernels read.
#pragma once

#include <memory>
#include <vector>

#include "core/kernel/physics/neutron/nuclides.hpp"
#include "core/scenario/nuclear_data.hpp"
#include "core/setup/table_store.hpp"

namespace mcsim::nuclear {

/// A table's last node is here, above every neutron.
inline constexpr float end_of_tables = 0x1p20F;

/// The host's side of Tables.
struct NodeTables {
  std::vector<std::uint32_t> layouts, guide;
  std::vector<Node<float>> nodes;
  std::vector<std::size_t> starts{0};  ///< Of each table's nodes, and then their end.

  /// Makes a table of the nodes that have been added since the last, and returns its number. They
  /// must run from `lowest_energy` to `end_of_tables`.
  std::uint32_t close_table();

  [[nodiscard]] std::span<const Node<float>> table(std::uint32_t number) const {
    return std::span(nodes).subspan(starts[number], starts[number + 1] - starts[number]);
  }
  [[nodiscard]] Tables shared(const std::shared_ptr<const void>& owner, TableStore& store) const;
};

/// Sorts the energies, drops those that repeat or that no neutron has, and adds both ends.
void make_grid(std::vector<float>& energies);

/// A nuclide, and the thermal scattering law that binds it, if any.
using Species = std::pair<std::shared_ptr<const NuclideData>, std::shared_ptr<const ThermalData>>;

/// The host's side of Nuclides.
struct NuclideTables {
  NodeTables cross_sections;
  std::vector<Detail<float>> details;
  std::vector<Target<float>> targets;
  std::vector<Reactions> reactions;
  std::vector<std::uint32_t> row_starts, cosines;
  std::vector<Product> products;
  std::vector<Law> laws;
  std::vector<BoundInelastic<float>> bound_inelastic;
  std::vector<BoundElastic> bound_elastic;
  std::vector<Distribution<float>> distributions;
  std::vector<Bin<float>> bins;
  std::vector<float> numbers;
};

/// Each is numbered by its place in the list.
NuclideTables tabulate_nuclides(const std::vector<Species>& all);

Nuclides share_nuclides(const std::shared_ptr<const NuclideTables>& tables, TableStore& store);

/// Adds a table whose `total` is the sum of these reactions of the nuclide, and returns its number.
std::uint32_t add_reaction_curve(NodeTables& curves, const NuclideData& nuclide,
                                 const std::vector<const ReactionData*>& parts);

// In secondary_tables.cpp.

/// Adds the rows, and then the last once more, which a uniform of exactly 1 may select.
Rows add_densities(NuclideTables& tables, const Densities& densities);

/// `amount` takes the place of its yield.
void add_product(NuclideTables& tables, const ProductData& product, const Polyline& amount,
                 bool is_centred);

/// Returns its number among the BoundInelastic and the BoundElastic.
std::uint32_t add_thermal_law(NuclideTables& tables, const ThermalData& law);

}  // namespace mcsim::nuclear
