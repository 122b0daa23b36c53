// Axes of where an event happens.
#pragma once

#include "core/kernel/tally/event.hpp"

namespace mcsim::axes {

template <int Coordinate>
struct Cartesian {
  static constexpr AxisInfo info{
      .name = Coordinate == 0 ? "x" : (Coordinate == 1 ? "y" : "z"),
      .description = Coordinate == 2 ? "Bins of z, which in layers is the depth."
                                     : "Bins of this coordinate of the position.",
      .rank = 80 - 10 * Coordinate,
      .quantity = AxisInfo::Quantity::length,
      .events = Coordinate == 2 ? events::all & ~events::only(EventKind::exit) : events::all,
      .may_be_negative = true,
      .coordinate = Coordinate};

  template <class Math, class Real>
  static MCSIM_INLINE Real of(const Coordinates<Real>& at) {
    return Coordinate == 0 ? at.point.x : (Coordinate == 1 ? at.point.y : at.point.z);
  }
};

struct Radius {
  static constexpr AxisInfo info{.name = "r",
                                 .description = "Rings by their distance from the z axis.",
                                 .rank = 90,
                                 .quantity = AxisInfo::Quantity::length,
                                 .size = AxisInfo::Size::ring_area};

  template <class Math, class Real>
  static MCSIM_INLINE Real of(const Coordinates<Real>& at) {
    return Math::root(fma(at.point.x, at.point.x, at.point.y * at.point.y));
  }
};

/// Its value is the number of a medium, which a table turns into a bin.
struct Material {
  static constexpr AxisInfo info{.name = "material",
                                 .description = "One bin for each material.",
                                 .rank = 40,
                                 .quantity = AxisInfo::Quantity::material,
                                 .size = AxisInfo::Size::one};

  template <class Math, class Real>
  static MCSIM_INLINE Word<Real> of(const Coordinates<Real>& at) {
    return at.medium;
  }
};

struct Region : Material {
  static constexpr AxisInfo info{.name = "region",
                                 .description = "One bin for each region.",
                                 .rank = 5,
                                 .quantity = AxisInfo::Quantity::region,
                                 .size = AxisInfo::Size::one};
};

/// Scores in the volume are divided by the volumes of the elements, which are kept as masses are.
struct Element {
  static constexpr AxisInfo info{.name = "element",
                                 .description = "One bin for each tetrahedron.",
                                 .rank = 95,
                                 .quantity = AxisInfo::Quantity::element,
                                 .size = AxisInfo::Size::one};

  template <class Math, class Real>
  static MCSIM_INLINE Word<Real> of(const Coordinates<Real>& at) {
    return at.element;
  }
};

}  // namespace mcsim::axes
