// From a scenario to the bases in which kernels start and read polarised light.
#pragma once

#include <optional>

#include "core/setup/views.hpp"

namespace mcsim {

PolarisedSource make_polarised_source(const Scenario& scenario, const Frame& frame);

/// `axes` are the x and y of the basis and its pole, in the world.
StokesBasis make_basis(const Frame& frame, Basis basis, const Axes& axes = world_axes);

Analyser make_analyser(const StokesBasis& basis, const std::optional<Polariser>& passes);

StokesBins make_stokes_bins(const Tally& tally, const Frame& frame);

}  // namespace mcsim
