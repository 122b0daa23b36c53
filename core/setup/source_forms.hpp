// What a beam has beyond its type: the profile of its spot, and its own spread of directions.
#pragma once

#include "core/setup/views.hpp"

namespace mcsim {

/// Whether the source has a form that kernels sample only in a Mix, so that it must become one.
bool has_rare_form(const Source& source);

/// Adds those forms to a beam that has the spot and the spread of the source's type. Throws
/// InputError if a tally needs direct rays, and the source has no density to weigh them by.
void add_forms(Beam& beam, const Scenario& scenario, const Source& source, const Frame& frame,
               TableStore& store);

}  // namespace mcsim
