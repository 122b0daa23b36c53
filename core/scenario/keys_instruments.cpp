// The keys of instruments: cameras and polarisers, and what measures X-rays and neutrons.
#include "core/scenario/key_binding.hpp"
#include "core/scenario/keys.hpp"

namespace mcsim::keys {

Type matter_name() { return text("the name of a material, such as Al or lead"); }

const Section& response() {
  static const Section rows(
      "response", "Response",
      {custom("file", path(), "A text table with a column of energies and a column of responses.")
           .one_of()
           .excludes({"values"}),
       custom("column", text("a heading"),
              "The heading of the file's column of responses. Give it if the file has more than "
              "two columns.")
           .needs({"file"}),
       custom("unit", word({"eV", "keV", "MeV"}), "The unit of the energies in the file.")
           .by_default("the unit that the file states, or else keV")
           .needs({"file"}),
       custom("energies",
              list(quantity(Dimension::photon_energy, not_negative), 2, max_response_points),
              "The energies of the table, in rising order. An energy that is listed twice makes a "
              "step.")
           .one_of()
           .needs({"values"}),
       custom("values", list(number(any_scale), 2, max_response_points),
              "The response at each of the `energies`. Outside the table, the response is 0."),
       key<&Response::interpolation>("interpolation", word<Interpolation>(),
                                     "How the response is interpolated between the energies. `log` "
                                     "is linear in the logarithms of both energy and response.")});
  return rows;
}

const Section& panel() {
  static const Section rows(
      "panel", "Panel",
      {key<&Panel::distance>(
           "distance", positive_length(),
           "The distance from the source to the panel, along the source's direction. The panel "
           "then faces the source, and follows it round an orbit.")
           .required_unless({"center"})
           .excludes({"center", "normal"}),
       key<&Panel::center>("center", point(), "The centre of a panel that stays in one place.")
           .needs({"normal"}),
       key<&Panel::normal>(
           "normal", direction(),
           "The normal of a panel that stays in one place. It may point to either side.")
           .needs({"center"}),
       key<&Panel::up>("up", direction(),
                       "The direction in which the image's vertical axis, `v`, rises.")
           .by_default("the direction of the source's height"),
       key<&Panel::size>("size", list(positive_length(), 2, 2),
                         "The size of the panel, as `[width, height]`. The width runs along the "
                         "image's axis `u`, and the height along `v`.")
           .required(),
       custom("pixels", list(count(1, max_panel_side), 2, 2),
              "The number of pixels along the panel's width, and the number along its height.")
           .required(),
       key<&Panel::offset>(
           "offset", list(quantity(Dimension::length), 2, 2),
           "The distances by which the panel is shifted along its width and along its height."),
       key<&Panel::samples>("samples", count(1, 256),
                            "The number of rays along each side of a pixel, from which the primary "
                            "image is worked out.")
           .by_default("as many as each pixel needs"),
       custom("scintillator", section(scintillator()),
              "A scintillator on the panel. The image is then only what this layer absorbs."),
       custom("grid", section(grid()), "An anti-scatter grid in front of the panel.")});
  return rows;
}

const Section& camera() {
  static const Section rows(
      "camera", "Camera",
      {key<&Camera::position>("position", point(),
                              "The centre of the lens, which must be outside the geometry.")
           .required(),
       key<&Camera::direction>("direction", direction(),
                               "The direction in which the camera looks."),
       key<&Camera::up>("up", direction(),
                        "The direction in which the image's vertical axis, `v`, rises.")
           .by_default("the y axis for a camera that looks along +z"),
       key<&Camera::size>(
           "size", list(positive_length(), 2, 2),
           "The field that the camera sees in its focal plane, as `[width, height]`. The width "
           "runs along the image's axis `u`, and the height along `v`.")
           .required(),
       custom("pixels", list(count(1, max_panel_side), 2, 2),
              "The number of pixels along the field's width, and the number along its height.")
           .required(),
       key<&Camera::na>(
           "na", number({1e-5, 10}),
           "The numerical aperture on the side of the sample. It is the sine of the half angle of "
           "the rays that the camera takes, times the refractive index of the surroundings.")
           .required_unless({"aperture"})
           .excludes({"aperture"}),
       key<&Camera::aperture>("aperture", positive_length(),
                              "The diameter of the lens, for a camera in perspective."),
       key<&Camera::projection>(
           "projection", word<Projection>(),
           "An `orthographic` camera looks along its direction at every point of its field, as a "
           "telecentric lens does. In `perspective`, it looks from its lens.")
           .by_default("{}, or `perspective` with an `aperture`"),
       key<&Camera::focus>("focus", positive_length(),
                           "The distance from the lens to the plane that is in focus.")
           .by_default("the distance to the surface in the middle of the field"),
       key<&Camera::next_event>(
           "next_event", flag(),
           "Whether scattering light sends the camera estimates. With `false`, it only counts the "
           "histories that leave toward it, which gives the same image with more noise.")});
  return rows;
}

const Section& linear_polarisation() {
  static const Section rows(
      "linear_polarization", "Linear polarisation",
      {custom("angle", quantity(Dimension::angle, {-360, 360}),
              "The angle of the electric field. It turns from x toward y whichever way the light "
              "travels, or for a camera from `u` toward `v`.")
           .required()});
  return rows;
}

std::vector<Type> stokes_forms() {
  return {list(number({}), 4, 4), section(linear_polarisation())};
}

const Section& scintillator() {
  static const Section rows(
      "scintillator", "Scintillator",
      {custom("material", matter_name(), "The material of the scintillator, such as CsI or GOS.")
           .required(),
       key<&Sheet::thickness>("thickness", positive_length(), "The thickness of the scintillator.")
           .required()});
  return rows;
}

const Section& grid() {
  static const Section rows(
      "grid", "Anti-scatter grid",
      {key<&AntiScatterGrid::ratio>(
           "ratio", number({0.1, 100}),
           "The grid ratio, which is the height of the strips divided by the gap between them.")
           .required(),
       key<&AntiScatterGrid::lines>("lines", quantity(Dimension::inverse_length, positive),
                                    "The number of strips in a unit length, such as `40 /cm`. The "
                                    "strips run along the panel's height.")
           .required(),
       key<&AntiScatterGrid::strip>("strip", positive_length(), "The thickness of each strip.")
           .required(),
       key<&AntiScatterGrid::focus>(
           "focus", quantity(Dimension::length, positive_or_infinite),
           "The grid's focal distance, at which the planes of its strips meet.")
           .by_default("the distance to the source"),
       custom("material", matter_name(), "The material of the strips.").by_default("lead"),
       custom("interspace", matter_name(), "The material between the strips.")
           .by_default("a void")});
  return rows;
}

const Section& broadening() {
  static const Section rows(
      "broadening", "Broadening",
      {key<&Broadening::resolution>(
           "resolution", number({0, 1}),
           "The full width at half maximum divided by the energy, at the energy `at`. So 0.07 is "
           "7%. The width grows as the square root of the energy.")
           .required(),
       key<&Broadening::at>("at", quantity(Dimension::photon_energy, positive),
                            "The energy at which the detector has this `resolution`.")
           .required(),
       key<&Broadening::noise>("noise", quantity(Dimension::photon_energy, not_negative),
                               "A width that is the same at every energy. It is added in "
                               "quadrature to the width from `resolution`.")});
  return rows;
}

}  // namespace mcsim::keys
