// Materials of nuclides, for neutrons of continuous energy, and the library that they are read
// from.
#pragma once

#include "core/io/yaml/fields.hpp"

namespace mcsim::scenario_io {

/// As libraries spell it: "u-235" is U235, "Am242m" is Am242_m1, and "C-nat" is the element C.
std::string spelt(std::string_view typed);

/// The items of a list, or a single value as one. Null has none.
std::span<const Node> items_of(const Node* node);

/// Sets Scenario::nuclear_data, if any of the materials has `nuclides`. `root` is the top level.
void read_nuclear_data(const Fields& root, Scenario& scenario, const Context& context);

/// Null for `{}`, which is a void.
std::shared_ptr<const nuclear::Recipe> read_recipe(const Node& node, const Scenario& scenario,
                                                   Context& context);
void put_recipe(MapWriter& out, const nuclear::Recipe& recipe);

/// Fails at `node`, which asks for `what`, if the scenario has neutrons in groups. `lack` is what
/// those do not have.
void refuse_with_groups(const Node& node, const std::string& what, std::string_view lack,
                        const Scenario& scenario);
/// The same if they have a continuous energy. `instead` is what to use.
void refuse_without_groups(const Node& node, std::string_view instead, const Scenario& scenario);

/// Warns of a source that is more energetic than the data.
void check_source_energies(const Node& node, const Scenario& scenario, Context& context);

}  // namespace mcsim::scenario_io
