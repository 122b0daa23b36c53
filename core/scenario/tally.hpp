// What a scenario measures: scores, the axes that they are binned along, and tallies.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/kernel/tally/axes.hpp"
#include "core/kernel/tally/scores.hpp"
#include "core/scenario/camera.hpp"
#include "core/scenario/detector.hpp"
#include "core/scenario/instruments.hpp"
#include "core/scenario/words.hpp"

namespace mcsim {

inline constexpr std::uint64_t max_axis_bins = 10'000'000;  ///< A float can count so far.
/// All tallies together share 32-bit indices.
inline constexpr std::uint64_t max_bins = 4'000'000'000;
inline constexpr std::size_t max_tallies = 256;
inline constexpr std::size_t max_tally_points = 4096;

/// The names in the table of scores or of axes, by row.
template <class Table>
inline constexpr auto row_names = [] {
  std::array<std::string_view, Table::size> names{};
  for (std::uint32_t row = 0; row < Table::size; ++row) names[row] = Table::info(row).name;
  return names;
}();

/// The number of a row in the table of scores. Only those that other code names have an enumerator.
enum class Score {
  fluence,
  absorption,
  reflectance,
  transmittance,
  jacobian,
  dose,
  escape,
  fission,
  reading,
  heating,
  kerma,
  air_kerma,
  ambient_dose,
  effective_dose,
  response,
  image,
  pulse_height,
  reaction_rate
};
const ScoreInfo& info_of(Score score);
constexpr const auto& words(Score /*tag*/) { return row_names<Scores>; }

/// The number of a row in the table of axes.
enum class AxisKind {
  t,
  energy,
  group,
  material,
  angle,
  z,
  y,
  x,
  r,
  region,
  element,
  azimuth,
  band,
  emission_wavelength
};
const AxisInfo& info_of(AxisKind kind);
constexpr const auto& words(AxisKind /*tag*/) { return row_names<TallyAxes>; }

/// Returns 0, 1 or 2 for x, y or z, and nothing for any other axis.
std::optional<int> coordinate_of(AxisKind kind);

/// Whether the axis is x, y, z or r.
bool is_spatial(AxisKind kind);

/// Whether the axis comes before a tally's Stokes parameters and modulations in its array.
bool leads(AxisKind kind);

/// The bins of a tally along one coordinate. They are even, or lie between given edges.
struct Axis {
  AxisKind kind = AxisKind::z;
  std::uint64_t count = 1;  ///< The number of bins.
  /// The first and last edges. They are 0 and `count` for `group`, and unused for an axis of names.
  double from = 0, to = 0;
  std::vector<double> edges;  ///< count + 1 rising edges, or empty for even bins.

  [[nodiscard]] double edge(std::uint64_t index) const;
  [[nodiscard]] double narrowest_bin() const;

  bool operator==(const Axis&) const = default;
};

/// The pixels along one side of an image, about its centre.
inline Axis pixel_axis(const std::array<double, 2>& size,
                       const std::array<std::uint64_t, 2>& pixels, int side) {
  return {AxisKind::x, pixels[side], -size[side] / 2, size[side] / 2, {}};
}

/// What a tally of X-rays adds up. For other particles the two are the same.
enum class Counted { energy, particles };
constexpr auto words(Counted /*tag*/) {
  return std::to_array<std::string_view>({"energy", "particles"});
}

/// The optical coefficients by which a tally can be differentiated.
enum class Coefficient { mua, mus };
constexpr auto words(Coefficient /*tag*/) {
  return std::to_array<std::string_view>({"mua", "mus"});
}

inline constexpr std::size_t max_modulations = 4096;
/// A history's PathLedger has a few words for each material, at each level of its stack.
inline constexpr std::size_t max_ledger_materials = 1024;

/// A quantity that the user has asked for: a score, binned along some axes.
struct Tally {
  std::string name;
  Score score = Score::fluence;
  std::vector<Axis> axes;  ///< Sorted by their ranks; none for a single total.

  std::vector<OptodePair> pairs{};  ///< A Jacobian has at least one pair, and none twice.
  /// Absorption and dose count energy. The reader makes `particles` the default of X-ray fluence.
  Counted counts = Counted::energy;
  /// Flights are sampled as if no bin were narrower than this. That saves time, and makes the bins
  /// that are narrower noisier.
  double least_width = 0;
  /// Its x, y and z are the voxel grid's own, which differ from the world's if that is oblique.
  bool on_grid = false;

  /// For a point tally, the points. They are an axis before all the others.
  std::vector<Point> at{};
  double radius = 0;  ///< Light is averaged over a sphere of this radius about each point.

  /// These are the tally's modulations. Each one that is not empty is an axis. They come in this
  /// order, after the leading axes and any Stokes parameters.
  std::vector<double> frequencies{};  ///< In MHz.
  std::vector<double> delays{};
  std::vector<double> wavenumbers{};  ///< Spatial frequencies, in cycles for a unit length.
  std::optional<Axis> arrival{};      ///< A Jacobian's gates.

  std::vector<Coefficient> derivatives{};  ///< In the order of the enumerators.
  Coefficient of = Coefficient::mua;       ///< The coefficient that a Jacobian is for.

  std::optional<Response> response{};
  Irradiation irradiation = Irradiation::front;
  std::optional<Panel> panel{};  ///< It takes an X-ray image, whose pixels are the last axes.
  bool by_scatter = false;       ///< The image has a first axis of `scatter_kind`.
  std::string crystal{};         ///< The region or material that pulses are measured in.
  Broadening fwhm{};

  std::optional<Camera> camera{};                ///< It takes an image of light.
  bool by_stokes_in = false, by_stokes = false;  ///< Each is an axis of I, Q, U and V.
  std::optional<Basis> basis{};
  std::optional<Polariser> analyser{};
  std::string reaction{};  ///< For a reaction rate, as `canonical_reaction` spells it.
  /// If there are any nuclides, they are an axis before all the others.
  std::vector<std::string> nuclides{};

  /// The number of combinations of its Stokes parameters and its modulations.
  [[nodiscard]] double modulations() const;
  /// The distance in bins from one such combination to the next.
  [[nodiscard]] std::uint64_t modulation_stride() const;
  [[nodiscard]] bool reads_polarisation() const { return by_stokes_in || by_stokes || analyser; }
  [[nodiscard]] bool has_derivative(Coefficient by) const {
    return std::ranges::count(derivatives, by) > 0;
  }

  /// Returns the number of bins, for one pair or detector if it has those. It is a
  /// double, because the product of a mistaken request can pass 2^64.
  [[nodiscard]] double bins() const;

  bool operator==(const Tally&) const = default;
};

/// Whether the tally adds up the lengths of flights.
inline bool scores_flights(const Tally& tally) {
  return info_of(tally.score).event == EventKind::flight && tally.at.empty();
}

inline bool has_axis(const Tally& tally, AxisKind kind) {
  return std::ranges::count(tally.axes, kind, &Axis::kind) > 0;
}

inline bool is_by_medium(const Tally& tally) {
  return has_axis(tally, AxisKind::material) || has_axis(tally, AxisKind::region);
}

/// Whether it is a mean over the mass or the volume of each bin, as doses are.
inline bool is_dose(const Tally& tally) {
  return info_of(tally.score).averaging != Averaging::none;
}

/// Whether it must be scored from a history's whole PathLedger.
bool needs_ledger(const Tally& tally);

/// Whether it needs the path in each medium, which a flight by Woodcock's method does not know. A
/// score with a Folding looks up the medium at points along the flight.
inline bool needs_surfaces(const Tally& tally) {
  return needs_ledger(tally) || tally.camera ||
         (scores_flights(tally) && is_by_medium(tally) &&
          info_of(tally.score).folding == Folding::none);
}

/// The bins that a tally has while source number `source` runs.
double bins_for_source(const Tally& tally, std::uint32_t source);

}  // namespace mcsim
