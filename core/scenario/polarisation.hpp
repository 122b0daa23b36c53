// What a scenario says of polarised light. Kernels' stokes.hpp gives the conventions.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "core/scenario/points.hpp"

namespace mcsim {

/// Q, U and V, each over I. Its length is at most 1.
using StokesVector = Point;

/// The light that a source gives, or that an analyser passes whole.
struct Polariser {
  StokesVector stokes{};
  /// If it was given as an angle, it is fixed in the laboratory and not in the light's own basis.
  /// `stokes` is then that of light along +z, and light that travels the other way has the opposite
  /// U.
  std::optional<double> angle{};

  bool operator==(const Polariser&) const = default;
};

struct SourcePolarisation : Polariser {
  /// The run gives the response to every Stokes vector, and `stokes` is zero.
  bool is_mueller = false;

  bool operator==(const SourcePolarisation&) const = default;
};

/// What the Stokes vector of light that leaves refers to: the plane of its direction and the z
/// axis, or the x and y behind a lens that gathers it.
enum class Basis { meridian, xy };
constexpr auto words(Basis /*tag*/) { return std::to_array<std::string_view>({"meridian", "xy"}); }

inline constexpr auto stokes_names = std::to_array<std::string_view>({"I", "Q", "U", "V"});

/// Linear birefringence about one optic axis.
struct Birefringence {
  double delta_n = 0;   ///< The index for a field along the axis, less that for one across it.
  Point axis{1, 0, 0};  ///< In the world; not zero, of any length.

  bool operator==(const Birefringence&) const = default;
};

}  // namespace mcsim
