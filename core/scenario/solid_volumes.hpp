// The volumes within a cell that spheres and cylinders cross.
//
// Rays along x have exact chords, which Gauss's rule sums over y and then z. Each range is broken
// wherever a chord begins or meets a face of the cell, and the nodes crowd toward the breaks, which
// takes out the square root at a silhouette. So small solids and thin shells are as well resolved
// as large ones. Only + - * / and sqrt are used, which every machine rounds alike.
#pragma once

#include <span>
#include <vector>

#include "core/scenario/solid_cells.hpp"

namespace mcsim::weighing {

/// The rising `radii` about the z axis part the cell into rings, one more than they are. For each
/// ring in turn, this gives the volume of the filling and then that of each cutting body. `effort`
/// is about the most chords to spend.
std::vector<double> volumes_in(const Cell& cell, std::span<const double> radii, double effort);

}  // namespace mcsim::weighing
