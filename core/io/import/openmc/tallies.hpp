// OpenMC's <tallies>.
#pragma once

#include "core/io/import/openmc/settings.hpp"

namespace mcsim::openmc {

/// Each score of a tally becomes a tally of its own.
struct Tallies {
  std::vector<std::pair<const Element*, std::string>> lines;
  std::map<Id, const Element*> cells;  ///< Those that filters name, each with such a filter.
  bool are_timed = false;
};

/// Meshes may also be among the `settings`.
Tallies read_tallies(const Element& tallies, const Element& settings, const Settings& read,
                     Output& out);

}  // namespace mcsim::openmc
