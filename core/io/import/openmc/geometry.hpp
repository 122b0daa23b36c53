// OpenMC's <geometry>.
#pragma once

#include "core/io/import/openmc/materials.hpp"

namespace mcsim::openmc {

/// `tallied` has the cells that tallies ask for, each with the filter that asks. They become
/// regions. The materials are written first, once it is known which of them the cells use.
void translate_geometry(const Element& geometry, const std::map<Id, const Element*>& tallied,
                        Materials& materials, Output& out);

}  // namespace mcsim::openmc
