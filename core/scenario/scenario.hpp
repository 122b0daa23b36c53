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

#include "core/scenario/detector.hpp"
#include "core/scenario/errors.hpp"
#include "core/scenario/geometry.hpp"
#include "core/scenario/materials.hpp"
#include "core/scenario/setup_cache.hpp"
#include "core/scenario/source.hpp"
#include "core/scenario/tally.hpp"

namespace mcsim {

inline constexpr std::uint64_t max_histories = 1'000'000'000'000'000;
inline constexpr std::uint64_t max_batch_size = 1'000'000'000;  ///< A batch's sums have 63 bits.
inline constexpr std::uint64_t max_batches = 1'000'000'000;     ///< A run's sums have 95 bits.
inline constexpr std::uint64_t max_event_limit = 1'000'000'000;

/// The unit of every length in a scenario and in its result.
struct LengthUnit {
  std::string name = "mm";
  double in_mm = 1;

  [[nodiscard]] double in_cm() const { return in_mm / 10; }
};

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

/// A case ends once every watched result has a score, and each bin with a score has an error of at
/// most `relative_error`.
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

/// Histories are split either by the user's importances for zones of depth, or by an importance
/// that is found for each case. The first and last zones reach on without end.
struct Splitting {
  bool automatic = false;                      ///< The run is steered, and the two lists are empty.
  std::vector<double> edges;                   ///< Rising values of z, around the zones.
  std::vector<double> importance;              ///< Positive, on any scale.
  std::string swept_text{};                    ///< The YAML as given, if a sweep sets a part.
  std::vector<Watched> toward{};               ///< Empty for `auto`.
  std::shared_ptr<const ImportanceMap> map{};  ///< Null until `resolve_splitting` has found it.
};

struct Probe;
struct Sweep;

/// Cases that differ only in absorption are all scored from one set of paths, which is their walk.
struct SharedWalk {
  std::uint64_t number;                  ///< The walk's number in its study.
  std::vector<MaterialIndex> materials;  ///< The materials whose mua differs between the cases.
  std::vector<double> mua;               ///< The least mua of each, over the cases.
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
  Source source;  ///< The source that runs. With `sources`, it is number `source_number`.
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
  /// The reader's guesses that could be wrong, each as "FILE:LINE: cause".
  std::vector<std::string> warnings{};
  SetupCache setup{};  ///< The cases of a study share this with the study.

  std::vector<double> wavelengths{};  ///< In nm. They are the last axis of a study's sweep.
  double wavelength = 0;              ///< The wavelength of this point, or 0.
  std::vector<Absorber> absorbers{};
  bool share_paths = true;
  std::shared_ptr<const SharedWalk> walk{};  ///< `Cases` sets it.

  bool doppler = true, bremsstrahlung = false;
  bool doppler_was_given = false, bremsstrahlung_was_given = false;
  std::vector<double> group_edges{};  ///< In keV, falling. They may be unknown.
  std::uint32_t view = 0;             ///< This point's view, if an orbit's views are separate.

  std::shared_ptr<const Probe> probe{};  ///< Null without `probe`, `landmarks` or `adjoint`.
  bool adjoint = false;                  ///< Each detector also runs as a source.

  /// The bins of the wavelengths that dyes emit, in nm. Without them there is one emitted band.
  std::optional<Axis> emission_wavelengths{};
  double emitted_weight = 0;               ///< See `resolve_emission`.
  double emission_wavelength = 0;          ///< In nm, if there is one emitted band; else 0.
  bool emission_bins_are_default = false;  ///< The reader chose bins to cover the spectra.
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

/// The nuclides of all the materials, in order. An outline has none.
std::vector<const nuclear::Ingredient*> ingredients_of(const Scenario& scenario);

/// A reaction that a tally counts, of one nuclide or element, or of all if that is empty.
struct AskedRate {
  std::string reaction, nuclide;
};

/// The reaction rates of all the tallies, in the order in which kernels number them.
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

/// The number of bands that dyes emit in. They follow the band of the source's own light.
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

/// The strength of the case's source. A separate view has only its own share of that.
std::optional<Strength> strength_of(const Scenario& scenario);

/// The panel's centre, and its axes u, v and its normal, which points away from the source.
Pose pose_of(const Panel& panel, const Source& source, const Pose& motion = {});

inline bool share_walk(const Scenario& one, const Scenario& other) {
  return one.walk && other.walk && one.walk->number == other.walk->number;
}

/// Whether its histories keep a whole PathLedger.
bool keeps_ledger(const Scenario& scenario);

/// How many numbers a record has for all the materials together. See Detectors::record_width.
inline std::size_t record_width(const Scenario& scenario) {
  return scenario.materials.size() * (scenario.particle == Particle::optical ? 3 : 1);
}

/// Returns the number of energy groups if the scenario has them, or else 0.
std::size_t group_count(const Scenario& scenario);

/// Whether the material gives fission neutrons. An outline cannot tell that for nuclides.
bool is_fissile(const Material& material);

/// Whether any material is fissile.
bool has_fission(const Scenario& scenario);

/// The distance from a detector to a source, or to the nearest part of a mix.
double separation_of(const Detector& detector, const Source& source);

/// Whether the detector is at most `separation` from the source.
bool is_within(const Detector& detector, double separation, const Source& source);

/// The refractive index just behind the source, in which a fibre's aperture is measured.
double index_at_source(const Scenario& scenario);
/// The refractive index just behind another source, such as one part of a mix.
double index_at_source(const Scenario& scenario, const Source& source);

/// The largest of 1, 2, 5, 10, 20 ... up to 1e8 that gives at least 50 batches, or 1.
std::uint64_t default_batch_size(std::uint64_t histories);

/// The default for the scenario's histories, or less where small batches help. They let `until` end
/// a run early, and they allow finer quanta with steering or with detectors of fluorescence.
std::uint64_t default_batch_size(const Scenario& scenario);

/// There are 100 even bins up to a finite `time_limit`. Without one, there is a bin up to 0.1 ps
/// and then 20 in each decade, up to 1 us or for slow particles up to 1 s.
Axis default_detector_times(double time_limit, bool are_slow = false);

/// Whether all the materials that the geometry names have the same refractive index.
bool has_one_index(const Scenario& scenario);

}  // namespace mcsim
