// The keys of materials for light, with their spectra and their dyes.
#include "core/scenario/bands.hpp"
#include "core/scenario/key_binding.hpp"
#include "core/scenario/keys.hpp"

namespace mcsim::keys {
namespace {

Type reduced_scattering() {
  Type type = or_spectrum(coefficient());
  type.parts.push_back(word(Names(tissue_names.begin(), tissue_names.end())));
  return type;
}

Type anisotropy() { return or_spectrum(number({-1, 1})); }
Type phase_forms() { return either({word({"henyey_greenstein", "rayleigh"}), section(phase())}); }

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

}  // namespace

Type or_spectrum(Type number) { return either({std::move(number), section(optical_spectrum())}); }

Type refractive_index() { return or_spectrum(number({0.01, 100})); }
Type spheres_per_volume() { return quantity(Dimension::number_density, {0, 1e40}); }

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
