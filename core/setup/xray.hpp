// From materials to the media in which kernels follow X-rays.
#pragma once

#include "core/kernel/physics/xray/xray.hpp"
#include "core/setup/views.hpp"

namespace mcsim {

/// `media` must be complete: the majorant is numbered after them.
Xray make_xray(const Scenario& scenario, const Media& media, TableStore& store);

/// Returns the attenuation in cm2/g, with Rayleigh scattering. At an edge it is the value above.
/// Throws an InputError for an energy out of range.
double xray_attenuation(const XrayProperties& material, double keV);

}  // namespace mcsim
