// OpenMC's <settings>, but for its sources.
#pragma once

#include "core/io/import/openmc/values.hpp"

namespace mcsim::openmc {

/// What the rest of the model depends on.
struct Settings {
  bool is_eigenvalue = true;
  bool has_groups = false;
  bool has_time_limit = false;
  double temperature = 293.6;  ///< Of all that has none of its own, in K.
};

Settings translate_settings(const Element& settings, Output& out);

}  // namespace mcsim::openmc
