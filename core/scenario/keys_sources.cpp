// The keys of sources and detectors. Kernels read these only where a history starts or leaves, so
// in a shared launch each case has its own.
#include "core/scenario/key_binding.hpp"
#include "core/scenario/keys.hpp"
#include "core/scenario/keys_source_forms.hpp"

namespace mcsim::keys {
namespace {

Type source_polarisation() {
  std::vector<Type> forms = stokes_forms();
  forms.push_back(word({"mueller"}));
  return either(forms);
}

Type extent() { return quantity(Dimension::length, not_negative); }

Key snap_row() {
  return custom("snap", flag(),
                "Whether to move the position to the nearest point of the geometry's surface. The "
                "direction then becomes the inward normal, unless you give one that points inward.")
      .first_by_default()
      .per_case();
}

/// The keys that a source of any type has, unless its shape says where it is.
std::vector<Key> common_source_rows() {
  constexpr Types placed = ~types(SourceType::volume);
  constexpr Range strengths{.least = 1e-30};
  constexpr std::uint32_t photons = particles::light | particles::xrays;
  constexpr std::string_view no_energies = "whose sources have a 'strength'";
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
          .per_case(),
      key<&Source::power>("power", quantity(Dimension::power, strengths),
                          "The power that the source emits. Tallies are then scaled to this power, "
                          "and are no longer for one history.")
          .only_for(photons, no_energies)
          .excludes({"pulse_energy"})
          .in_a_mix(InMix::beside)
          .written_after("groups")
          .per_case(),
      key<&Source::pulse_energy>("pulse_energy", quantity(Dimension::energy, strengths),
                                 "The energy that the source emits in a pulse. Tallies are then "
                                 "scaled to this energy, and are no longer for one history.")
          .only_for(photons, no_energies)
          .in_a_mix(InMix::beside)
          .written_after("groups")
          .per_case(),
      key<&Source::irradiance>(
          "irradiance", quantity(Dimension::irradiance, strengths),
          "The irradiance of the beam, from which its power is worked out. It is the mean over the "
          "spot, or for a Gaussian beam the value on the axis.")
          .only_for(particles::light)
          .excludes({"power", "pulse_energy"})
          .in_a_mix(InMix::beside)
          .written_after("groups")
          .per_case(),
      key<&Source::exposure>("exposure", quantity(Dimension::duration, positive),
                             "How long the source emits at its `power`, `irradiance`, `activity` "
                             "or `strength`. Tallies are then totals over this time.")
          .excludes({"pulse_energy", "mAs"})
          .in_a_mix(InMix::beside)
          .written_after("groups")
          .per_case(),
      key<&Source::mas>(
          "mAs", quantity(Dimension::charge, strengths),
          "The tube current times the exposure time, for all views together. The spectrum must be "
          "a `tube`. Tallies are then totals for the exposure, such as doses in Gy.")
          .only_for(particles::xrays)
          .of_types(types(SourceType::collimated, SourceType::cone, SourceType::isotropic))
          .excludes({"power", "pulse_energy", "activity", "strength"})
          .written_after("groups")
          .per_case(),
      key<&Source::activity>("activity", quantity(Dimension::activity, {1e-30, 1e30}),
                             "The activity of the source's `nuclide`. Tallies are then rates, for "
                             "one second. A `cone` or `collimated` source emits only the share of "
                             "the photons that falls within its beam.")
          .only_for(particles::xrays)
          .excludes({"power", "pulse_energy", "strength"})
          .in_a_mix(InMix::beside)
          .written_after("groups")
          .per_case(),
      key<&Source::strength>("strength", quantity(Dimension::rate, {1e-30, 1e30}),
                             "The number of particles that the source emits in a second. Tallies "
                             "are then rates, for one second.")
          .only_for(particles::xrays | particles::neutrons, "whose sources have a 'power'")
          .excludes({"power", "pulse_energy"})
          .in_a_mix(InMix::beside)
          .written_after("groups")
          .per_case(),
      key<&Source::orbit>(
          "orbit", section(orbit()),
          "An orbit moves the source round an axis, as the gantry of a CT scanner does.")
          .only_for(particles::xrays)
          .nullable()
          .in_a_mix(InMix::beside)
          .written_after("groups"),
      custom("nuclide", text("a nuclide, such as Cs-137"),
             "The radioactive nuclide whose gamma rays and annihilation photons the source emits.")
          .only_for(particles::xrays)
          .nullable()
          .in_a_mix(InMix::both)
          .written_after("image")
          .per_case(),
      custom("energy", quantity(Dimension::photon_energy, {1e-8, nuclear::highest_energy}),
             "The energy of every particle, which for X-rays is from 1 to 3000 keV. X-rays, and "
             "neutrons of continuous energy, need this or a `spectrum`. X-rays can also have a "
             "`nuclide`.")
          .only_for(particles::xrays | particles::neutrons, "which has no energies")
          .nullable()
          .in_a_mix(InMix::both)
          .written_after("image")
          .per_case(),
      custom("spectrum", either({path(), section(spectrum())}),
             "The energies of the particles. Give a text table of energies and weights, lines or "
             "bins written in the scenario, a `tube`, or for neutrons `watt` or `maxwell`.")
          .by_default("Watt's, in a criticality run of continuous energy")
          .only_for(particles::xrays | particles::neutrons, "which has no energies")
          .nullable()
          .in_a_mix(InMix::both)
          .written_after("image")
          .per_case(),
      custom("groups", list(number(any_scale), 1, max_groups),
             "The share of the neutrons that start in each group, fastest first and on any scale.")
          .by_default("all in group 0")
          .only_for(particles::neutrons)
          .nullable()
          .in_a_mix(InMix::both)
          .written_after("image")
          .per_case(),
      custom<&Source::given_weight>("weight", number(any_scale),
                                    "The share of the histories that this part of a `mix` gets, on "
                                    "any scale. Only a part of a mix can have a weight.")
          .written_after("mix")
          .per_case()};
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
      key<&Source::radius>("radius", extent(), "The radius of the disk that emits.")
          .of_types(types(cone, disk, diffuse, fiber))
          .required(types(disk, fiber))
          .always_written()
          .per_case(),
      key<&Source::waist>(
          "waist", extent(),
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
      key<&Source::distance>("distance", quantity(Dimension::length, positive),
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
      custom("size", list(extent(), 2, 2),
             "The size of the field across the beam, as `[width, height]`.")
          .of_types(types(rectangle, pattern, collimated))
          .one_of(types(rectangle, pattern))
          .required(types(collimated))
          .stricter(types(collimated), list(quantity(Dimension::length, positive), 2, 2))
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

/// `whole` is the section that they are for, which describes the parts of a mix too.
std::vector<Key> source_rows(const Section* whole) {
  std::vector<Key> rows = common_source_rows();
  for (Key& row : typed_source_rows()) rows.push_back(std::move(row));
  for (Key& row : shape_rows())
    rows.push_back(
        std::move(row).of_types(types(SourceType::volume)).written_after("type").per_case());
  for (Key& row : source_form_rows()) rows.push_back(std::move(row));

  Type part = narrow({.kind = Type::Kind::section, .section = whole}, "mix", {Type::Kind::never});
  Names of_parts;
  for (const Key& row : rows) {
    if (row.in_mix == InMix::beside) part = narrow(part, row.name, {Type::Kind::never});
    // The others need a `type` anyway.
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

const Section& source() {
  static const Section rows("source_keys", "Source", source_rows(&rows));
  return rows;
}

const Section& spectrum() {
  const auto energy = [] { return quantity(Dimension::photon_energy, not_negative); };
  static const Section rows(
      "spectrum", "Spectrum",
      {custom("file", path(), "A text table with a column of energies and a column of weights.")
           .one_of()
           .excludes({"weights"}),
       custom("column", text("a heading"),
              "The heading of the file's column of weights. Give it if the file has more than two "
              "columns.")
           .needs({"file"}),
       custom("unit", word({"eV", "keV", "MeV"}), "The unit of the energies in the file.")
           .by_default("the unit that the file states, or else keV")
           .needs({"file"}),
       custom("kind", word({"bins", "lines"}),
              "Whether the energies are the centres of bins, or exact lines.")
           .by_default("judged from the number and spacing of the energies"),
       custom("energies", list(energy(), 1, max_spectrum_bins),
              "The energies of the lines, or of the centres of the bins.")
           .one_of()
           .needs({"weights"}),
       custom("edges", list(energy(), 2, max_spectrum_bins + 1),
              "The energies at the edges of the bins. There is one more edge than there are "
              "`weights`.")
           .one_of()
           .needs({"weights"}),
       custom("tube", section(tube()),
              "An X-ray tube, whose spectrum on the central ray is worked out from a model.")
           .one_of()
           .only_for(particles::xrays)
           .excludes({"weights", "kind"}),
       custom("watt", section(watt()),
              "Watt's spectrum of fission neutrons, exp(-E / a) sinh(sqrt(b E)), up to 20 MeV.")
           .one_of()
           .only_for(particles::neutrons)
           .excludes({"weights", "kind"}),
       custom("maxwell", quantity(Dimension::photon_energy, {1e-7, 1e4}),
              "The temperature kT of Maxwell's spectrum, sqrt(E) exp(-E / kT), up to 20 MeV. Write "
              "its unit.")
           .one_of()
           .only_for(particles::neutrons)
           .excludes({"weights", "kind"}),
       custom("weights", list(number(any_scale), 1, max_spectrum_bins),
              "The number of particles in each line or whole bin, on any scale. It is not a number "
              "per keV.")});
  return rows;
}

const Section& watt() {
  static const Section rows(
      "watt", "Watt spectrum",
      {custom("a", quantity(Dimension::photon_energy, {1, 1e4}), "The parameter a. Write its unit.")
           .by_default("0.988 MeV, as for the fission of U235 by slow neutrons"),
       custom("b", number({1e-6, 100}), "The parameter b, in 1/MeV.").by_default("2.249")});
  return rows;
}

const Section& tube() {
  static const Section rows(
      "tube", "X-ray tube",
      {key<&Tube::kvp>("kvp", quantity(Dimension::voltage, {15, 300}),
                       "The tube's voltage, which is taken to be constant. With an anode of Mo or "
                       "Rh it must be from 20 to 50 kV.")
           .required(),
       key<&Tube::anode_angle>("anode_angle", quantity(Dimension::angle, {4, 45}),
                               "The angle between the anode's face and the central ray.")
           .always_written(),
       key<&Tube::anode>("anode", word<Anode>(),
                         "The metal of the anode: tungsten, molybdenum or rhodium."),
       custom("filters", map(matter_name(), quantity(Dimension::length, not_negative)),
              "The thickness of each filter, by its material, as in `{Al: 2.5 mm}`. Include the "
              "tube's own window.")});
  return rows;
}

const Section& bowtie() {
  constexpr std::uint64_t most_points = 4096;
  static const Section rows(
      "bowtie", "Bowtie",
      {custom("material", matter_name(), "The material of the bowtie filter, such as Al or PTFE.")
           .required(),
       custom("angles", list(quantity(Dimension::angle, {-90, 90}), 2, most_points),
              "The angles from the central ray, across the width of the field, in rising order. If "
              "none is negative, the filter is symmetric.")
           .required(),
       custom("thickness", list(extent(), 2, most_points),
              "The filter's thickness along the ray at each of the `angles`. It is interpolated "
              "linearly between them, and is constant beyond them.")
           .required()});
  return rows;
}

const Section& orbit() {
  static const Section rows(
      "orbit", "Orbit",
      {key<&Orbit::axis>(
           "axis", direction(),
           "The direction of the axis about which the source turns, by the right-hand rule."),
       key<&Orbit::center>("center", point(), "A point that the orbit's axis passes through."),
       key<&Orbit::views>("views", count(1, max_views),
                          "The number of positions of the source, over all turns together. The "
                          "first view is the source as you give it."),
       key<&Orbit::turns>("turns", number({1e-6, 1e4}),
                          "The number of turns over which the views are evenly spread."),
       key<&Orbit::arc>("arc", quantity(Dimension::angle, {1e-3, 3.6e6}),
                        "The angle over which the views are evenly spread.")
           .excludes({"turns"}),
       key<&Orbit::feed>("feed", quantity(Dimension::length),
                         "The distance that the source moves along the axis in each turn, which "
                         "makes the orbit a helix."),
       key<&Orbit::separate>("separate", flag(),
                             "Whether each view has results of its own, along an axis `view`. Each "
                             "view then runs all the histories. Otherwise the views share the "
                             "histories, and tallies hold their sum."),
       key<&Orbit::currents>("currents", list(number(positive), 1, max_views),
                             "The tube current in each view, on any scale.")
           .by_default("the same in every view")});
  return rows;
}

const Section& detector() {
  static const Section rows(
      "detector", "Detector",
      {key<&Detector::position>("position", place(),
                                "The centre of the detector. It collects the histories that leave "
                                "the geometry within `radius` of this point.")
           .required_unless({"face"})
           .per_case(),
       key<&Detector::radius>("radius", quantity(Dimension::length, positive),
                              "The radius of the sphere about `position` within which the detector "
                              "collects what leaves. For a fibre, it is the radius of the tip.")
           .required_unless({"size", "face"})
           .always_written()
           .per_case(),
       key<&Detector::inner_radius>("inner_radius", quantity(Dimension::length, not_negative),
                                    "The radius of a hole that makes the detector a ring. What "
                                    "leaves nearer than this to the centre is not collected.")
           .per_case(),
       key<&Detector::size>("size", list(quantity(Dimension::length, positive), 2, 2),
                            "The `[width, height]` of a rectangular detector. The sides lie across "
                            "the detector's direction, as the sides of a source do.")
           .excludes({"radius", "inner_radius"})
           .per_case(),
       custom("face", word(Names(face_names.begin(), face_names.end())),
              "A face of the voxel grid, or of a world that is a box. The detector collects all "
              "that leaves through this face.")
           .excludes({"position", "radius", "inner_radius", "size", "type", "na", "direction",
                      "snap", "omnidirectional"})
           .per_case(),
       key<&Detector::type>("type", word<DetectorType>(),
                            "The kind of detector. A `surface` detector collects rays where they "
                            "leave the geometry. A `fiber` collects the rays that fly on and meet "
                            "its tip, which lies across its direction.")
           .per_case(),
       key<&Detector::na>(
           "na", number(positive),
           "The detector's numerical aperture. A ray is collected only if the sine of its angle, "
           "times the refractive index of the surroundings, is at most this value.")
           .by_default("no limit")
           .only_for(particles::light, "only light has a numerical aperture")
           .per_case(),
       key<&Detector::direction>(
           "direction", direction(),
           "The direction in which the detector looks, which is into the geometry. It collects "
           "only what travels toward it, and the angle for `na` is measured from this axis.")
           .by_default("the surface's normal where each ray leaves")
           .written_after("position")
           .per_case(),
       snap_row().written_after("direction"),
       custom<&Detector::omnidirectional>(
           "omnidirectional", flag(),
           "Whether the detector collects all that leaves within its sphere, whatever its "
           "`direction`. It cannot be `true` with `na`.")
           .by_default("{}; but `true` if `snap` gives the direction, and the sphere does not come "
                       "out at the far side of the geometry")
           .per_case(),
       custom<&Detector::analyser>("analyzer", either(stokes_forms()),
                                   "An ideal polariser before the detector. Give the Stokes vector "
                                   "that it passes, or its angle.")
           .nullable()
           .only_for(particles::light),
       key<&Detector::band>("band", word<Band>(),
                            "A filter before the detector, which passes only the source's own "
                            "light or only fluorescence.")
           .only_for(particles::light)});
  return rows;
}

}  // namespace mcsim::keys
