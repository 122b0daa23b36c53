#pragma once

#include "core/scenario/scenario.hpp"

namespace mcsim::fuzz {

/// Does with an accepted scenario all that a run does before its first history. Throws
/// std::logic_error unless its text reads back as the same scenario.
void exercise(const Scenario& scenario);

}  // namespace mcsim::fuzz
