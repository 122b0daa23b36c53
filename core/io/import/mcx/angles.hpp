// MCX's distributions of angles, as a scenario's spreads and phase functions.
#pragma once

#include <array>
#include <string>

#include "core/io/import/mcx/json.hpp"
#include "core/scenario/points.hpp"

namespace mcsim::mcx {

// Each of these returns the YAML of a `spread`.

std::string even_in_angle(double degrees);

/// The type zgaussian: a Rayleigh variate of that scale, in radians, times an even one from -1
/// to 1.
std::string zenith_gaussian(double scale);

/// AngleInverseCDF: angles in half turns, at even steps of their distribution.
std::string launch_table(const Value& list, bool is_discrete);

/// Domain.InverseCDF, the inner cosines at even steps of their distribution, as a `phase`.
std::string phase_table(const Value& list);

/// A ring's two angles, in radians from MCX's own axes across `direction`, as a `sector`.
std::array<double, 2> sector_about(const Point& direction, double one, double other);

}  // namespace mcsim::mcx
