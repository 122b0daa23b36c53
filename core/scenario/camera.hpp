// A camera for light: an ideal lens outside the geometry, which casts no shadow.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/scenario/points.hpp"

namespace mcsim {

/// An orthographic camera is telecentric: it looks along its axis at every point of its field.
enum class Projection { orthographic, perspective };
constexpr auto words(Projection /*tag*/) {
  return std::to_array<std::string_view>({"orthographic", "perspective"});
}

inline constexpr std::size_t max_cameras = 64;

/// A camera has either an `na` or, in perspective, an `aperture`.
struct Camera {
  Point position{};          ///< The centre of its lens.
  Point direction{0, 0, 1};  ///< The way that it looks; not zero, of any length.
  std::optional<Point> up{};
  std::array<double, 2> size{};  ///< The width and height of its field in the focal plane.
  std::array<std::uint64_t, 2> pixels{1, 1};
  Projection projection = Projection::orthographic;
  std::optional<double> na{};
  std::optional<double> aperture{};  ///< The diameter of its lens.
  /// The distance from the lens to the focal plane. By default that is at the surface in view.
  std::optional<double> focus{};
  bool next_event = true;

  [[nodiscard]] std::uint64_t pixel_count() const { return pixels[0] * pixels[1]; }
  bool operator==(const Camera&) const = default;
};

}  // namespace mcsim
