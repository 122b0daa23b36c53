// Functions of an X-ray's energy, as the straight pieces that kernels read.
#pragma once

#include <functional>
#include <vector>

#include "core/data/xray/cross_sections.hpp"
#include "core/kernel/math/segments.hpp"
#include "core/scenario/materials.hpp"

namespace mcsim {

using Curve = std::vector<CurvePiece<float>>;

/// The straight line through two points.
inline Segment<float> segment_through(double x0, double y0, double x1, double y1) {
  const auto slope = static_cast<float>((y1 - y0) / (x1 - x0));
  return {static_cast<float>(y0 - slope * x0), slope};
}

struct CurveSpan {
  float from, to;
  std::uint32_t piece;
};

/// Adds linked, empty pieces, cut at the cells and at `cuts`, and lists them by rising energy.
std::vector<CurveSpan> lay_out(Curve& pieces, std::vector<float> cuts,
                               float highest = highest_xray_energy);

/// The function may jump or bend at `cuts`.
Curve tabulate(std::vector<float> cuts, const std::function<double(float, EdgeSide)>& function,
               float highest = highest_xray_energy);

/// The attenuation of a `thickness` in cm.
Curve depth_curve(const XrayProperties& material, double thickness);

/// The mass energy-transfer coefficient in cm2/g, as NIST's tables define it. With `doppler` or
/// `bremsstrahlung` it is what a run with those leaves behind.
std::function<double(float, EdgeSide)> energy_transfer(const MassFractions& fractions, bool doppler,
                                                       bool bremsstrahlung);

/// The mean share of its energy that a photon leaves in a slab, given that it collides there.
/// Fluorescence may be absorbed again, and scattered photons are taken to escape.
std::function<double(float, EdgeSide)> absorbed_share(const XrayProperties& material,
                                                      double thickness);

}  // namespace mcsim
