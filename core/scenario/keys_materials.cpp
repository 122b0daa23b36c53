// The keys of materials, for each particle.
#include "core/scenario/bands.hpp"
#include "core/scenario/key_binding.hpp"
#include "core/scenario/keys.hpp"

namespace mcsim::keys {
namespace {

Type coefficient() { return quantity(Dimension::inverse_length, not_negative); }

Type phase_names() {
  return word({"henyey_greenstein", "two_term", "gegenbauer", "rayleigh", "table", "mie"});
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

Type anisotropy() { return or_spectrum(number({-1, 1})); }
Type refractive_index() { return or_spectrum(number({0.01, 100})); }
Type phase_forms() { return either({word({"henyey_greenstein", "rayleigh"}), section(phase())}); }
Type spheres_per_volume() { return quantity(Dimension::number_density, {0, 1e40}); }

const Section& birefringence() {
  static const Section rows(
      "birefringence", "Birefringence",
      {key<&Birefringence::delta_n>("delta_n", number({-0.5, 0.5}),
                                    "The refractive index for a field along the `axis`, minus that "
                                    "for a field across it.")
           .required(),
       key<&Birefringence::axis>("axis", direction(),
                                 "The direction of the optic axis, such as that of the fibres.")
           .required()});
  return rows;
}

const Section& optical_material() {
  static const Section rows(
      "optical_material", "Optical material",
      {custom<&Material::optical, &OpticalProperties::mua>(
           "mua", or_spectrum(coefficient()),
           "The absorption coefficient. The absorption of any `absorbers`, of a `fluorophore` and "
           "of spheres with a `concentration` or `volume_fraction` is added to it.")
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
           "g", anisotropy(),
           "The anisotropy of the Henyey-Greenstein phase function, which is the mean cosine of "
           "the scattering angle.")
           .per_case(),
       custom<&Material::optical, &OpticalProperties::n>("n", refractive_index(),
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
           "phase", phase_forms(),
           "The phase function, which gives the chance of scattering by each angle.")
           .first_by_default()
           .written_after("g"),
       custom("concentration", spheres_per_volume(),
              "The number of spheres in a unit volume, for a `phase` of the type `mie`. It sets "
              "`mus`, and adds what the spheres absorb to `mua`.")
           .excludes({"mus", "musp", "volume_fraction"})
           .per_case(),
       custom("volume_fraction", number({0, 1}),
              "The share of the volume that the spheres fill, in place of their `concentration`.")
           .excludes({"mus", "musp"})
           .per_case(),
       key<&Material::birefringence>("birefringence", section(birefringence()),
                                     "Linear birefringence, which retards polarised light along "
                                     "its path. It needs `wavelengths`.")
           .nullable(),
       custom<&Material::fluorophore>(
           "fluorophore", section(fluorophore()),
           "A dye in the material, which absorbs light and emits a share of it again.")
           .nullable(),
       custom<&Material::emission>(
           "emission", section(emission()),
           "The properties that differ for the light that fluorophores emit. Any material may have "
           "this key, with or without a `fluorophore` of its own.")
           .nullable()});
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
  const auto element = [](std::string_view name, std::string sentence, Names needed) {
    return custom(name, list(number({-any_scale.most, any_scale.most}), 2, max_rows),
                  std::move(sentence))
        .of_types(phase_type<PhaseTable>())
        .needs(std::move(needed));
  };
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
              "solid angle. For polarised light, more columns give the scattering matrix.")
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
           .needs({"angles"}),
       element("s12",
               "The element S12 of the scattering matrix at each of the `angles`. All elements are "
               "on the scale of `values`, which are S11.",
               {"angles", "s33"}),
       element("s22", "The element S22 of the scattering matrix.", {"s12"})
           .by_default("`values`, as for spheres"),
       element("s33", "The element S33 of the scattering matrix.", {"s12"}),
       element("s34", "The element S34 of the scattering matrix.", {"s12"}).by_default("0"),
       element("s44", "The element S44 of the scattering matrix.", {"s12"})
           .by_default("`s33`, as for spheres"),
       custom("diameter", either({positive_length(), section(sphere_sizes())}),
              "The diameter of the spheres, or a distribution of diameters. Write its unit, as in "
              "`0.5 um`, since a plain number is in the scenario's length unit.")
           .of_types(phase_type<Mie>())
           .required(),
       custom("index",
              either({number({0.01, 100}), list(number({0, 100}), 2, 2), section(sphere_index())}),
              "The refractive index of the spheres themselves. For spheres that absorb, give n + "
              "ik as `[n, k]` or as `{n, k}`.")
           .of_types(phase_type<Mie>())
           .required(),
       custom("medium_index", refractive_index(), "The refractive index around the spheres.")
           .by_default("the material's `n`")
           .of_types(phase_type<Mie>()),
       custom("concentration", spheres_per_volume(),
              "The material's `concentration`, which may be written here instead.")
           .of_types(phase_type<Mie>())
           .excludes({"volume_fraction"}),
       custom("volume_fraction", number({0, 1}),
              "The material's `volume_fraction`, which may be written here instead.")
           .of_types(phase_type<Mie>())});
  return rows;
}

const Section& sphere_sizes() {
  constexpr std::size_t max_sizes = 1000;
  static const Section rows(
      "sphere_sizes", "Sizes of spheres",
      {custom("mean", positive_length(), "The mean diameter, by number. Give `cv` or `sd` with it.")
           .one_of(),
       custom("cv", number({0, 2}),
              "The coefficient of variation, which is the standard deviation of the diameter "
              "divided by its mean.")
           .needs({"mean"})
           .excludes({"sd"}),
       custom("sd", quantity(Dimension::length, not_negative),
              "The standard deviation of the diameter.")
           .needs({"mean"}),
       custom("distribution", word<SizeDistribution>(),
              "The shape of the distribution. A normal one is cut off at a diameter of 0.")
           .first_by_default()
           .needs({"mean"}),
       custom("values", list(positive_length(), 1, max_sizes), "The diameters of a mixture.")
           .one_of(),
       custom("weights", list(number(any_scale), 1, max_sizes),
              "The number of spheres that have each of the `values`, on any scale.")
           .by_default("equal numbers")
           .needs({"values"})});
  return rows;
}

const Section& sphere_index() {
  static const Section rows(
      "sphere_index", "Index of spheres",
      {custom("n", refractive_index(), "The real part of the spheres' refractive index.")
           .required(),
       custom("k", or_spectrum(number({0, 100})),
              "The imaginary part of the index, which is positive for spheres that absorb.")
           .by_default("0")});
  return rows;
}

const Section& fluorophore() {
  static const Section rows(
      "fluorophore", "Fluorophore",
      {custom("mua", or_spectrum(coefficient()),
              "The dye's absorption coefficient, which is added to the material's. A number is for "
              "the source's light alone. With a spectrum the dye also absorbs emitted light, and "
              "emits it again.")
           .excludes({"extinction"}),
       custom("extinction", or_spectrum(number(not_negative)),
              "The dye's decadic molar extinction coefficient in 1/(M cm), in place of `mua`. Then "
              "mua is ln(10) times this times the `concentration`.")
           .needs({"concentration"}),
       key<&Fluorophore::concentration>("concentration", quantity(Dimension::molarity, {0, 100}),
                                        "The dye's molar concentration, such as `2 uM`.")
           .needs({"extinction"}),
       key<&Fluorophore::quantum_yield>("quantum_yield", number({0, 1}),
                                        "The photons that the dye emits for each that it absorbs."),
       key<&Fluorophore::lifetime>(
           "lifetime", quantity(Dimension::time, not_negative),
           "The mean of the exponential delay between absorption and emission."),
       custom("spectrum", section(emission_spectrum()),
              "The dye's emission spectrum, in photons per nm and on any scale. It shares the "
              "photons among the bins of `emission_wavelengths`.")});
  return rows;
}

const Section& emission_spectrum() {
  const Section& table = optical_spectrum();
  static const Section rows(
      "emission_spectrum", "Emission spectrum",
      {table["file"], table["column"],
       custom("wavelengths", table["wavelengths"].type, table["wavelengths"].sentence)
           .one_of()
           .needs({"values"}),
       custom("values", table["values"].type, table["values"].sentence).needs({"wavelengths"}),
       custom("peak", wavelength(), "The wavelength at the peak of a Gaussian spectrum.")
           .one_of()
           .needs({"fwhm"}),
       custom("fwhm", quantity(Dimension::wavelength, {0.001, 1e6}),
              "The full width of the Gaussian at half of its height.")
           .needs({"peak"})});
  return rows;
}

const Section& emission() {
  static const Section rows(
      "emission", "Properties for emitted light",
      {custom("mua", or_spectrum(coefficient()),
              "The absorption coefficient for emitted light. It replaces the material's `mua`, and "
              "what its `absorbers` and spheres add. Only a fluorophore's spectrum adds to it."),
       custom("mus", or_spectrum(coefficient()), "The scattering coefficient for emitted light.")
           .excludes({"musp"}),
       custom("musp", reduced_scattering(),
              "The reduced scattering coefficient for emitted light."),
       custom("g", anisotropy(), "The Henyey-Greenstein anisotropy for emitted light."),
       custom("n", refractive_index(), "The refractive index for emitted light."),
       custom("phase", phase_forms(), "The phase function for emitted light.")});
  return rows;
}

const Section& emission_wavelengths() {
  static const Section rows(
      "emission_wavelengths", "Bins of emitted wavelengths",
      {key<&Axis::from>("from", wavelength(), "The lower edge of the first bin.")
           .required_unless({"edges"}),
       key<&Axis::to>("to", wavelength(), "The upper edge of the last bin.")
           .required_unless({"edges"}),
       key<&Axis::count>("count", count(1, max_emitted_bands), "The number of even bins.")
           .required_unless({"edges"}),
       key<&Axis::edges>("edges", list(wavelength(), 2, max_emitted_bands + 1),
                         "The edges of uneven bins, in rising order.")
           .excludes({"from", "to", "count"})});
  return rows;
}

}  // namespace mcsim::keys
