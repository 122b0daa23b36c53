// OpenMC's <source>.
#pragma once

#include "core/io/import/openmc/settings.hpp"

namespace mcsim::openmc {

/// `group_edges` are in eV and falling. `is_timed` says whether any result depends on the time.
void translate_sources(const Element& settings, const Settings& read,
                       const std::vector<double>& group_edges, bool is_timed, Output& out);

}  // namespace mcsim::openmc
