// MCX's Optode.Source, as a scenario's source or sources.
//
// MCX starts a photon in the voxel whose indices are its position rounded down, so a source that
// lies on a face is on that face's high side. If that voxel has no label, the photon flies on to
// the first that has one. If there is none, MCX launches another and does not count the first.
// `survey_rays` finds which of these happen to a source by following an even sample of its rays.
#pragma once

#include "core/io/import/mcx/domain.hpp"

namespace mcsim::mcx {

/// What became of the sample of rays.
struct RaySurvey {
  /// The shares of the rays that start in a labelled voxel, that fly to one, and that do neither.
  double inside = 0, entering = 0, missing = 0;
  /// For each axis: whether the source lies on a face across it that has a labelled voxel on its
  /// high side, and something else on the low side.
  std::array<bool, 3> on_face{};
  /// For each axis: whether any ray heads toward lower coordinates.
  std::array<bool, 3> heads_down{};
};

/// Follows the source of `scenario`, as if its centre were at `centre`, in voxels.
RaySurvey survey_rays(const Scenario& scenario, const Point& centre, const Domain& domain);

/// With `keeps_apart`, several sources run one by one even if the input would run them together.
void translate_sources(const Value& root, const Domain& domain, bool keeps_apart, ArrayFiles& files,
                       Translation& translation);

}  // namespace mcsim::mcx
