// OpenMC's <lattice> and <hex_lattice>.
#pragma once

#include "core/io/import/openmc/values.hpp"

namespace mcsim::openmc {

/// Returns the universes that fill its tiles and the space beyond them.
std::set<Id> universes_in(const Element& lattice);

/// The keys of a cell that the lattice fills.
std::string lattice_text(const Element& lattice);

}  // namespace mcsim::openmc
