// MCX's Optode.Source, as a scenario's source.
//
// MCX starts a photon in the voxel whose indices are its position rounded down, so a source that
// lies on a face is on that face's high side. If that voxel has no label, the photon flies on to
// the first that has one. If there is none, MCX launches another and does not count the first.
// `survey_rays` finds which of these happen to a source by following an even sample of its rays.
#pragma once

#include <vector>

#include "core/io/import/mcx/domain.hpp"

namespace mcsim::mcx {

enum class Spread { parallel, focused, isotropic, lambertian };

/// A source as a spot, which gives a ray's start, and a spread, which gives its direction. Lengths
/// are in voxels, from the grid's corner.
struct SourceRays {
  enum class Spot { point, disk, gaussian, rectangle };

  Point centre{}, direction{};
  Spot spot = Spot::point;
  double radius = 0;             ///< A disk's radius, or a Gaussian's waist.
  std::array<Point, 2> edges{};  ///< A rectangle's two sides.
  /// The running sum of a rectangle's pixels, row by row; empty if it is lit evenly.
  std::vector<double> pixel_sums;
  std::size_t columns = 1;
  Spread spread = Spread::parallel;
  double least_cosine = -1;  ///< An isotropic spread is cut to this cone about `direction`.
  double focus = 0;
};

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

RaySurvey survey_rays(const SourceRays& source, const Domain& domain);

void translate_source(const Value& root, const Domain& domain, Translation& translation);

}  // namespace mcsim::mcx
