// The keys of a source's spectrum, and of the tube, bowtie and orbit of a source of X-rays.
#include "core/scenario/key_binding.hpp"
#include "core/scenario/keys.hpp"

namespace mcsim::keys {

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
       custom("filters", map(matter_name(), length_or_zero()),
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
       custom("thickness", list(length_or_zero(), 2, most_points),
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

}  // namespace mcsim::keys
