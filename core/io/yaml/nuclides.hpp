// Materials of nuclides, for neutrons of continuous energy, and the library that they are read
// from.
#pragma once

#include "core/io/yaml/fields.hpp"

namespace mcsim::scenario_io {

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

/// Reads a tally's `reaction` and its bins of nuclides, and writes them.
void read_reaction_rate(const Fields& fields, const Scenario& scenario, Context& context,
                        Tally& tally);
std::string nuclide_bins_text(const Tally& tally);

/// Warns of a source that is more energetic than the data.
void check_source_energies(const Node& node, const Scenario& scenario, Context& context);

}  // namespace mcsim::scenario_io
