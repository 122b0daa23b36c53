// The keys of sources. Kernels read most of these only where a history starts, so in a shared
// launch each case has its own.
#include "core/scenario/key_binding.hpp"
#include "core/scenario/keys.hpp"

namespace mcsim::keys {
namespace {

Type source_polarisation() {
  std::vector<Type> forms = stokes_forms();
  forms.push_back(word({"mueller"}));
  return either(forms);
}

/// The keys that say where a source is, and how its light enters the geometry.
std::vector<Key> source_place_rows() {
  constexpr Types placed = ~types(SourceType::volume);
  return {
      key<&Source::type>("type", word<SourceType>(),
                         "The kind of source, which decides the other keys that it takes.")
          .selects()
          .always_written()
          .per_case(),
      key<&Source::position>("position", place(),
                             "The centre of the source. A source that lies on the surface and "
                             "points inward starts just outside the surface.")
          .of_types(placed)
          .always_written()
          .per_case(),
      key<&Source::direction>("direction", direction(),
                              "The direction in which the source points. It has no effect on an "
                              "`isotropic` source, or on a `volume` with no `spread`.")
          .always_written()
          .per_case(),
      snap_row().of_types(placed),
      key<&Source::entry>(
          "entry", word<Entry>(),
          "How light from outside enters the geometry. With `fresnel` it is partly reflected, and "
          "refracted. With `direct` all of it enters, in the same direction.")
          .only_for(particles::light, "only light is refracted")
          .in_a_mix(InMix::beside)
          .always_written()
          .written_after("groups")
          .per_case(),
      custom<&Source::polarisation>(
          "polarization", source_polarisation(),
          "The polarisation of the light, as a Stokes vector `[I, Q, U, V]` or the angle of a "
          "linear polarisation. With `mueller`, one run gives the response to every polarisation, "
          "along an axis `stokes_in`.")
          .by_default("unpolarised")
          .nullable()
          .only_for(particles::light)
          .in_a_mix(InMix::beside),
      key<&Source::flight_in>(
          "flight_in", word<FlightIn>(),
          "How the flight from a source outside to the geometry is timed. Light flies at its speed "
          "in the `surroundings`, or at its speed in a `vacuum`. With `untimed`, time starts where "
          "it meets the geometry.")
          .only_for(particles::light, "only light is slowed by the surroundings")
          .in_a_mix(InMix::beside)
          .written_after("groups")
          .per_case()};
}

/// The keys that scale the tallies from one history to what the source emits.
std::vector<Key> source_strength_rows() {
  constexpr Range strengths{.least = 1e-30};
  constexpr std::uint32_t photons = particles::light | particles::xrays;
  constexpr std::string_view no_energies = "whose sources have a 'strength'";
  std::vector<Key> rows{
      key<&Source::power>("power", quantity(Dimension::power, strengths),
                          "The power that the source emits. Tallies are then scaled to this power, "
                          "and are no longer for one history.")
          .only_for(photons, no_energies)
          .excludes({"pulse_energy"})
          .in_a_mix(InMix::beside),
      key<&Source::pulse_energy>("pulse_energy", quantity(Dimension::energy, strengths),
                                 "The energy that the source emits in a pulse. Tallies are then "
                                 "scaled to this energy, and are no longer for one history.")
          .only_for(photons, no_energies)
          .in_a_mix(InMix::beside),
      key<&Source::irradiance>(
          "irradiance", quantity(Dimension::irradiance, strengths),
          "The irradiance of the beam, from which its power is worked out. It is the mean over the "
          "spot, or for a Gaussian beam the value on the axis.")
          .only_for(particles::light)
          .excludes({"power", "pulse_energy"})
          .in_a_mix(InMix::beside),
      key<&Source::exposure>("exposure", quantity(Dimension::duration, positive),
                             "How long the source emits at its `power`, `irradiance`, `activity` "
                             "or `strength`. Tallies are then totals over this time.")
          .excludes({"pulse_energy", "mAs"})
          .in_a_mix(InMix::beside),
      key<&Source::mas>(
          "mAs", quantity(Dimension::charge, strengths),
          "The tube current times the exposure time, for all views together. The spectrum must be "
          "a `tube`. Tallies are then totals for the exposure, such as doses in Gy.")
          .only_for(particles::xrays)
          .of_types(types(SourceType::collimated, SourceType::cone, SourceType::isotropic))
          .excludes({"power", "pulse_energy", "activity", "strength"}),
      key<&Source::activity>("activity", quantity(Dimension::activity, {1e-30, 1e30}),
                             "The activity of the source's `nuclide`. Tallies are then rates, for "
                             "one second. A `cone` or `collimated` source emits only the share of "
                             "the photons that falls within its beam.")
          .only_for(particles::xrays)
          .excludes({"power", "pulse_energy", "strength"})
          .in_a_mix(InMix::beside),
      key<&Source::strength>("strength", quantity(Dimension::rate, {1e-30, 1e30}),
                             "The number of particles that the source emits in a second. Tallies "
                             "are then rates, for one second.")
          .only_for(particles::xrays | particles::neutrons, "whose sources have a 'power'")
          .excludes({"power", "pulse_energy"})
          .in_a_mix(InMix::beside)};
  for (Key& row : rows) row = Key(row).written_after("groups").per_case();
  return rows;
}

Key orbit_row() {
  return key<&Source::orbit>(
             "orbit", section(orbit()),
             "An orbit moves the source round an axis, as the gantry of a CT scanner does.")
      .only_for(particles::xrays)
      .nullable()
      .in_a_mix(InMix::beside)
      .written_after("groups");
}

/// The keys that give the particles their energies or groups.
std::vector<Key> source_energy_rows() {
  std::vector<Key> rows{
      custom("nuclide", text("a nuclide, such as Cs-137"),
             "The radioactive nuclide whose gamma rays and annihilation photons the source emits.")
          .only_for(particles::xrays),
      custom("energy", quantity(Dimension::photon_energy, {1e-8, nuclear::highest_energy}),
             "The energy of every particle, which for X-rays is from 1 to 3000 keV. X-rays, and "
             "neutrons of continuous energy, need this or a `spectrum`. X-rays can also have a "
             "`nuclide`.")
          .only_for(particles::xrays | particles::neutrons, "which has no energies"),
      custom("spectrum", either({path(), section(spectrum())}),
             "The energies of the particles. Give a text table of energies and weights, lines or "
             "bins written in the scenario, a `tube`, or for neutrons `watt` or `maxwell`.")
          .by_default("Watt's, in a criticality run of continuous energy")
          .only_for(particles::xrays | particles::neutrons, "which has no energies"),
      custom("groups", list(number(any_scale), 1, max_groups),
             "The share of the neutrons that start in each group, fastest first and on any scale.")
          .by_default("all in group 0")
          .only_for(particles::neutrons)};
  for (Key& row : rows)
    row = Key(row).nullable().in_a_mix(InMix::both).written_after("image").per_case();
  return rows;
}

Key mix_weight_row() {
  return custom<&Source::given_weight>(
             "weight", number(any_scale),
             "The share of the histories that this part of a `mix` gets, on "
             "any scale. Only a part of a mix can have a weight.")
      .written_after("mix")
      .per_case();
}

/// The keys that only some types of source have.
std::vector<Key> typed_source_rows() {
  using enum SourceType;
  return {
      key<&Source::half_angle>("half_angle", quantity(Dimension::angle, {0, 180}),
                               "The angle between the cone's axis and its edge.")
          .of_types(types(cone))
          .required()
          .per_case(),
      key<&Source::radius>("radius", length_or_zero(), "The radius of the disk that emits.")
          .of_types(types(cone, disk, diffuse, fiber))
          .required(types(disk, fiber))
          .always_written()
          .per_case(),
      key<&Source::waist>(
          "waist", length_or_zero(),
          "The radius at which the beam's intensity has fallen to 1/e^2 of its peak.")
          .of_types(types(gaussian))
          .required()
          .per_case(),
      key<&Source::na>("na", number(not_negative),
                       "The fibre's numerical aperture. It cannot exceed the refractive index just "
                       "behind the source.")
          .only_for(particles::light, "use a 'cone' and its 'half_angle'")
          .of_types(types(fiber))
          .required()
          .per_case(),
      key<&Source::distance>("distance", positive_length(),
                             "The distance from the source to the plane in which the field has its "
                             "`size`. It must be at least a twentieth of the field's longer side.")
          .of_types(types(collimated))
          .required()
          .per_case(),
      key<&Source::focus>(
          "focus", quantity(Dimension::length, {.or_infinite = true}),
          "The distance along `direction` to the point at which every ray is aimed. A negative "
          "distance makes the rays diverge from a point behind the source.")
          .of_types(types(disk, gaussian, rectangle, pattern, line))
          .always_written()
          .per_case(),
      custom("size", list(length_or_zero(), 2, 2),
             "The size of the field across the beam, as `[width, height]`.")
          .of_types(types(rectangle, pattern, collimated))
          .one_of(types(rectangle, pattern))
          .required(types(collimated))
          .stricter(types(collimated), list(positive_length(), 2, 2))
          .per_case(),
      key<&Source::up>("up", direction(), "The direction in which the height of `size` runs.")
          .by_default("the axis of the `orbit`, if there is one; else as near to y as can be, or "
                      "to z for a beam along y")
          .of_types(types(rectangle, pattern, collimated))
          .needs({"size"})
          .per_case(),
      custom("bowtie", section(bowtie()),
             "A bowtie filter, whose thickness changes across the width of the field.")
          .only_for(particles::xrays)
          .of_types(types(collimated))
          .nullable()
          .per_case(),
      custom("edges", list(point(), 2, 2), "The two sides of the rectangle, as vectors.")
          .of_types(types(rectangle, pattern))
          .one_of()
          .per_case(),
      custom("image", either({path(), list(list(number(not_negative)))}),
             "The brightness of each pixel of the pattern, on any scale. Give a list of rows, or a "
             "`.npy`, `.png` or text file.")
          .of_types(types(pattern))
          .required()
          .per_case()};
}

/// `whole` is the section that these rows will make. It describes the parts of a mix too.
std::vector<Key> source_rows(const Section* whole) {
  std::vector<Key> shapes = shape_rows();
  for (Key& row : shapes)
    row = Key(row).of_types(types(SourceType::volume)).written_after("type").per_case();
  std::vector<Key> rows = concatenated({source_place_rows(),
                                        source_strength_rows(),
                                        {orbit_row()},
                                        source_energy_rows(),
                                        {mix_weight_row()},
                                        typed_source_rows(),
                                        shapes,
                                        source_form_rows()});

  Type part = narrow({.kind = Type::Kind::section, .section = whole}, "mix", {Type::Kind::never});
  Names of_parts;
  for (const Key& row : rows) {
    if (row.in_mix == InMix::beside) part = narrow(part, row.name, {Type::Kind::never});
    // Keys that the default type lacks need a `type`, which `mix` excludes already.
    if (row.in_mix == InMix::parts && (row.for_types & types(Source{}.type)) != 0)
      of_parts.push_back(row.name);
  }
  rows.insert(
      rows.begin(),
      custom<&Source::mix>("mix", list(part, 1, max_mixed_sources),
                           "Sources that emit together, as the parts of one source. Each history "
                           "comes from one part, which is drawn in proportion to its `weight`.")
          .excludes(of_parts));
  return rows;
}

}  // namespace

Key snap_row() {
  return custom("snap", flag(),
                "Whether to move the position to the nearest point of the geometry's surface. The "
                "direction then becomes the inward normal, unless you give one that points inward.")
      .first_by_default()
      .per_case();
}

const Section& source() {
  static const Section rows("source_keys", "Source", source_rows(&rows));
  return rows;
}

}  // namespace mcsim::keys
