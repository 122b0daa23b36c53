// What a tally of a reaction rate has beyond other tallies.
#pragma once

#include "core/io/yaml/fields.hpp"

namespace mcsim::scenario_io {

/// Reads a tally's `reaction` and its bins of nuclides, and writes them.
void read_reaction_rate(const Fields& fields, const Scenario& scenario, Context& context,
                        Tally& tally);
std::string nuclide_bins_text(const Tally& tally);

}  // namespace mcsim::scenario_io
