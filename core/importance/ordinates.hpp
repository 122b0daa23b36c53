// Flights without scattering, by the method of discrete ordinates.
#pragma once

#include "core/importance/matter.hpp"

namespace mcsim::importance {

/// Returns the fluence of what each cell emits evenly in all directions, up to its first collision.
/// The equation is its own adjoint. `decay_rate` removes particles everywhere, in a unit of time.
///
/// Each cell mixes what comes in at its faces and attenuates it along its mean chord. That is never
/// negative, and it blurs the rays that so few directions would otherwise show.
Field stream(const Matter& matter, std::size_t group, double decay_rate, const Field& source,
             int threads);

}  // namespace mcsim::importance
