// A dye: what it absorbs, and the spectrum that it emits.
#include <numbers>

#include "core/io/yaml/fluorescence.hpp"
#include "core/scenario/host_functions.hpp"

namespace mcsim::scenario_io {
namespace {

OpticalSpectrum gaussian_spectrum(double peak, double fwhm) {
  constexpr int steps_in_fwhm = 200;
  OpticalSpectrum table;
  for (int step = -3 * steps_in_fwhm; step <= 3 * steps_in_fwhm; ++step) {
    const double widths = static_cast<double>(step) / steps_in_fwhm;
    table.wavelengths.push_back(peak + widths * fwhm);
    table.values.push_back(portable_exp(-4 * std::numbers::ln2 * widths * widths));
  }
  return table;
}

void read_emission_spectrum(const Node& node, const AtWavelength& light, Fluorophore& dye) {
  const Fields fields(node, keys::emission_spectrum());
  const bool is_gaussian = same_in_any_case(fields.require_choice().key, "peak");
  for (const std::string_view key : keys::emission_spectrum().names()) fields.check_needs(key);
  if (is_gaussian) {
    dye.peak = fields.quantity("peak");
    dye.fwhm = fields.quantity("fwhm");
    dye.spectrum = light.context.remembered(node, [&] {
      return std::make_shared<const OpticalSpectrum>(gaussian_spectrum(dye.peak, dye.fwhm));
    });
    return;
  }
  dye.spectrum = read_optical_spectrum(node, keys::number(keys::any_scale), light.scenario,
                                       light.context, SpectrumOf::dye);
  if (dye.spectrum->values.size() < 2 || std::ranges::max(dye.spectrum->values) == 0)
    node.fail("an emission 'spectrum' needs at least two wavelengths, and a value above 0");
}

void warn_of_units(const Fields& fields, const Fluorophore& dye, Context& context) {
  const auto warn = [&](const char* key, const std::string& cause) {
    context.warn(fields.require(key).location, cause);
  };
  if (dye.concentration > 0.05 && is_plain_number(fields.require("concentration")))
    warn("concentration",
         "a plain 'concentration' of a dye is in mol/L, which makes this one very high; write the "
         "unit, as in '2 uM'");
  const auto& table = dye.absorption.spectrum;
  if (dye.concentration && table && !table->is_law() && std::ranges::max(table->values) < 500) {
    warn("extinction",
         "'extinction' was read in 1/(M cm), in which dyes peak at 1e3 to 1e6, but this one peaks "
         "at " +
             rough_text(std::ranges::max(table->values)) +
             "; if it is for each mM, or normalised, convert it");
  }
  if (dye.lifetime > 0 && dye.lifetime < 1e-4 && is_plain_number(fields.require("lifetime")))
    warn("lifetime",
         "a plain 'lifetime' is in ns, which makes this one very short; write the unit, as in '4 "
         "ns'");
}

}  // namespace

double mua_per_absorption(const Fluorophore& dye, const Scenario& scenario) {
  return dye.concentration ? std::numbers::ln10 * *dye.concentration * scenario.length_unit.in_cm()
                           : 1;
}

Fluorophore read_fluorophore(const Node& node, const AtWavelength& light) {
  const Fields fields(node, keys::fluorophore());
  Fluorophore dye;
  fields.read_plain(dye, light.scenario);
  fields.check_needs("extinction");
  const char* const key = dye.concentration ? "extinction" : "mua";
  if (const Node* absorption = fields.find(key))
    dye.absorption = light.read(*absorption, fields.type_of(key), SpectrumOf::dye);
  dye.mua = dye.absorption.value * mua_per_absorption(dye, light.scenario);
  if (dye.mua > largest_magnitude) node.fail("the mua of this 'fluorophore' is too large");

  warn_of_units(fields, dye, light.context);
  if (const Node* spectrum = fields.find("spectrum")) read_emission_spectrum(*spectrum, light, dye);
  return dye;
}

std::string fluorophore_text(const Fluorophore& dye, const Scenario& scenario) {
  MapWriter out(keys::fluorophore(), dye, scenario);
  if (dye.concentration) {
    out.put("extinction", spectral_text(dye.absorption));
    out.put("concentration", number_text(*dye.concentration) + " M");
  } else {
    out.put("mua", spectral_text({dye.mua, dye.absorption.spectrum}));
  }
  if (dye.fwhm > 0) {
    out.put("spectrum",
            "{peak: " + number_text(dye.peak) + ", fwhm: " + number_text(dye.fwhm) + "}");
  } else if (dye.spectrum) {
    out.put("spectrum", optical_spectrum_text(*dye.spectrum));
  }
  return out.flow();
}

}  // namespace mcsim::scenario_io
