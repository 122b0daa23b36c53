// The keys of materials, for each particle.
#include "core/scenario/key_binding.hpp"
#include "core/scenario/keys.hpp"

namespace mcsim::keys {
namespace {

Type coefficient() { return quantity(Dimension::inverse_length, not_negative); }

Type phase_names() {
  return word({"henyey_greenstein", "two_term", "gegenbauer", "rayleigh", "table"});
}

/// `type` has its words in the order of Phase's alternatives.
template <class Alternative>
Types phase_type() {
  return types(Phase(Alternative{}).index());
}

/// Its first form is the number.
Type or_spectrum(Type number) { return either({std::move(number), section(optical_spectrum())}); }

Type reduced_scattering() {
  Type type = or_spectrum(coefficient());
  type.parts.push_back(word(Names(tissue_names.begin(), tissue_names.end())));
  return type;
}

const Section& optical_material() {
  static const Section rows(
      "optical_material", "Optical material",
      {custom<&Material::optical, &OpticalProperties::mua>(
           "mua", or_spectrum(coefficient()),
           "The absorption coefficient. The absorption of any `absorbers` is added to it.")
           .per_case(),
       custom<&Material::optical, &OpticalProperties::mus>("mus", or_spectrum(coefficient()),
                                                           "The scattering coefficient.")
           .excludes({"musp"})
           .per_case(),
       custom<&Material::musp>(
           "musp", reduced_scattering(),
           "The reduced scattering coefficient, which sets mus = musp / (1 - g) and so needs g < "
           "1. The name of a tissue gives that tissue's typical spectrum.")
           .per_case(),
       custom<&Material::optical, &OpticalProperties::g>(
           "g", or_spectrum(number({-1, 1})),
           "The anisotropy of the Henyey-Greenstein phase function, which is the mean cosine of "
           "the scattering angle.")
           .per_case(),
       custom<&Material::optical, &OpticalProperties::n>("n", or_spectrum(number({0.01, 100})),
                                                         "The refractive index.")
           .per_case(),
       custom("absorbers", map(text("names of absorbers"), number(not_negative)),
              "The volume fraction of each absorbing substance in the material. The substances are "
              "`blood`, `oxy_blood`, `deoxy_blood`, `water`, `lipid`, `melanosome` and any in the "
              "top-level `absorbers`.")
           .per_case(),
       key<&Material::saturation>("saturation", number({0, 1}),
                                  "The oxygen saturation of the material's `blood`.")
           .per_case(),
       key<&Material::brownian>("brownian", quantity(Dimension::diffusivity, not_negative),
                                "The diffusion coefficient of the material's scatterers, which is "
                                "the blood flow index of DCS. Tallies with bins of `delay` use it.")
           .per_case(),
       key<&Material::flow>("flow", quantity(Dimension::speed, not_negative),
                            "The rms speed at which the material's scatterers move in random "
                            "directions. Tallies with bins of `delay` use it.")
           .per_case(),
       custom<&Material::phase>(
           "phase", either({word({"henyey_greenstein", "rayleigh"}), section(phase())}),
           "The phase function, which gives the chance of scattering by each angle.")
           .first_by_default()
           .written_after("g")});
  return rows;
}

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
      {custom("total", cross_sections(), "The macroscopic total cross section of each group."),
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
              "The temperature whose data are read. Give it if the library has several. It must be "
              "one of them, since mcsim does not interpolate.")
           .needs({"library"})});
  return rows;
}

}  // namespace

const Section& optical_spectrum() {
  static const Section rows(
      "optical_spectrum", "Optical spectrum",
      {custom("file", path(),
              "A text table of the spectrum, with the wavelengths in its first column.")
           .one_of(),
       custom("column", count(2, 4096),
              "The number of the file's column that holds the values. The first column is 1.")
           .by_default("`2`, if the file has two columns")
           .needs({"file"}),
       custom<&OpticalSpectrum::wavelengths>("wavelengths", list(wavelength(), 1, max_wavelengths),
                                             "The wavelengths of a table that is written in the "
                                             "scenario, in rising or falling order.")
           .one_of()
           .needs({"values"}),
       custom<&OpticalSpectrum::values>("values", list(number({}), 1, max_wavelengths),
                                        "The value at each of the `wavelengths`.")
           .needs({"wavelengths"}),
       custom("unit", text("a unit such as 1/cm"),
              "The unit of the table's values, if they are coefficients.")
           .by_default("the unit in the column's heading, or else the scenario's")
           .excludes({"at_500nm"}),
       key<&OpticalSpectrum::at_500nm>(
           "at_500nm", coefficient(),
           "The value at 500 nm of a coefficient that follows a power law of the wavelength.")
           .one_of()
           .needs({"power"}),
       key<&OpticalSpectrum::power>("power", number({-20, 20}),
                                    "The exponent of the power law. The coefficient is `at_500nm` "
                                    "times (wavelength / 500 nm)^-power.")
           .needs({"at_500nm"}),
       key<&OpticalSpectrum::rayleigh>(
           "rayleigh", number({0, 1}),
           "The share of `at_500nm` that is Rayleigh scattering. This share falls as the fourth "
           "power of the wavelength, and the rest by `power`.")
           .needs({"at_500nm"})});
  return rows;
}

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

const Section& phase() {
  constexpr Range peaked{-0.999, 0.999};
  constexpr double angle_tolerance = 1e-4;  // For angles that were converted from radians.
  constexpr std::size_t max_rows = 100'000;
  static const Section rows(
      "phase", "Phase function",
      {custom("type", phase_names(), "The kind of phase function.").selects().required(),
       key<as<Phase, TwoTerm>, &TwoTerm::g1>("g1", number(peaked),
                                             "The anisotropy of the first Henyey-Greenstein term.")
           .of_types(phase_type<TwoTerm>())
           .required(),
       key<as<Phase, TwoTerm>, &TwoTerm::g2>("g2", number(peaked),
                                             "The anisotropy of the second Henyey-Greenstein term.")
           .of_types(phase_type<TwoTerm>())
           .required(),
       key<as<Phase, TwoTerm>, &TwoTerm::fraction>(
           "fraction", number({0, 1}), "The share of the scattering that follows the first term.")
           .of_types(phase_type<TwoTerm>())
           .required(),
       key<as<Phase, Gegenbauer>, &Gegenbauer::g>(
           "g", number(peaked),
           "The parameter g of the Gegenbauer function, (1 + g^2 - 2 g cos)^-(alpha + 1).")
           .of_types(phase_type<Gegenbauer>())
           .required(),
       key<as<Phase, Gegenbauer>, &Gegenbauer::alpha>(
           "alpha", number({.least = -0.5, .most = 20, .excludes_least = true}),
           "The parameter alpha of the Gegenbauer function. An alpha of 0.5 gives "
           "Henyey-Greenstein.")
           .of_types(phase_type<Gegenbauer>())
           .required(),
       custom("file", path(),
              "A text table with two columns: the scattering angle in degrees, and the value per "
              "solid angle.")
           .of_types(phase_type<PhaseTable>())
           .one_of()
           .excludes({"values"}),
       custom(
           "angles",
           list(quantity(Dimension::angle, {-angle_tolerance, 180 + angle_tolerance}), 2, max_rows),
           "The scattering angles of the table, in rising or falling order. They must cover 0 to "
           "180 degrees.")
           .of_types(phase_type<PhaseTable>())
           .one_of()
           .needs({"values"}),
       custom("values", list(number(any_scale), 2, max_rows),
              "The value of the phase function at each of the `angles`, per solid angle and on any "
              "scale.")
           .of_types(phase_type<PhaseTable>())
           .needs({"angles"})});
  return rows;
}

}  // namespace mcsim::keys
