// The keys of what measures X-rays and neutrons.
#include "core/scenario/key_binding.hpp"
#include "core/scenario/keys.hpp"

namespace mcsim::keys {

Type matter_name() { return text("the name of a material, such as Al or lead"); }

const Section& response() {
  static const Section rows(
      "response", "Response",
      {custom("file", path(), "A text table of energies and values.").one_of().excludes({"values"}),
       custom("column", text("a heading"),
              "That of the values, which is needed if there are more than two columns.")
           .needs({"file"}),
       custom("unit", word({"eV", "keV", "MeV"}), "Of the file's energies.")
           .by_default("the file's own")
           .needs({"file"}),
       custom("energies",
              list(quantity(Dimension::photon_energy, not_negative), 2, max_response_points),
              "They rise. One that comes twice makes a step.")
           .one_of()
           .needs({"values"}),
       custom("values", list(number(any_scale), 2, max_response_points),
              "One for each energy. Beyond the table the response is 0."),
       key<&Response::interpolation>("interpolation", word<Interpolation>(),
                                     "`log` is straight in the logarithms of both.")});
  return rows;
}

const Section& panel() {
  static const Section rows(
      "panel", "Panel",
      {key<&Panel::distance>("distance", positive_length(),
                             "From the source, along its direction. The panel then follows it.")
           .required_unless({"center"})
           .excludes({"center", "normal"}),
       key<&Panel::center>("center", point(), "That of a panel that stays where it is.")
           .needs({"normal"}),
       key<&Panel::normal>("normal", direction(), "Either way across such a panel.")
           .needs({"center"}),
       key<&Panel::up>("up", direction(), "The way that `v` rises.")
           .by_default("that of the source's height"),
       key<&Panel::size>("size", list(positive_length(), 2, 2),
                         "`[width, height]`, along `u` and `v`.")
           .required(),
       custom("pixels", list(count(1, max_panel_side), 2, 2), "Their numbers along `u` and `v`.")
           .required(),
       key<&Panel::offset>("offset", list(quantity(Dimension::length), 2, 2),
                           "Moves it along `u` and `v`."),
       key<&Panel::samples>("samples", count(1, 256),
                            "The rays along each side of a pixel that give its primary.")
           .by_default("as many as it needs"),
       custom("scintillator", section(scintillator()), "It scores only what this layer absorbs."),
       custom("grid", section(grid()), "An anti-scatter grid in front of it.")});
  return rows;
}

const Section& scintillator() {
  static const Section rows(
      "scintillator", "Scintillator",
      {custom("material", matter_name(), "Such as CsI or GOS.").required(),
       key<&Sheet::thickness>("thickness", positive_length(), "Of the layer.").required()});
  return rows;
}

const Section& grid() {
  static const Section rows(
      "grid", "Anti-scatter grid",
      {key<&AntiScatterGrid::ratio>("ratio", number({0.1, 100}),
                                    "The height of its strips over the gap between them.")
           .required(),
       key<&AntiScatterGrid::lines>(
           "lines", quantity(Dimension::inverse_length, positive),
           "Its strips in a unit length, such as `40 /cm`. They run along `v`.")
           .required(),
       key<&AntiScatterGrid::strip>("strip", positive_length(), "The thickness of a strip.")
           .required(),
       key<&AntiScatterGrid::focus>("focus", quantity(Dimension::length, positive_or_infinite),
                                    "The distance at which the strips' planes meet.")
           .by_default("that of the source"),
       custom("material", matter_name(), "Of the strips.").by_default("lead"),
       custom("interspace", matter_name(), "What fills the gaps.").by_default("a void")});
  return rows;
}

const Section& broadening() {
  static const Section rows(
      "broadening", "Broadening",
      {key<&Broadening::resolution>("resolution", number({0, 1}),
                                    "The width over the energy: 0.07 is 7%. The width grows as the "
                                    "root of the energy.")
           .required(),
       key<&Broadening::at>("at", quantity(Dimension::photon_energy, positive),
                            "The energy that it is for.")
           .required(),
       key<&Broadening::noise>("noise", quantity(Dimension::photon_energy, not_negative),
                               "A constant width, which adds in quadrature.")});
  return rows;
}

}  // namespace mcsim::keys
