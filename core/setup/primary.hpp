// The primary of an image: what a source sends straight through the geometry to each pixel. It is
// an integral over the spectrum and the pixel, which needs no histories. It has the same bits on
// every machine.
#pragma once

#include "core/setup/outputs.hpp"

namespace mcsim {

/// Sets the `primary` and the photon energies of each image.
void add_primaries(const Scenario& scenario, Outputs& outputs, int threads);

}  // namespace mcsim
