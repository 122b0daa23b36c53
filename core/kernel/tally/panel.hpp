// A flat detector as kernels see it: its pixels, and what its grid and scintillator do to a photon.
#pragma once

#include "core/kernel/math/segments.hpp"
#include "core/kernel/tally/tally.hpp"

namespace mcsim {

namespace scores {
struct Image {
  static constexpr ScoreInfo info{.name = "image",
                                  .description =
                                      "What reaches each pixel: the light that a `camera` takes, "
                                      "or the energy or the photons at a `panel`.",
                                  .event = EventKind::end,
                                  .particles = particles::light | particles::xrays,
                                  .length_power = -2,
                                  .counting = Counting::energy_by_default,
                                  .is_apart = true};
};
}  // namespace scores

/// A ray's way through a panel. Pixels do not resolve a grid's strips, so the path in them is known
/// only by its distribution: two plateaus, with an even ramp between.
template <class Real>
struct PanelPaths {
  Real secant;  ///< To the normal.
  Real in_grid;
  Real least_in_strips, most_in_strips;
  Real chance_of_least, chance_of_most;
};

/// The attenuations at one energy. The scintillator's is for its whole thickness.
template <class Real>
struct PanelMatter {
  Real strips, gaps, scintillator;
};

struct PanelView {
  /// The centre, and the axes u, v and the normal. There is one for each view if it `follows`.
  const RigidFrame<float>* places;
  bool follows;
  float half_width, half_height;
  Filter u, v, energy;
  std::uint32_t first_bin;
  std::uint32_t kind_stride;  ///< From one `scatter_kind` to the next; 0 if they are added up.
  float quanta_per_weight;
  bool counts_particles;

  /// A height of 0 stands for no grid. Its strips run along v, and lean toward its focus.
  float grid_height, pitch, strip, convergence;
  /// Each of these is null where the panel has no such thing.
  const CurvePiece<float>*strips, *gaps, *scintillator;
  const CurvePiece<float>* signal;  ///< What a photon gives if it is stopped, over its own worth.

  /// The paths of a ray that meets the panel at `u_place`, with a direction in the panel's own
  /// axes.
  template <class Math, class Real>
  [[nodiscard]] MCSIM_INLINE PanelPaths<Real> paths(Real u_place, const Vec3<Real>& own) const {
    PanelPaths<Real> way{
        Math::divide(splat<Real>(1.F), max(abs(own.z), 1e-6F)), {}, {}, {}, {}, {}};
    if (grid_height == 0) return way;
    const Real slope = fma(own.x, copysign(way.secant, own.z), -u_place * convergence);
    const Real shift = max(grid_height * abs(slope), 1e-4F * strip);
    const Real whole = floor(Math::divide(shift, splat<Real>(pitch)));
    const Real rest = min(max(fma(-whole, pitch, shift), 0.F), pitch),
               gap = splat<Real>(pitch - strip);
    way.in_grid = grid_height * way.secant;
    const Real stretch = Math::divide(way.in_grid, shift);
    way.least_in_strips = min(stretch * fma(whole, strip, max(rest - gap, 0.F)), way.in_grid);
    way.most_in_strips = min(stretch * fma(whole, strip, min(rest, strip)), way.in_grid);
    way.chance_of_least = Math::divide(abs(rest - gap), splat<Real>(pitch));
    way.chance_of_most = Math::divide(abs(rest - strip), splat<Real>(pitch));
    return way;
  }

  template <class Real>
  [[nodiscard]] MCSIM_INLINE PanelMatter<Real> matter(Mask<Real> mask, Real photon_energy) const {
    const auto of = [&](const CurvePiece<float>* curve) MCSIM_LAMBDA {
      return curve != nullptr ? on_curve(mask, curve, photon_energy) : Real{};
    };
    return {of(strips), of(gaps), of(scintillator)};
  }

  /// The chance that a photon passes any grid, and is stopped by any scintillator. `decay(depth)`
  /// is exp(-depth), in whatever precision the caller works.
  template <class Math, class Real, class Decay>
  [[nodiscard]] MCSIM_INLINE Real stops(const PanelPaths<Real>& way, const PanelMatter<Real>& in,
                                        Decay decay) const {
    Real chance = 1.F + Real{};
    if (scintillator != nullptr) chance -= decay(in.scintillator * way.secant);
    if (grid_height == 0) return chance;
    const Real thin =
        in.gaps * (way.in_grid - way.least_in_strips) + in.strips * way.least_in_strips;
    const Real thick =
        in.gaps * (way.in_grid - way.most_in_strips) + in.strips * way.most_in_strips;
    const Real at_thin = decay(thin), at_thick = decay(thick), step = thick - thin;
    const Real ramp =
        step * step > 1e-4F ? Math::divide(at_thin - at_thick, step) : 0.5F * (at_thin + at_thick);
    return chance *
           (ramp + way.chance_of_least * (at_thin - ramp) + way.chance_of_most * (at_thick - ramp));
  }
};

struct Panels {
  const PanelView* all;
  std::uint32_t count;
  std::uint32_t rays;  ///< Each collision sends so many rays to each panel.
};

}  // namespace mcsim
