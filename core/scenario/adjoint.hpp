// A detector as a source. By reciprocity, its fluence at a point is in proportion to what the
// detector reads of light that starts there.
#pragma once

#include "core/scenario/scenario.hpp"
#include "core/scenario/surface.hpp"

namespace mcsim {

/// The source that emits the reverse of the rays that the detector takes: evenly over its outline,
/// by the cosine law within its aperture, and from outside. `surface` is null for an outline of a
/// scenario, whose sources never run. Nothing if the detector does not reach the surface.
std::optional<Source> adjoint_source(const Scenario& scenario, const Surface* surface,
                                     const Detector& detector);

}  // namespace mcsim
