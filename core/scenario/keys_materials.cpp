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
           "mua", or_spectrum(coefficient()), "Absorption coefficient, beside that of `absorbers`.")
           .per_case(),
       custom<&Material::optical, &OpticalProperties::mus>("mus", or_spectrum(coefficient()),
                                                           "Scattering coefficient.")
           .excludes({"musp"})
           .per_case(),
       custom<&Material::musp>(
           "musp", reduced_scattering(),
           "Reduced scattering coefficient: mus = musp / (1 - g), for g < 1. A word "
           "gives that of a typical tissue.")
           .per_case(),
       custom<&Material::optical, &OpticalProperties::g>("g", or_spectrum(number({-1, 1})),
                                                         "Henyey-Greenstein anisotropy.")
           .per_case(),
       custom<&Material::optical, &OpticalProperties::n>("n", or_spectrum(number({0.01, 100})),
                                                         "Refractive index.")
           .per_case(),
       custom("absorbers", map(text("names of absorbers"), number(not_negative)),
              "Volume fractions of `blood`, `oxy_blood`, `deoxy_blood`, `water`, `lipid`, "
              "`melanosome` and the scenario's own `absorbers`.")
           .per_case(),
       key<&Material::saturation>("saturation", number({0, 1}),
                                  "The share of its `blood` that carries oxygen.")
           .per_case(),
       key<&Material::brownian>("brownian", quantity(Dimension::diffusivity, not_negative),
                                "The diffusion coefficient of its scatterers, for `delay`.")
           .per_case(),
       key<&Material::flow>("flow", quantity(Dimension::speed, not_negative),
                            "The rms speed of its scatterers in random directions, for `delay`.")
           .per_case(),
       custom<&Material::phase>("phase",
                                either({word({"henyey_greenstein", "rayleigh"}), section(phase())}),
                                "The phase function.")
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
      {custom("formula", formula(), "A chemical formula, such as `H2O`.").at_most_one(),
       custom("element", either({string("a name"), count(1, heaviest_element)}),
              "A symbol such as `Pb`, a name such as `lead`, or an atomic number.")
           .at_most_one(),
       custom("nist", string("a name"),
              "One of NIST's compounds, such as `\"Water, Liquid\"`, an element, or an everyday "
              "name such as `steel`.")
           .at_most_one(),
       custom("mass_fractions", map(string("elements"), number(not_negative), 1),
              "They add up to within 1% of 1 or of 100, and are normalised.")
           .at_most_one(),
       custom("density", quantity(Dimension::density, {0, 1e6}),
              "In g/cm3, whatever the length unit. 0 is a void.")
           .by_default("the usual one of an element or a named compound")});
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
       custom("absorption", cross_sections(), "It includes fission.")
           .by_default("`total` less `scatter`")
           .needs({"total"}),
       custom("scatter", by_groups("moments", quantity(Dimension::inverse_length)),
              "Legendre moments as `[l][from][to]`, without the factor 2l + 1, or P0 alone as "
              "`[from][to]`. With one group, a number or `[P0, P1, ...]`.")
           .needs({"total"})
           .written_after("chi"),
       custom("fission", cross_sections(),
              "For the score `fission`. It cannot exceed `absorption`.")
           .needs({"total"}),
       custom("nu_fission", cross_sections(), "Fission neutrons per unit path; it goes with `chi`.")
           .needs({"total"}),
       custom("chi", by_group(number(not_negative)),
              "The share of fission neutrons born in each group; it goes with `nu_fission`.")
           .needs({"total"}),
       custom("multiplicity", by_groups("multiplicities", number({0, max_multiplicity})),
              "The mean number of neutrons that come out of a scattering, as in (n,2n). It is "
              "`[from][to]`, or a number with one group. `scatter` counts the collisions, without "
              "it.")
           .by_default("1")
           .needs({"total", "scatter"}),
       custom("library", path(), "A library in OpenMC's format.")
           .excludes(
               {"total", "absorption", "scatter", "fission", "nu_fission", "chi", "multiplicity"}),
       custom("name", text("a name"), "The entry in the library.")
           .by_default("the material's own")
           .needs({"library"}),
       custom("temperature", temperature(),
              "It is needed if the library has several, since nothing is interpolated.")
           .needs({"library"})});
  return rows;
}

}  // namespace

const Section& optical_spectrum() {
  static const Section rows(
      "optical_spectrum", "Optical spectrum",
      {custom("file", path(), "A text table, with wavelengths in its first column.").one_of(),
       custom("column", count(2, 4096), "The column of the file that has the values, from 1.")
           .by_default("the second of two")
           .needs({"file"}),
       custom<&OpticalSpectrum::wavelengths>("wavelengths", list(wavelength(), 1, max_wavelengths),
                                             "The same table in place. They rise or fall.")
           .one_of()
           .needs({"values"}),
       custom<&OpticalSpectrum::values>("values", list(number({}), 1, max_wavelengths),
                                        "One for each wavelength.")
           .needs({"wavelengths"}),
       custom("unit", text("a unit such as 1/cm"), "That of a table of coefficients.")
           .by_default("from its heading, or the scenario's")
           .excludes({"at_500nm"}),
       key<&OpticalSpectrum::at_500nm>("at_500nm", coefficient(),
                                       "A coefficient that follows a power law.")
           .one_of()
           .needs({"power"}),
       key<&OpticalSpectrum::power>("power", number({-20, 20}),
                                    "It falls as the wavelength to this power.")
           .needs({"at_500nm"}),
       key<&OpticalSpectrum::rayleigh>(
           "rayleigh", number({0, 1}),
           "The share of it at 500 nm that falls as the fourth power instead.")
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
                                             "The anisotropy of the first term.")
           .of_types(phase_type<TwoTerm>())
           .required(),
       key<as<Phase, TwoTerm>, &TwoTerm::g2>("g2", number(peaked),
                                             "The anisotropy of the second term.")
           .of_types(phase_type<TwoTerm>())
           .required(),
       key<as<Phase, TwoTerm>, &TwoTerm::fraction>("fraction", number({0, 1}),
                                                   "The share of the first term.")
           .of_types(phase_type<TwoTerm>())
           .required(),
       key<as<Phase, Gegenbauer>, &Gegenbauer::g>("g", number(peaked), "The kernel's g.")
           .of_types(phase_type<Gegenbauer>())
           .required(),
       key<as<Phase, Gegenbauer>, &Gegenbauer::alpha>(
           "alpha", number({.least = -0.5, .most = 20, .excludes_least = true}),
           "The kernel's alpha.")
           .of_types(phase_type<Gegenbauer>())
           .required(),
       custom("file", path(), "A text table of `angles`, in degrees, and `values`.")
           .of_types(phase_type<PhaseTable>())
           .one_of()
           .excludes({"values"}),
       custom(
           "angles",
           list(quantity(Dimension::angle, {-angle_tolerance, 180 + angle_tolerance}), 2, max_rows),
           "They rise or fall, and cover 0 to 180 degrees.")
           .of_types(phase_type<PhaseTable>())
           .one_of()
           .needs({"values"}),
       custom("values", list(number(any_scale), 2, max_rows),
              "The value at each angle, per solid angle and on any scale.")
           .of_types(phase_type<PhaseTable>())
           .needs({"angles"})});
  return rows;
}

}  // namespace mcsim::keys
