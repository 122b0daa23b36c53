// A checked problem, free of any file format. Lengths and coefficients are in the scenario's own
// length unit, times in ns and angles in degrees.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/kernel/tally/axes.hpp"
#include "core/kernel/tally/scores.hpp"
#include "core/scenario/camera.hpp"
#include "core/scenario/detector.hpp"
#include "core/scenario/errors.hpp"
#include "core/scenario/geometry.hpp"
#include "core/scenario/instruments.hpp"
#include "core/scenario/materials.hpp"
#include "core/scenario/setup_cache.hpp"
#include "core/scenario/source.hpp"
#include "core/scenario/words.hpp"

namespace mcsim {

inline constexpr std::uint64_t max_histories = 1'000'000'000'000'000;
inline constexpr std::uint64_t max_batch_size = 1'000'000'000;  ///< A batch's sums have 63 bits.
inline constexpr std::uint64_t max_batches = 1'000'000'000;     ///< A run's sums have 95.
inline constexpr std::uint64_t max_axis_bins = 10'000'000;      ///< Exact in a float.
/// All tallies together share 32-bit indices.
inline constexpr std::uint64_t max_bins = 4'000'000'000;
inline constexpr std::uint64_t max_event_limit = 1'000'000'000;
inline constexpr std::size_t max_tallies = 256;
inline constexpr std::size_t max_tally_points = 4096;

/// The unit of every length in a scenario and in its result.
struct LengthUnit {
  std::string name = "mm";
  double in_mm = 1;

  [[nodiscard]] double in_cm() const { return in_mm / 10; }
};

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

/// 0, 1 or 2 for x, y or z; else nothing.
std::optional<int> coordinate_of(AxisKind kind);

/// Whether it is x, y, z or r.
bool is_spatial(AxisKind kind);

/// Whether it comes before a tally's Stokes parameters and modulations, and not after them.
bool leads(AxisKind kind);

/// The bins of a tally along one coordinate. They are even, or lie between given edges.
struct Axis {
  AxisKind kind = AxisKind::z;
  std::uint64_t count = 1;  ///< Bins; for an axis of names, groups or elements, how many there are.
  /// The first and last edge; unused for `material`; 0 and `count` for `group`.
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

/// The coefficients of light that a derivative can be by.
enum class Coefficient { mua, mus };
constexpr auto words(Coefficient /*tag*/) {
  return std::to_array<std::string_view>({"mua", "mus"});
}

inline constexpr std::size_t max_modulations = 4096;
/// A history's PathLedger has a few words for each, at each level of its stack.
inline constexpr std::size_t max_ledger_materials = 1024;

/// A quantity that the user has asked for: a score, binned along some axes.
struct Tally {
  std::string name;
  Score score = Score::fluence;
  std::vector<Axis> axes;  ///< Sorted by their ranks; none for a single total.

  std::vector<OptodePair> pairs{};  ///< A Jacobian has at least one pair, and none twice.
  /// Absorption and dose count energy. The reader makes `particles` the default of X-ray fluence.
  Counted counts = Counted::energy;
  /// Fluence is sampled as if no bin were narrower, which trades noise in those that are for time.
  double least_width = 0;
  /// Its x, y and z are the voxel grid's own, which differ from the world's if that is oblique.
  bool on_grid = false;

  /// For a point tally, the points. They are an axis before all the others.
  std::vector<Point> at{};
  double radius = 0;  ///< For light, that of the sphere about each.

  /// Each of these that is not empty is an axis, and they come in this order after those
  /// that lead, and after any Stokes parameters.
  std::vector<double> frequencies{};  ///< In MHz.
  std::vector<double> delays{};
  std::vector<double> wavenumbers{};  ///< Spatial frequencies, in cycles for a unit length.
  std::optional<Axis> arrival{};      ///< A Jacobian's gates.

  std::vector<Coefficient> derivatives{};  ///< They rise.
  Coefficient of = Coefficient::mua;       ///< For a Jacobian.

  std::optional<Response> response{};
  Irradiation irradiation = Irradiation::front;
  std::optional<Panel> panel{};  ///< An image's. Its rows and columns are the last two axes.
  bool by_scatter = false;       ///< An image has a first axis for each `scatter_kind`.
  std::string crystal{};         ///< For pulse heights: a region, or else a material.
  Broadening fwhm{};

  std::optional<Camera> camera{};                ///< As `panel`, for light.
  bool by_stokes_in = false, by_stokes = false;  ///< Each is an axis of I, Q, U and V.
  std::optional<Basis> basis{};
  std::optional<Polariser> analyser{};
  std::string reaction{};  ///< That of a reaction rate, as `canonical_reaction` gives it.
  std::vector<std::string>
      nuclides{};  ///< If there are any, they are an axis before all the others.

  /// The combinations of its Stokes parameters, frequencies, delays, wavenumbers and gates.
  [[nodiscard]] double modulations() const;
  /// The bins from one of those to the next.
  [[nodiscard]] std::uint64_t modulation_stride() const;
  [[nodiscard]] bool reads_polarisation() const { return by_stokes_in || by_stokes || analyser; }
  [[nodiscard]] bool has_derivative(Coefficient by) const {
    return std::ranges::count(derivatives, by) > 0;
  }

  /// Returns the number of bins, which are those of one pair or detector if it has them. It is a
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

/// Histories that reach a limit end, and their weight shows in `cut_off`.
struct Cutoff {
  double time = infinity;
  std::uint64_t collisions = 10'000'000;
  std::uint64_t reflections = 10'000;  ///< By Fresnel's law, with no collision between them.

  bool operator==(const Cutoff&) const = default;
};

/// Under the weight `below`, a history goes on with probability `survival` and its weight divided
/// by that. 0 <= below <= survival < 1, and `below` = 0 turns roulette off.
struct Roulette {
  double below = 1e-4;
  double survival = 0.1;

  bool operator==(const Roulette&) const = default;
};

/// A result that `until` looks at, or that histories are steered toward.
struct Watched {
  bool in_summary = false;
  std::string name;  ///< It names a summary value or a tally, which may be a detector's.
  std::optional<std::uint32_t> detector;  ///< One bin of the tally `detectors`.
};

/// A case ends once everything watched has a score, and in each of its bins that has one an error
/// of at most `relative_error`.
struct Until {
  double relative_error = 0.01;
  std::vector<Watched> of;
  double above = 0;  ///< Bins below this share of their tally's largest do not count.
  /// `detectors` stands only for those that are at most this far from the case's source.
  std::optional<double> max_separation{};
};

inline constexpr std::uint64_t max_generation_size = 100'000'000;
inline constexpr std::uint64_t max_generations = 1'000'000;

/// The settings of a criticality run. A generation is a batch, and Scenario::histories counts the
/// histories of the active generations.
struct Eigenvalue {
  std::uint64_t generations = 0;  ///< This counts the inactive ones, and at least two more.
  std::uint64_t inactive = 0;
};

inline constexpr std::size_t max_importance_zones = 1024;

struct ImportanceMap;

/// Either importances by depth, whose first and last zones reach on without end, or the request to
/// steer histories by an importance that is found for each case.
struct Splitting {
  bool automatic = false;                      ///< The run is steered, and the two lists are empty.
  std::vector<double> edges;                   ///< Rising values of z: one more than zones.
  std::vector<double> importance;              ///< Positive, on any scale.
  std::string swept_text{};                    ///< The YAML as given, if a sweep sets a part.
  std::vector<Watched> toward{};               ///< Empty for `auto`.
  std::shared_ptr<const ImportanceMap> map{};  ///< Null until `resolve_splitting` has found it.
};

struct Probe;
struct Sweep;

/// The walk that a case takes with others that differ from it only in absorption.
struct SharedWalk {
  std::uint64_t number;                  ///< Among those of its study.
  std::vector<MaterialIndex> materials;  ///< Those whose mua differs.
  std::vector<double> mua;               ///< For each, the least that any of the cases has.
};

/// Everything that the user asked for, checked and with all defaults filled in. Readers make it,
/// and the rest of the program only reads it. With a sweep or named sources it is a study, which
/// runs as many cases; see study.hpp.
struct Scenario {
  Particle particle = Particle::optical;
  std::uint64_t histories = 0;
  std::uint64_t batch_size = 0;
  bool batch_size_was_given = false;
  std::string engine = "xoshiro128pp";
  std::uint64_t seed = 1;
  bool seed_was_drawn = false;  ///< The scenario said `seed: random`.
  LengthUnit length_unit;
  std::vector<Material> materials;
  Geometry geometry;
  Source source;  ///< The one that runs: with `sources`, that of `source_number`.
  std::vector<NamedSource> sources;
  std::uint32_t source_number = 0;
  std::vector<Detector> detectors;
  Axis detector_times{AxisKind::t, 1, 0, 1, {}};
  bool records = false;
  std::vector<Tally> tallies;
  Cutoff cutoff;
  Roulette roulette;
  std::optional<Until> until;
  std::optional<Eigenvalue> eigenvalue;
  std::optional<Splitting> splitting;
  /// If there is a sweep, the members above are its first point.
  std::shared_ptr<const Sweep> sweep;
  /// What the reader took by a default that could be wrong, each as "FILE:LINE: cause".
  std::vector<std::string> warnings{};
  SetupCache setup{};  ///< The cases of a study share this with the study.

  std::vector<double> wavelengths{};  ///< In nm. They are the last axis of a study's sweep.
  double wavelength = 0;              ///< That of this point.
  std::vector<Absorber> absorbers{};
  bool share_paths = true;
  std::shared_ptr<const SharedWalk> walk{};  ///< `Cases` sets it.

  bool doppler = true, bremsstrahlung = false;
  bool doppler_was_given = false, bremsstrahlung_was_given = false;
  std::vector<double> group_edges{};  ///< In keV, falling. They may be unknown.
  std::uint32_t view = 0;             ///< That of this point, if an orbit's views are separate.

  std::shared_ptr<const Probe> probe{};  ///< If the sources and detectors came from one.
  bool adjoint = false;                  ///< Each detector also runs as a source.

  /// The bins of the wavelengths that dyes emit, in nm. Without them there is one emitted band.
  std::optional<Axis> emission_wavelengths{};
  double emitted_weight = 0;               ///< See `resolve_emission`.
  double emission_wavelength = 0;          ///< That of the one emitted band, in nm, if it is known.
  bool emission_bins_are_default = false;  ///< They were chosen to cover the dyes' spectra.
  std::string nuclear_data{};  ///< The path of the library, if neutrons have a continuous energy.
  bool probability_tables = true;
};

inline bool is_continuous(const Scenario& scenario) { return !scenario.nuclear_data.empty(); }

/// Whether its particles each have an energy, which is in keV.
inline bool has_energies(const Scenario& scenario) {
  return scenario.particle == Particle::xray || is_continuous(scenario);
}

/// Whether its particles are neutrons in groups.
inline bool has_groups(const Scenario& scenario) {
  return scenario.particle == Particle::neutron && !is_continuous(scenario);
}

/// Those of all the materials, in order. An outline has none.
std::vector<const nuclear::Ingredient*> ingredients_of(const Scenario& scenario);

/// A reaction that a tally counts, of one nuclide or element, or of all if that is empty.
struct AskedRate {
  std::string reaction, nuclide;
};

/// Those of all the tallies in order, which is how kernels number them.
std::vector<AskedRate> rates_asked(const Scenario& scenario);

inline bool has_score(const Scenario& scenario, Score score) {
  return std::ranges::count(scenario.tallies, score, &Tally::score) > 0;
}

inline bool has_cameras(const Scenario& scenario) {
  return scenario.particle == Particle::optical && has_score(scenario, Score::image);
}

bool has_analysers(const Scenario& scenario);

/// Whether histories carry their polarisation, which they do if anything gives it or reads it.
bool is_polarised(const Scenario& scenario);

inline bool is_mueller(const Scenario& scenario) {
  return scenario.source.polarisation && scenario.source.polarisation->is_mueller;
}

/// Unpolarised runs ignore birefringence, which cannot change what they score.
bool is_birefringent(const Scenario& scenario);

bool is_fluorescent(const Scenario& scenario);

/// The bands that dyes emit in, which follow that of the source's own light.
inline std::uint32_t emitted_bands(const Scenario& scenario) {
  return static_cast<std::uint32_t>(scenario.emission_wavelengths.value_or(Axis{}).count);
}

/// Whether weights span many decades, as they do under steering and from a weak dye.
bool has_faint_weights(const Scenario& scenario);

/// Pulse heights are not linear in the weight, so every photon must then be a real one.
inline bool is_analogue(const Scenario& scenario) {
  return has_score(scenario, Score::pulse_height);
}

/// One of the places from which a case's histories start.
struct View {
  Pose motion{};  ///< It takes the source there from where it is given.
  double share = 1;
};
std::vector<View> views_of(const Scenario& scenario);

/// That of the case, which for a separate view is its part of the source's.
std::optional<Strength> strength_of(const Scenario& scenario);

/// The panel's centre, and its axes u, v and its normal, which points away from the source.
Pose pose_of(const Panel& panel, const Source& source, const Pose& motion = {});

inline bool share_walk(const Scenario& one, const Scenario& other) {
  return one.walk && other.walk && one.walk->number == other.walk->number;
}

/// Whether its histories keep a whole PathLedger.
bool keeps_ledger(const Scenario& scenario);

/// The numbers that a record has for all the materials together. See Detectors::record_width.
inline std::size_t record_width(const Scenario& scenario) {
  return scenario.materials.size() * (scenario.particle == Particle::optical ? 3 : 1);
}

/// Returns the number of energy groups if the scenario has them, or else 0.
std::size_t group_count(const Scenario& scenario);

/// Whether it gives fission neutrons. An outline does not know that of nuclides.
bool is_fissile(const Material& material);

/// Whether any material does.
bool has_fission(const Scenario& scenario);

/// The bins that a tally has while source number `source` runs.
double bins_for_source(const Tally& tally, std::uint32_t source);

/// Whether the detector is at most `separation` from the source.
bool is_within(const Detector& detector, double separation, const Source& source);

/// The refractive index just behind the source, in which a fibre's aperture is measured.
double index_at_source(const Scenario& scenario);
/// The same for one part of a mix.
double index_at_source(const Scenario& scenario, const Source& source);

/// The largest of 1, 2, 5, 10, 20 ... up to 1e8 that gives at least 50 batches, or 1.
std::uint64_t default_batch_size(std::uint64_t histories);

/// The same, but no larger than its tallies make worthwhile with `until`, so that it can end early,
/// and with steering or detectors of fluorescence, whose quanta are the finer for it.
std::uint64_t default_batch_size(const Scenario& scenario);

/// 100 even bins up to a finite `time_limit`; else one up to 0.1 ps, then 20 a decade up to 1 us,
/// or for slow particles up to 1 s.
Axis default_detector_times(double time_limit, bool are_slow = false);

/// Whether all the materials that the geometry names have the same refractive index.
bool has_one_index(const Scenario& scenario);

}  // namespace mcsim
