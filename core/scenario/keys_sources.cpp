// The keys of sources and detectors. Kernels read these only where a history starts or leaves, so
// in a shared launch each case has its own.
#include "core/scenario/key_binding.hpp"
#include "core/scenario/keys.hpp"
#include "core/scenario/keys_source_forms.hpp"

namespace mcsim::keys {
namespace {

Type extent() { return quantity(Dimension::length, not_negative); }

Key snap_row() {
  return custom("snap", flag(), "Moves it to the nearest point of the surface.")
      .first_by_default()
      .per_case();
}

/// The keys that a source of any type has, unless its shape says where it is.
std::vector<Key> common_source_rows() {
  constexpr Types placed = ~types(SourceType::volume);
  constexpr Range strengths{.least = 1e-30};
  constexpr std::uint32_t photons = particles::light | particles::xrays;
  constexpr std::string_view no_energies = "whose groups have no energies; give a 'strength'";
  return {
      key<&Source::type>("type", word<SourceType>(), "The kind of source.")
          .selects()
          .always_written()
          .per_case(),
      key<&Source::position>(
          "position", place(),
          "The centre. On the surface and pointing inward, a source starts just outside it.")
          .of_types(placed)
          .always_written()
          .per_case(),
      key<&Source::direction>("direction", direction(),
                              "The way that it points. It has no effect on `isotropic`, or on a "
                              "`volume` with no `spread`.")
          .always_written()
          .per_case(),
      snap_row().of_types(placed),
      key<&Source::entry>("entry", word<Entry>(),
                          "`direct` lets it in with no reflection or refraction.")
          .only_for(particles::light, "only light is refracted")
          .in_a_mix(InMix::beside)
          .always_written()
          .written_after("groups")
          .per_case(),
      key<&Source::flight_in>(
          "flight_in", word<FlightIn>(),
          "Its speed from a source in the surroundings to the first face: that of their index, or "
          "that of a `vacuum`. With `untimed`, time starts at the face.")
          .only_for(particles::light, "only light is slowed by the surroundings")
          .in_a_mix(InMix::beside)
          .written_after("groups")
          .per_case(),
      key<&Source::power>("power", quantity(Dimension::power, strengths),
                          "Scales the tallies to W.")
          .only_for(photons, no_energies)
          .excludes({"pulse_energy"})
          .in_a_mix(InMix::beside)
          .written_after("groups")
          .per_case(),
      key<&Source::pulse_energy>("pulse_energy", quantity(Dimension::energy, strengths),
                                 "Scales the tallies to J.")
          .only_for(photons, no_energies)
          .in_a_mix(InMix::beside)
          .written_after("groups")
          .per_case(),
      key<&Source::irradiance>(
          "irradiance", quantity(Dimension::irradiance, strengths),
          "In place of `power`: the mean over its spot, or for a Gaussian beam that on its axis.")
          .only_for(particles::light)
          .excludes({"power", "pulse_energy"})
          .in_a_mix(InMix::beside)
          .written_after("groups")
          .per_case(),
      key<&Source::exposure>("exposure", quantity(Dimension::duration, positive),
                             "How long its `power`, `irradiance`, `activity` or `strength` lasts.")
          .excludes({"pulse_energy", "mAs"})
          .in_a_mix(InMix::beside)
          .written_after("groups")
          .per_case(),
      key<&Source::mas>("mAs", quantity(Dimension::charge, strengths),
                        "For a `tube`, and all its views together. Scales doses to Gy.")
          .only_for(particles::xrays)
          .of_types(types(SourceType::collimated, SourceType::cone, SourceType::isotropic))
          .excludes({"power", "pulse_energy", "activity", "strength"})
          .written_after("groups")
          .per_case(),
      key<&Source::activity>("activity", quantity(Dimension::activity, {1e-30, 1e30}),
                             "For a `nuclide`. Results are then for each second. A cone or a "
                             "collimated field emits only its share of all directions.")
          .only_for(particles::xrays)
          .excludes({"power", "pulse_energy", "strength"})
          .in_a_mix(InMix::beside)
          .written_after("groups")
          .per_case(),
      key<&Source::strength>(
          "strength", quantity(Dimension::rate, {1e-30, 1e30}),
          "The particles that it emits in a second. Results are then for each second.")
          .only_for(particles::xrays | particles::neutrons, "whose sources have a 'power'")
          .excludes({"power", "pulse_energy"})
          .in_a_mix(InMix::beside)
          .written_after("groups")
          .per_case(),
      key<&Source::orbit>("orbit", section(orbit()), "Takes it round an axis, as a gantry does.")
          .only_for(particles::xrays)
          .nullable()
          .in_a_mix(InMix::beside)
          .written_after("groups"),
      custom("nuclide", text("a nuclide, such as Cs-137"),
             "Its gamma rays and annihilation photons.")
          .only_for(particles::xrays)
          .nullable()
          .in_a_mix(InMix::both)
          .written_after("image")
          .per_case(),
      custom("energy",
             quantity(Dimension::photon_energy, {lowest_xray_energy, highest_xray_energy}),
             "One line. A source needs this, a `spectrum` or a `nuclide`.")
          .only_for(particles::xrays)
          .nullable()
          .in_a_mix(InMix::both)
          .written_after("image")
          .per_case(),
      custom("spectrum", either({path(), section(spectrum())}),
             "A text table of energies and weights, lines or bins in place, or a `tube`.")
          .only_for(particles::xrays)
          .nullable()
          .in_a_mix(InMix::both)
          .written_after("image")
          .per_case(),
      custom("groups", list(number(any_scale), 1, max_groups),
             "The fraction in each group, fastest first and on any scale.")
          .by_default("all in group 0")
          .only_for(particles::neutrons)
          .nullable()
          .in_a_mix(InMix::both)
          .written_after("image")
          .per_case(),
      custom<&Source::given_weight>("weight", number(any_scale),
                                    "Only for a part of a mix: its share, on any scale.")
          .written_after("mix")
          .per_case()};
}

/// The keys that only some types of source have.
std::vector<Key> typed_source_rows() {
  using enum SourceType;
  return {
      key<&Source::half_angle>("half_angle", quantity(Dimension::angle, {0, 180}),
                               "From its axis to its edge.")
          .of_types(types(cone))
          .required()
          .per_case(),
      key<&Source::radius>("radius", extent(), "Of the disk that emits.")
          .of_types(types(cone, disk, diffuse, fiber))
          .required(types(disk, fiber))
          .always_written()
          .per_case(),
      key<&Source::waist>("waist", extent(), "The 1/e^2 radius.")
          .of_types(types(gaussian))
          .required()
          .per_case(),
      key<&Source::na>("na", number(not_negative),
                       "The numerical aperture: at most the index just behind the source.")
          .only_for(particles::light, "use a 'cone' and its 'half_angle'")
          .of_types(types(fiber))
          .required()
          .per_case(),
      key<&Source::distance>(
          "distance", quantity(Dimension::length, positive),
          "From the point to the rectangle: at least a twentieth of its longer side.")
          .of_types(types(collimated))
          .required()
          .per_case(),
      key<&Source::focus>("focus", quantity(Dimension::length, {.or_infinite = true}),
                          "Aims every ray at the point this far along `direction`. A negative one "
                          "makes them diverge from a point behind the source.")
          .of_types(types(disk, gaussian, rectangle, pattern, line))
          .always_written()
          .per_case(),
      custom("size", list(extent(), 2, 2), "`[width, height]`, across the beam.")
          .of_types(types(rectangle, pattern, collimated))
          .one_of(types(rectangle, pattern))
          .required(types(collimated))
          .stricter(types(collimated), list(quantity(Dimension::length, positive), 2, 2))
          .per_case(),
      key<&Source::up>("up", direction(), "The way that the height of `size` runs.")
          .by_default("the axis of any `orbit`, or else as near to y as can be")
          .of_types(types(rectangle, pattern, collimated))
          .needs({"size"})
          .per_case(),
      custom("bowtie", section(bowtie()), "A filter whose thickness changes across the width.")
          .only_for(particles::xrays)
          .of_types(types(collimated))
          .nullable()
          .per_case(),
      custom("edges", list(point(), 2, 2), "The two sides, as vectors.")
          .of_types(types(rectangle, pattern))
          .one_of()
          .per_case(),
      custom("image", either({path(), list(list(number(not_negative)))}),
             "The rows of pixels, on any scale, or a `.npy`, `.png` or text file of them.")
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
  rows.insert(rows.begin(),
              custom<&Source::mix>("mix", list(part, 1, max_mixed_sources),
                                   "Each history comes from one of these parts, by `weight`.")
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
      {custom("file", path(), "A text table of energies and weights.")
           .one_of()
           .excludes({"weights"}),
       custom("column", text("a heading"),
              "That of the weights, which is needed if there are more than two columns.")
           .needs({"file"}),
       custom("unit", word({"eV", "keV", "MeV"}), "Of the file's energies.")
           .by_default("the file's own")
           .needs({"file"}),
       custom("kind", word({"bins", "lines"}),
              "Whether the energies are the centres of bins, or exact lines.")
           .by_default("by their spacing"),
       custom("energies", list(energy(), 1, max_spectrum_bins), "Lines, or the centres of bins.")
           .one_of()
           .needs({"weights"}),
       custom("edges", list(energy(), 2, max_spectrum_bins + 1),
              "The edges of bins: one more than `weights`.")
           .one_of()
           .needs({"weights"}),
       custom("tube", section(tube()), "That of an X-ray tube, on its central ray.")
           .one_of()
           .excludes({"weights", "kind"}),
       custom("weights", list(number(any_scale), 1, max_spectrum_bins),
              "The photons in each line or whole bin, on any scale.")});
  return rows;
}

const Section& tube() {
  static const Section rows(
      "tube", "X-ray tube",
      {key<&Tube::kvp>("kvp", quantity(Dimension::voltage, {15, 300}),
                       "Its constant voltage, in kV: from 20 to 50 for Mo and Rh.")
           .required(),
       key<&Tube::anode_angle>("anode_angle", quantity(Dimension::angle, {4, 45}),
                               "Between the anode's face and the central ray.")
           .always_written(),
       key<&Tube::anode>("anode", word<Anode>(), "Its metal."),
       custom("filters", map(matter_name(), quantity(Dimension::length, not_negative)),
              "The thickness of each, its own window included, as in `{Al: 2.5 mm}`.")});
  return rows;
}

const Section& bowtie() {
  constexpr std::uint64_t most_points = 4096;
  static const Section rows(
      "bowtie", "Bowtie",
      {custom("material", matter_name(), "Such as Al or PTFE.").required(),
       custom("angles", list(quantity(Dimension::angle, {-90, 90}), 2, most_points),
              "Rising angles from the central ray, toward the width. If none is negative, it is "
              "symmetric.")
           .required(),
       custom("thickness", list(extent(), 2, most_points),
              "Along the ray at each angle. It is straight between them, and level beyond.")
           .required()});
  return rows;
}

const Section& orbit() {
  static const Section rows(
      "orbit", "Orbit",
      {key<&Orbit::axis>("axis", direction(),
                         "The source turns about this by the right-hand rule."),
       key<&Orbit::center>("center", point(), "A point of that axis."),
       key<&Orbit::views>("views", count(1, max_views),
                          "Of all turns together. The first is the source as it is given."),
       key<&Orbit::turns>("turns", number({1e-6, 1e4}), "The views are spread evenly over these."),
       key<&Orbit::arc>("arc", quantity(Dimension::angle, {1e-3, 3.6e6}), "The same, in degrees.")
           .excludes({"turns"}),
       key<&Orbit::feed>("feed", quantity(Dimension::length),
                         "How far the source moves along the axis in each turn."),
       key<&Orbit::separate>("separate", flag(),
                             "Each view then runs all the histories, along an axis `view`."),
       key<&Orbit::currents>("currents", list(number(positive), 1, max_views),
                             "The tube's current in each view, on any scale.")
           .by_default("all alike")});
  return rows;
}

const Section& detector() {
  static const Section rows(
      "detector", "Detector",
      {key<&Detector::position>(
           "position", place(),
           "The centre of the sphere within which it takes the histories that leave the geometry.")
           .required_unless({"face"})
           .per_case(),
       key<&Detector::radius>("radius", quantity(Dimension::length, positive),
                              "The radius of that sphere.")
           .required_unless({"size", "face"})
           .always_written()
           .per_case(),
       key<&Detector::inner_radius>("inner_radius", quantity(Dimension::length, not_negative),
                                    "Makes it a ring, which leaves out what is nearer than this.")
           .per_case(),
       key<&Detector::size>(
           "size", list(quantity(Dimension::length, positive), 2, 2),
           "Makes it a rectangle, whose sides lie across its direction as a source's do.")
           .excludes({"radius", "inner_radius"})
           .per_case(),
       custom("face", word(Names(face_names.begin(), face_names.end())),
              "Makes it the whole of this face of a grid, or of a world that is a box.")
           .excludes({"position", "radius", "inner_radius", "size", "type", "na", "direction",
                      "snap", "omnidirectional"})
           .per_case(),
       key<&Detector::type>(
           "type", word<DetectorType>(),
           "A `fiber` takes the rays that go on to meet its tip, which lies across its direction.")
           .per_case(),
       key<&Detector::na>("na", number(positive),
                          "It takes only rays whose sine, times the index of the surroundings, is "
                          "at most this.")
           .by_default("no limit")
           .only_for(particles::light, "only light has a numerical aperture")
           .per_case(),
       key<&Detector::direction>("direction", direction(),
                                 "The way that it looks, into the geometry. It takes only what "
                                 "travels toward it, and `na` is measured from this axis.")
           .by_default("the normal where a ray leaves")
           .written_after("position")
           .per_case(),
       snap_row().written_after("direction"),
       custom<&Detector::omnidirectional>(
           "omnidirectional", flag(),
           "Without `na`, it takes all that leaves within its sphere, whatever its `direction`.")
           .by_default("{}, unless `snap` gives it its direction and its sphere does not come out "
                       "at the far side of the body")
           .per_case()});
  return rows;
}

}  // namespace mcsim::keys
