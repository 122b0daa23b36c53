// The energies or groups that a source emits.
#pragma once

#include <string>

#include "core/io/yaml/context.hpp"
#include "core/io/yaml/maps.hpp"
#include "core/scenario/scenario.hpp"

namespace mcsim::scenario_io {

/// Sets them if `fields` has `energy`, `spectrum` or `groups`, and returns whether it has.
bool read_emission(const Fields& fields, const Scenario& scenario, Context& context,
                   Source& source);

/// For a source that names none, which is refused at `location` if it is of X-rays.
void set_default_emission(const Location& location, const Scenario& scenario, Source& source);

/// The key and value that read them back; empty for light.
std::string emission_text(const Source& source);

}  // namespace mcsim::scenario_io
