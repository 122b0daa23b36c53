// Where and when the search must look, by the geometry, the source and the targets.
#pragma once

#include "core/importance/targets.hpp"

namespace mcsim::importance {

Landmarks landmarks_of(const Survey& survey, const std::vector<Target>& targets);

/// Returns one slice, unless a target has bins of time.
TimeSlices time_slices_of(const Survey& survey, const std::vector<Target>& targets);

}  // namespace mcsim::importance
