#include "core/setup/polarisation.hpp"

#include "core/setup/cameras.hpp"

namespace mcsim {

PolarisedSource make_polarised_source(const Scenario& scenario, const Frame& frame) {
  const Source& source = scenario.source;
  if (!is_polarised(scenario)) return {};
  // The parts of a mix have no one meridian, so they all go by the x axis.
  const Point direction = source.mix.empty() ? normalised(source.direction) : world_axes[2];
  SourcePolarisation given = source.polarisation.value_or(SourcePolarisation{});
  const Source& first = source.mix.empty() ? source : source.mix.front();
  if (given.angle && first.direction[2] < 0) given.stokes[1] = -given.stokes[1];
  return {
      make_basis(frame, Basis::meridian).reference<PortableMath>(narrow(frame.vector(direction))),
      narrow(given.stokes)};
}

StokesBasis make_basis(const Frame& frame, Basis basis, const Axes& axes) {
  return {narrow(frame.vector(axes[2])), narrow(frame.vector(axes[0])), basis == Basis::meridian};
}

Analyser make_analyser(const StokesBasis& basis, const std::optional<Polariser>& passes) {
  const Polariser given = passes.value_or(Polariser{});
  return {basis, narrow(given.stokes), passes.has_value(), given.angle.has_value()};
}

StokesBins make_stokes_bins(const Tally& tally, const Frame& frame) {
  const Basis basis =
      tally.basis.value_or(tally.camera || tally.analyser ? Basis::xy : Basis::meridian);
  const Axes axes = tally.camera && basis == Basis::xy ? pose_of(*tally.camera).axes : world_axes;
  return {make_analyser(make_basis(frame, basis, axes), tally.analyser),
          tally.by_stokes_in ? 4U : 1U, tally.by_stokes ? 4U : 1U};
}

}  // namespace mcsim
