// Scores of a path times a function of its energy. Every flight through a bin adds to them, so they
// are far less noisy than deposits, and are known in air and in voids too.
#pragma once

#include "core/kernel/tally/scores/track_length.hpp"

namespace mcsim::scores {

struct Heating : Fluence {
  static constexpr ScoreInfo info{.name = "heating",
                                  .description =
                                      "The absorbed energy, as in `absorption`, but added up along "
                                      "flights and so with less noise.",
                                  .event = EventKind::flight,
                                  .particles = particles::xrays,
                                  .length_power = -1,
                                  .folding = Folding::transfer};
};

/// As with Dose, a tally whose bins have several densities scores Heating in its place.
struct Kerma : Fluence {
  static constexpr ScoreInfo info{.name = "kerma",
                                  .description =
                                      "The absorbed energy over the mass, in Gy, added up along "
                                      "flights and so with less noise than `dose`.",
                                  .event = EventKind::flight,
                                  .particles = particles::xrays,
                                  .folding = Folding::mass_transfer,
                                  .averaging = Averaging::by_mass};
};

struct AirKerma : Fluence {
  static constexpr ScoreInfo info{
      .name = "air_kerma",
      .description = "The kerma that a small mass of air would take, in Gy.",
      .event = EventKind::flight,
      .particles = particles::xrays,
      .folding = Folding::response,
      .averaging = Averaging::by_volume};
};

struct AmbientDose : Fluence {
  static constexpr ScoreInfo info{.name = "ambient_dose",
                                  .description = "The ambient dose equivalent H*(10), in Sv.",
                                  .event = EventKind::flight,
                                  .particles = particles::xrays | particles::neutrons,
                                  .folding = Folding::response,
                                  .averaging = Averaging::by_volume};
};

struct EffectiveDose : Fluence {
  static constexpr ScoreInfo info{
      .name = "effective_dose",
      .description = "The effective dose of a person in a broad field of this fluence, in Sv.",
      .event = EventKind::flight,
      .particles = particles::xrays | particles::neutrons,
      .folding = Folding::response,
      .averaging = Averaging::by_volume};
};

struct ReactionRate : Fluence {
  static constexpr ScoreInfo info{
      .name = "reaction_rate",
      .description = "The number of reactions of the tally's `reaction`, added up along flights.",
      .event = EventKind::flight,
      .particles = particles::neutrons,
      .length_power = -1,
      .folding = Folding::reaction};
};

struct Response : Fluence {
  static constexpr ScoreInfo info{.name = "response",
                                  .description = "The `fluence` times the tally's `response`.",
                                  .event = EventKind::flight,
                                  .particles = particles::xrays | particles::neutrons,
                                  .counting = Counting::particles_by_default,
                                  .folding = Folding::response};
};

}  // namespace mcsim::scores
