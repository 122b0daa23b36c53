// The matter along straight lines through a geometry, on the host.
#pragma once

#include <functional>
#include <span>

#include "core/setup/media.hpp"

namespace mcsim {

/// Adds the length times the density of each material between two points of the world to `amounts`.
/// A line that has left the geometry comes into it again where it can. Threads may share one.
using PathFinder =
    std::function<void(const Point& from, const Point& to, std::span<double> amounts)>;

/// The scenario must outlive it.
PathFinder path_finder(const Scenario& scenario);

/// Takes one stretch of a line: its medium, how far along the line it starts, and its length.
using VisitStretch = std::function<void(const HostMedium& medium, double start, double length)>;
using StretchFinder = std::function<void(const Point& from, const Point& to, const VisitStretch&)>;

/// Returns a function that visits each stretch of a line through layers, solids or tetrahedra.
StretchFinder stretch_finder(const Scenario& scenario);

}  // namespace mcsim
