// What measures X-rays and neutrons: response functions, flat panels and spectrometers.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/scenario/materials.hpp"
#include "core/scenario/points.hpp"

namespace mcsim {

/// `log` is linear in the logarithms of both the energy and the value.
enum class Interpolation { linear, log };
constexpr auto words(Interpolation /*tag*/) {
  return std::to_array<std::string_view>({"linear", "log"});
}

inline constexpr std::size_t max_response_points = 100'000;

/// A function of energy, which is 0 beyond its table.
struct Response {
  /// They rise, and are in keV. If there are none, `values` has one value for each group.
  std::vector<double> energies{};
  std::vector<double> values{};  ///< No value is negative.
  Interpolation interpolation = Interpolation::linear;

  [[nodiscard]] double at(double energy) const;

  bool operator==(const Response&) const = default;
};

/// The side from which a person is exposed, in the order of ICRP 116's columns.
enum class Irradiation { front, back, left, right, rotating, isotropic };
constexpr auto words(Irradiation /*tag*/) {
  return std::to_array<std::string_view>({"AP", "PA", "LLAT", "RLAT", "ROT", "ISO"});
}

struct AntiScatterGrid {
  double ratio = 0;  ///< The height of the strips over the gap between them.
  double lines = 0;  ///< Strips in a unit length.
  double strip = 0;  ///< Their thickness.
  std::optional<double> focus;
  NamedMatter material, interspace;

  bool operator==(const AntiScatterGrid&) const = default;
};

inline constexpr std::uint64_t max_panel_side = 16'384;

/// A flat detector, which casts no shadow. It has either a `distance`, or a `center` and a
/// `normal`.
struct Panel {
  std::optional<double> distance;
  std::optional<Point> center, normal, up;
  std::array<double, 2> size{}, offset{};
  std::array<std::uint64_t, 2> pixels{1, 1};
  std::optional<std::uint64_t> samples;
  std::optional<Sheet> scintillator;
  std::optional<AntiScatterGrid> grid;

  [[nodiscard]] std::uint64_t pixel_count() const { return pixels[0] * pixels[1]; }

  bool operator==(const Panel&) const = default;
};

/// The full width at half maximum of a peak at the energy E is sqrt(noise^2 + resolution^2 at E).
struct Broadening {
  double noise = 0;
  double resolution = 0, at = 0;

  bool operator==(const Broadening&) const = default;
};

}  // namespace mcsim
