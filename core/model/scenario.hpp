// A checked problem, free of any file format. Lengths and coefficients are in the scenario's own
// length unit, times in ns and angles in degrees.
#pragma once

#include <array>
#include <cstdint>

#include <string>
#include <string_view>

#include <vector>

#include "core/model/geometry.hpp"
#include "core/model/phase.hpp"
#include "core/model/source.hpp"
#include "core/model/words.hpp"

namespace mcsim {

inline constexpr std::uint64_t max_histories = 1'000'000'000'000'000;
inline constexpr std::uint64_t max_batch_size = 1'000'000'000;  ///< A batch's sums have 63 bits.
inline constexpr std::uint64_t max_batches = 1'000'000'000;     ///< A run's sums have 95.
inline constexpr std::uint64_t max_axis_bins = 10'000'000;      ///< Exact in a float.
inline constexpr std::uint64_t max_bins = 4'000'000'000;        ///< Of all tallies: 32-bit indices.
inline constexpr std::uint64_t max_event_limit = 1'000'000'000;
inline constexpr std::size_t max_materials = 65'535;
inline constexpr std::size_t max_tallies = 256;

struct LengthUnit {
  std::string name = "mm";
  double in_mm = 1;
};

struct OpticalProperties {
  double mua = 0;
  double mus = 0;
  double g = 0;  ///< The mean cosine, whatever the phase function.
  double n = 1;
};

struct Material {
  std::string name;
  OpticalProperties optical;
  Phase phase{};
};

enum class Score { fluence, absorption, reflectance, transmittance };
constexpr auto words(Score /*tag*/) {
  return std::to_array<std::string_view>({"fluence", "absorption", "reflectance", "transmittance"});
}

/// In the order of a result's dimensions, slowest first.
enum class AxisKind { t, material, angle, z, y, x, r };
constexpr auto words(AxisKind /*tag*/) {
  return std::to_array<std::string_view>({"t", "material", "angle", "z", "y", "x", "r"});
}

struct Axis {
  AxisKind kind = AxisKind::z;
  std::uint64_t count = 1;    ///< Bins; for `material`, the number of materials.
  double from = 0, to = 0;    ///< The first and last edge; unused for `material`.
  std::vector<double> edges;  ///< count + 1 rising edges, or empty for even bins.

  [[nodiscard]] double edge(std::uint64_t index) const;
};

struct Tally {
  std::string name;
  Score score = Score::fluence;
  std::vector<Axis> axes;  ///< Sorted by kind; none for a single total.

  /// A double, because the product of a mistaken request can pass 2^64.
  [[nodiscard]] double bins() const;
};

/// Histories that reach a limit end, and their weight shows in `cut_off`.
struct Cutoff {
  double time = infinity;
  std::uint64_t collisions = 10'000'000;
  std::uint64_t reflections = 10'000;  ///< In a row, with no collision between them.
};

/// Under the weight `below`, a history goes on with probability `survival` and its weight divided
/// by that. 0 <= below <= survival < 1, and `below` = 0 turns roulette off.
struct Roulette {
  double below = 1e-4;
  double survival = 0.1;
};

struct Scenario {
  std::uint64_t histories = 0;
  std::uint64_t batch_size = 0;
  std::string engine = "xoshiro128pp";
  std::uint64_t seed = 1;
  bool seed_was_drawn = false;  ///< By `seed: random`.
  LengthUnit length_unit;
  std::vector<Material> materials;
  Geometry geometry;
  Source source;
  std::vector<Tally> tallies;
  Cutoff cutoff;
  Roulette roulette;
};

/// The refractive index just behind the source, in which a fibre's aperture is measured.
double index_at_source(const Scenario& scenario);

/// The largest of 1, 2, 5, 10, 20 ... up to 1e8 that gives at least 50 batches, or 1.
std::uint64_t default_batch_size(std::uint64_t histories);

}  // namespace mcsim
