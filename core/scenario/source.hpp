// Where particles start, in which directions, and with what energies.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/scenario/materials.hpp"
#include "core/scenario/polarisation.hpp"
#include "core/scenario/polyline.hpp"
#include "core/scenario/shapes.hpp"

namespace mcsim {

enum class SourceType {
  pencil,
  isotropic,
  cone,
  disk,
  gaussian,
  diffuse,
  rectangle,
  fiber,
  pattern,
  volume,
  collimated,
  line
};
constexpr auto words(SourceType /*tag*/) {
  return std::to_array<std::string_view>({"pencil", "isotropic", "cone", "disk", "gaussian",
                                          "diffuse", "rectangle", "fiber", "pattern", "volume",
                                          "collimated", "line"});
}

/// How light from the surroundings passes the first face.
enum class Entry { fresnel, direct };
constexpr auto words(Entry /*tag*/) {
  return std::to_array<std::string_view>({"fresnel", "direct"});
}

/// How long light takes from a source in the surroundings to the first face: as their index says,
/// as in a vacuum, or no time at all.
enum class FlightIn { surroundings, vacuum, untimed };
constexpr auto words(FlightIn /*tag*/) {
  return std::to_array<std::string_view>({"surroundings", "vacuum", "untimed"});
}

inline constexpr std::uint64_t max_pixels = 16'777'216;

/// An image that sets the brightness across a source's rectangle. Columns run along the rectangle's
/// first edge, and rows along its second.
struct Pattern {
  std::uint32_t columns = 0, rows = 0;
  std::vector<double> weights;  ///< Row by row; finite, not negative and not all zero.
  std::string origin;           ///< The YAML value that reads it again; empty if given in place.

  bool operator==(const Pattern&) const = default;
};

/// A brightness of 1 + depth cos(A) cos(B) over a rectangle. Each of the angles A and B has its
/// phase at the corner where both sides start, and goes through its cycles along each side.
struct Stripes {
  std::array<double, 2> cycles{};
  double phase = 0;
  double depth = 1;
  std::array<double, 2> cross_cycles{};
  double cross_phase = 0;

  [[nodiscard]] double mean_brightness() const;

  bool operator==(const Stripes&) const = default;
};

enum class SpreadType { isotropic, lambertian, cone, table, fan, gaussian, parallel };
constexpr auto words(SpreadType /*tag*/) {
  return std::to_array<std::string_view>(
      {"isotropic", "lambertian", "cone", "table", "fan", "gaussian", "parallel"});
}

inline constexpr std::size_t max_launch_angles = 100'000;

/// The directions in which every point of a source emits, about the source's `direction`.
struct AngularSpread {
  SpreadType type = SpreadType::isotropic;
  double half_angle = 0;       ///< cone, fan.
  std::vector<double> angles;  ///< table: they do not fall.
  /// table: the share between each two angles, or at each if there are as many. Or else empty.
  std::vector<double> weights;
  std::vector<double> intensities;  ///< table: per solid angle at each angle, or else empty.
  std::array<double, 2> slopes{};   ///< gaussian: along the source's first side, and across it.
  double focus = infinity;          ///< parallel: as a source's.

  bool operator==(const AngularSpread&) const = default;
};

inline constexpr std::uint64_t max_emitting_voxels = 250'000'000;

/// How strongly each voxel of a grid emits. Its place is given as a VoxelGrid's is.
struct SourceMap {
  std::array<std::uint32_t, 3> shape{1, 1, 1};
  Point spacing{1, 1, 1};
  Point origin{0, 0, 0};
  Axes axes = world_axes;
  /// x fastest; finite, not negative and not all zero. It is null in an outline.
  std::shared_ptr<const std::vector<float>> weights;
  std::string file;  ///< The YAML value that reads them again.

  /// From one face to the other, along each of `axes`.
  [[nodiscard]] Point size() const;

  bool operator==(const SourceMap&) const = default;
};

inline constexpr double joules_per_kev = 1.602176634e-16;
inline constexpr std::size_t max_spectrum_bins = 1'000'000;
inline constexpr std::size_t max_mixed_sources = 1024;

/// Particles spread evenly from `low` to `high` keV; a line if the two are equal.
struct EnergyBin {
  double low, high, share;

  bool operator==(const EnergyBin&) const = default;
};

/// The energies of a source of X-rays or of neutrons without groups, as lines and bins.
struct Spectrum {
  std::vector<EnergyBin> bins;  ///< Their shares add up to 1.
  std::string origin;           ///< The YAML value that reads it again; empty if given in place.
  std::string nuclide{};        ///< The nuclide that emits these lines, or empty.
  /// The photons for each decay of a nuclide, or for each mAs and steradian of a tube; otherwise 0.
  double yield = 0;
  bool is_of_neutrons = false;

  bool operator==(const Spectrum&) const = default;
};

enum class Anode { tungsten, molybdenum, rhodium };
constexpr auto words(Anode /*tag*/) { return std::to_array<std::string_view>({"W", "Mo", "Rh"}); }

struct Tube {
  double kvp = 0;
  double anode_angle = 12;
  Anode anode = Anode::tungsten;
  std::vector<Sheet> filters;
};

/// A filter whose thickness changes with the angle across the width of a collimated field.
struct Bowtie {
  NamedMatter material;
  Polyline thickness;  ///< Along a ray, by its angle. If no angle is negative, it is symmetric.
  /// The shares of the source's energy and of its photons that get through.
  double energy_share = 1, photon_share = 1;

  [[nodiscard]] double thickness_at(double tangent) const;

  bool operator==(const Bowtie&) const = default;
};

inline constexpr std::uint64_t max_views = 100'000;

/// The places to which a gantry takes a source. The first view is the source as it is given.
struct Orbit {
  Point axis{0, 0, 1};
  Point center{};
  std::uint64_t views = 360;
  double turns = 1;
  std::optional<double> arc;     ///< In place of `turns`.
  double feed = 0;               ///< Along the axis, for each turn.
  bool separate = false;         ///< Each view is a case of its own.
  std::vector<double> currents;  ///< One for each view, on any scale; empty if they are all alike.

  [[nodiscard]] double angle_of(std::uint64_t view) const;
  [[nodiscard]] Pose motion_to(std::uint64_t view) const;
  /// Each view's share of the photons.
  [[nodiscard]] std::vector<double> shares() const;

  bool operator==(const Orbit&) const = default;
};

/// A source of any type, or a mix of several. Each type reads only some of the members, whose
/// comments name the types that they are for.
struct Source {
  SourceType type = SourceType::pencil;
  Point position{0, 0, 0};       ///< The centre; unused by `volume`.
  Point direction{0, 0, 1};      ///< As given: not zero, of any length.
  double half_angle = 0;         ///< cone: 0 to 180.
  double radius = 0;             ///< disk, fiber; optional for cone and diffuse.
  double waist = 0;              ///< gaussian: the 1/e^2 radius.
  double na = 0;                 ///< fiber: at most the index around it; see `index_at_source`.
  std::array<Point, 2> edges{};  ///< rectangle, pattern, collimated: its two sides. line: its one.
  /// collimated: how far along `direction` the centre of the rectangle is, which lies across it. At
  /// least a twentieth of the longer side.
  double distance = 0;
  Pattern pattern;
  std::optional<Shape> shape;  ///< volume: emits evenly from all of it, in all directions.
  /// disk, gaussian, rectangle, pattern: rays aim at the point this far along `direction`, or away
  /// from it if it is behind. Not zero.
  double focus = infinity;
  Entry entry = Entry::fresnel;
  /// At most one of these is set. It scales the tallies to W or to J.
  std::optional<double> power, pulse_energy;

  Spectrum spectrum;
  std::vector<double> groups;  ///< Neutrons: the share of each group; they add up to 1.

  /// If this is not empty, each history comes from one of these parts, which are no mixes
  /// themselves. The mix then gives the strength, the entry, the orbit and the polarisation, and
  /// its parts the rest.
  std::vector<Source> mix;
  double weight = 1;  ///< Its share of a mix's particles; those add up to 1.

  // These keep what the user wrote, for the resolved text of a sweep. Transport reads none of them.
  std::optional<std::array<double, 2>> size;  ///< Set if `edges` were made from it.
  std::optional<Point> snapped_from;          ///< The position before `snap` moved it.
  std::optional<Point> given_direction;       ///< A direction that stood beside `snap`.
  double given_weight = 1;
  /// Its `energy`, `spectrum` or `groups` as given, in YAML, if a sweep sets a part.
  std::string swept_emission;
  bool emits_as_mix = false;  ///< It is a part that takes the energies or groups of its mix.

  FlightIn flight_in = FlightIn::surroundings;  ///< The parts of a mix take the mix's.

  std::optional<double> irradiance{};  ///< In mW/cm2, in place of `power`.
  std::optional<double> exposure{};    ///< In seconds.

  std::optional<Point> up{};  ///< The way that the height of `size` runs.
  /// Each of these is in place of `power`: a tube's mAs, decays a second, or particles a second.
  std::optional<double> mas{}, activity{}, strength{};
  std::optional<Bowtie> bowtie{};
  std::optional<Orbit> orbit{};  ///< The parts of a mix take the mix's.

  double inner_radius = 0;                         ///< At most `radius`.
  std::optional<std::array<double, 2>> sector{};   ///< Two rising angles, at most a turn apart.
  std::optional<Stripes> stripes{};                ///< rectangle.
  std::optional<std::array<double, 2>> pencils{};  ///< rectangle: how many along each side.
  /// gaussian: with this, `waist` is the narrowest, and lies at `focus`.
  std::optional<double> rayleigh_range{};
  std::optional<AngularSpread> spread{};  ///< In place of the directions that its type has.
  std::optional<SourceMap> map{};         ///< volume: `shape` is then the map's box.

  std::optional<SourcePolarisation> polarisation{};  ///< The parts of a mix take the mix's.

  bool operator==(const Source&) const = default;
};

/// What a source gives in all.
struct Strength {
  double amount;  ///< In J, or for neutrons their number.
  bool is_power;  ///< The amount is for each second.
};

/// Returns nothing if results are for one history. `length_in_cm` is the scenario's length unit.
std::optional<Strength> strength_of(const Source& source, double length_in_cm);

/// The power of a source over its irradiance, which for a Gaussian beam is that on its axis. It is
/// 0 for a source that has no one flat spot.
double beam_area(const Source& source);

/// The solid angle that a source which is no mix fills evenly, or 0 if it does not.
double solid_angle_of(const Source& source);

/// The directions of the width and the height of a source's field, and of its axis. `up` takes the
/// place of the source's own.
Axes axes_of(const Source& source, const std::optional<Point>& up = {});

/// The number of views of the source's orbit if each is a case of its own, or else 0.
inline std::uint64_t separate_views(const Source& source) {
  return source.orbit && source.orbit->separate ? source.orbit->views : 0;
}

/// The 1/e^2 radius of a Gaussian beam where it starts.
double starting_waist(const Source& source);

/// Whether all the rays of a source that is no mix have its `direction`.
bool is_parallel(const Source& source);

/// The position of a source, or the middle of its volume. For a mix, it is the mean over its parts.
Point centre_of(const Source& source);

/// Returns the mean energy of the source's X-rays, in keV, behind any bowtie.
double mean_energy(const Source& source);

inline constexpr std::size_t max_sources = 1024;

/// One of a study's sources, each of which runs as a case of its own.
struct NamedSource {
  std::string name;
  Source source;
};

}  // namespace mcsim
