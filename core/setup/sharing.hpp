// Which points of a sweep take one walk.
#pragma once

#include "core/scenario/study.hpp"

namespace mcsim {

/// Finds the axes along which only absorption changes. It shares none if the scenario has something
/// that a shared walk cannot score, or would score with more noise than it saves. `optical` is by
/// point and then by material, and `first` is the first point.
PathSharing plan_sharing(const Scenario& first, const std::vector<SweepAxis>& axes,
                         const std::vector<OpticalProperties>& optical);

}  // namespace mcsim
