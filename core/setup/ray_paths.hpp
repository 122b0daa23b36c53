// The matter along straight lines through a geometry, on the host.
#pragma once

#include <functional>
#include <span>

#include "core/scenario/scenario.hpp"

namespace mcsim {

/// Adds the length times the density of each material between two points of the world to `amounts`.
/// A line that has left the geometry comes into it again where it can. Threads may share one.
using PathFinder =
    std::function<void(const Point& from, const Point& to, std::span<double> amounts)>;

/// The scenario must outlive it.
PathFinder path_finder(const Scenario& scenario);

}  // namespace mcsim
