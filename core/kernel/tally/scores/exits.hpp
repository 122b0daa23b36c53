// Scores of what leaves the geometry.
#pragma once

#include "core/kernel/tally/event.hpp"

namespace mcsim::scores {

struct Reflectance {
  static constexpr ScoreInfo info{.name = "reflectance",
                                  .description =
                                      "The weight that leaves through a flat face whose outward "
                                      "normal is -z, such as the top of layers.",
                                  .event = EventKind::exit,
                                  .counting = Counting::energy_by_default,
                                  .is_bounded = true};

  template <class Real>
  static MCSIM_INLINE Real of(const Event<Real>& exit) {
    return exit.through_top ? exit.weight : Real{};
  }
};

struct Transmittance {
  static constexpr ScoreInfo info{.name = "transmittance",
                                  .description =
                                      "The weight that leaves through a flat face whose outward "
                                      "normal is +z, such as the bottom of layers.",
                                  .event = EventKind::exit,
                                  .counting = Counting::energy_by_default,
                                  .is_bounded = true};

  template <class Real>
  static MCSIM_INLINE Real of(const Event<Real>& exit) {
    return exit.through_bottom ? exit.weight : Real{};
  }
};

struct Escape {
  static constexpr ScoreInfo info{
      .name = "escape",
      .description = "The weight that leaves the geometry through any face.",
      .event = EventKind::exit,
      .counting = Counting::energy_by_default,
      .is_bounded = true,
      .is_at_any_face = true};

  template <class Real>
  static MCSIM_INLINE Real of(const Event<Real>& exit) {
    return exit.was_inside ? exit.weight : Real{};
  }
};

struct Reading : Escape {
  static constexpr ScoreInfo info{
      .name = "reading",
      .description = "The weight that each detector collects, along an axis `detector`.",
      .event = EventKind::exit,
      .particles = particles::light,
      .is_bounded = true,
      .is_at_any_face = true,
      .is_by_detector = true};
};

}  // namespace mcsim::scores
