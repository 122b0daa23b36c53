// The key `materials`, and the keys of materials for X-rays and neutrons.
#include "core/scenario/key_binding.hpp"
#include "core/scenario/keys.hpp"

namespace mcsim::keys {
namespace {

Type formula() {
  Type type = string("a formula");
  type.may_be_flag = true;  // As NO is.
  return type;
}

const Section& xray_material() {
  static const Section rows(
      "xray_material", "X-ray material",
      {custom("formula", formula(), "The material's chemical formula, such as `H2O`.")
           .at_most_one(),
       custom("element", either({string("a name"), count(1, heaviest_element)}),
              "The element that the material consists of. Give a symbol such as `Pb`, a name such "
              "as `lead`, or an atomic number.")
           .at_most_one(),
       custom("nist", string("a name"),
              "The name of a built-in material. It can be one of NIST's compounds, such as "
              "`\"Water, Liquid\"`, an element, or an everyday name such as `steel`.")
           .at_most_one(),
       custom("mass_fractions", map(string("elements"), number(not_negative), 1),
              "The share of the mass that each element has. The shares must add up to within 1% of "
              "1 or of 100, and are then normalised.")
           .at_most_one(),
       custom("density", quantity(Dimension::density, {0, 1e6}),
              "The density in g/cm3, whatever the scenario's length unit. A density of 0 makes a "
              "void.")
           .by_default("the usual density of an element or a named compound")});
  return rows;
}

/// A number for one group, or a list for several.
Type by_group(const Type& value) { return either({value, list(value, 1, max_groups)}); }

Type by_groups(std::string_view name, Type value) {
  return {.kind = Type::Kind::nested_list,
          .least = 1,
          .most = max_groups,
          .parts = {std::move(value)},
          .shared_as = name};
}

Type temperature() {
  static const std::string pattern = "^" + std::string(number_pattern) + R"(\s*K?$)";
  Type type = string("a temperature in K", pattern);
  type.may_be_number = true;
  return type;
}

const Section& neutron_material() {
  const auto cross_sections = [] { return shared("cross_sections", by_group(coefficient())); };
  static const Section rows(
      "neutron_material", "Neutron material",
      {custom("nuclides", map(string("nuclides or elements"), number({0, 1e30}), 1),
              "The amount of each nuclide, such as `U235`, or of each element in its natural mix. "
              "They are atoms in a barn-cm, or with a density they are ratios. Neutrons then have "
              "a continuous energy.")
           .excludes({"total", "absorption", "scatter", "fission", "nu_fission", "chi",
                      "multiplicity", "library", "name"}),
       custom("density", quantity(Dimension::density, {1e-30, 1e6}),
              "The mass density of the nuclides together.")
           .needs({"nuclides"})
           .excludes({"atom_density"}),
       custom("atom_density", number({1e-30, 1e6}),
              "The atoms in a barn-cm of the nuclides together.")
           .needs({"nuclides"}),
       custom("fractions", word<nuclear::Fractions>(),
              "Whether the ratios of `nuclides` are by atoms or by weight.")
           .first_by_default()
           .needs({"nuclides"}),
       custom("thermal", either({text("a name"), list(text("a name"), 0)}),
              "The library's thermal scattering laws for the atoms that are bound, such as "
              "`c_H_in_H2O`.")
           .by_default("a free gas")
           .needs({"nuclides"})
           .nullable(),
       custom("total", cross_sections(), "The macroscopic total cross section of each group."),
       custom("absorption", cross_sections(),
              "The macroscopic absorption cross section of each group, fission included.")
           .by_default("`total` minus the scattering")
           .needs({"total"}),
       custom("scatter", by_groups("moments", quantity(Dimension::inverse_length)),
              "The Legendre moments of the macroscopic scattering cross section, as "
              "`[l][from][to]` and without the factor 2l + 1. For isotropic scattering give only "
              "P0, as `[from][to]`. With one group, give a number or `[P0, P1, ...]`.")
           .needs({"total"})
           .written_after("chi"),
       custom("fission", cross_sections(),
              "The macroscopic fission cross section of each group, which the score `fission` "
              "needs. It cannot exceed `absorption`.")
           .needs({"total"}),
       custom("nu_fission", cross_sections(),
              "The number of fission neutrons that are made in a unit length of path, for each "
              "group. Give it together with `chi`.")
           .needs({"total"}),
       custom("chi", by_group(number(not_negative)),
              "The share of fission neutrons that are born in each group. Give it together with "
              "`nu_fission`.")
           .needs({"total"}),
       custom("multiplicity", by_groups("multiplicities", number({0, max_multiplicity})),
              "The mean number of neutrons that come out of a scattering, which (n,2n) raises "
              "above 1. Give it as `[from][to]`, or as a number for one group. `scatter` must "
              "count the collisions, without this factor.")
           .by_default("1")
           .needs({"total", "scatter"}),
       custom("library", path(),
              "A multigroup library in OpenMC's format, from which the cross sections are read.")
           .excludes(
               {"total", "absorption", "scatter", "fission", "nu_fission", "chi", "multiplicity"}),
       custom("name", text("a name"), "The name of the material's entry in the library.")
           .by_default("the material's own name")
           .needs({"library"}),
       custom("temperature", temperature(),
              "The temperature in K. Nuclides take the nearest that their library has. With a "
              "multigroup `library` it must be one of those in it, and is needed only if there are "
              "several.")
           .by_default("293.6 for nuclides")});
  return rows;
}

}  // namespace

Type coefficient() { return quantity(Dimension::inverse_length, not_negative); }

const Section& material(Particle particle) {
  if (particle == Particle::xray) return xray_material();
  return particle == Particle::neutron ? neutron_material() : optical_material();
}

// The schema lets optical ones be empty, so that a part of a scenario is valid by itself.
Type materials() {
  const Type xray = either({string("a name"), {Type::Kind::null}, section(xray_material())});
  return {.kind = Type::Kind::by_particle,
          .parts = {named(section(optical_material()), 0, max_materials),
                    named(xray, 1, max_xray_materials),
                    named(section(neutron_material()), 1, max_materials)}};
}

}  // namespace mcsim::keys
