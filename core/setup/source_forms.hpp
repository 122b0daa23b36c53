// What a beam has beyond its type: the profile of its spot, and its own spread of directions.
#pragma once

#include "core/setup/views.hpp"

namespace mcsim {

/// Whether it has a form that kernels sample only for a part of a Mix.
bool has_rare_form(const Source& source);

/// `beam` has the spot and the spread of the source's type. Throws InputError if a tally needs
/// direct rays, and the source has no density to weigh them by.
void add_forms(Beam& beam, const Scenario& scenario, const Source& source, const Frame& frame,
               TableStore& store);

}  // namespace mcsim
