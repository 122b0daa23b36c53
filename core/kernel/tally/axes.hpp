// The table of axes. Each has an AxisInfo `info`, and `of<Math>(coordinates)`, which gives the
// value that an event is sorted by.
#pragma once

#include "core/kernel/tally/axes/particle.hpp"
#include "core/kernel/tally/axes/position.hpp"

namespace mcsim {

/// New rows go at the end, since the enumerators of `AxisKind` stand for the first ones.
// clang-format off
using TallyAxes = TypeTable<AxisInfo,
    axes::Time,
    axes::Energy,
    axes::Group,
    axes::Material,
    axes::ExitAngle,
    axes::Cartesian<2>,
    axes::Cartesian<1>,
    axes::Cartesian<0>,
    axes::Radius,
    axes::Region,
    axes::Element,
    axes::ExitAzimuth,
    axes::Band,
    axes::EmissionWavelength>;
// clang-format on

/// As bits, the axes that a kernel for this particle can meet.
constexpr std::uint64_t axes_of(Particle particle) {
  std::uint64_t found = 0;
  for (std::uint32_t number = 0; number < TallyAxes::size; ++number) {
    if ((TallyAxes::info(number).particles & particles::only(particle)) != 0)
      found |= std::uint64_t{1} << number;
  }
  return found;
}

}  // namespace mcsim
