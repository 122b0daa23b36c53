#include "core/io/import/mcx/polarised.hpp"

#include <limits>

namespace mcsim::mcx {
namespace {

/// MCX takes a mus below this as none, and a g this near to 1 as 1.
constexpr double negligible = std::numeric_limits<float>::epsilon();

Suspension read_suspension(const Value& item) {
  std::vector<Value> values;
  if (item.is_list()) {
    values = item.items();
    if (values.size() != 5) item.fail("this must be 5 numbers: mua, radius, rho, nsph and nmed");
  } else {
    for (const char* key : {"mua", "radius", "rho", "nsph", "nmed"})
      values.push_back(item.require(key));
  }
  if (!(values[1].number() > 0)) values[1].fail("the radius must be above 0, in micrometres");
  return {item.where(),       values[0].number(), values[1].number(),
          values[2].number(), values[3].number(), values[4].number()};
}

}  // namespace

std::vector<Suspension> read_suspensions(const Value& root) {
  const Value domain = root.require("Domain");
  const std::optional<Value> list = domain.find("MieScatter");
  if (!list) return {};
  if (media_format(root).kind != MediaFormat::Kind::labels)
    list->fail("as in MCX, polarised light needs a volume of labels");
  // MATLAB writes a list of one as the item itself.
  const bool is_one = !list->is_list() || list->items().front().is_number();
  std::vector<Suspension> suspensions;
  for (const Value& item : is_one ? std::vector{*list} : list->items())
    suspensions.push_back(read_suspension(item));
  const std::size_t media = domain.require("Media").items().size() - 1;
  if (suspensions.size() != media) {
    list->fail("as in MCX, this needs an entry for each medium from label 1 on; it has " +
               std::to_string(suspensions.size()) + ", and Domain.Media has " +
               std::to_string(media));
  }
  return suspensions;
}

std::string suspension_keys(const Suspension& spheres, const Medium& medium) {
  std::string scattering = "concentration: " + yaml_number(spheres.concentration) + " /um^3";
  if (medium.mus > negligible) {
    scattering = medium.g < 1 - negligible ? "musp: " + yaml_number(medium.mus * (1 - medium.g))
                                           : "mus: " + yaml_number(medium.mus);
  }
  return "mua: " + yaml_number(spheres.mua) + ", " + scattering +
         ", n: " + yaml_number(spheres.medium_index) +
         ", phase: {type: mie, diameter: " + yaml_number(2 * spheres.radius) +
         " um, index: " + yaml_number(spheres.sphere_index) + "}";
}

void translate_wavelength(const Value& source, Translation& translation) {
  const std::optional<Value> wavelength = source.find("WaveLength");
  if (!wavelength)
    source.fail("polarised light needs a wavelength; give Optode.Source.WaveLength, in nm");
  translation.add(wavelength->where(), "wavelengths: [" + yaml_number(wavelength->number()) + "]");
}

void translate_stokes(const Value& source, std::string_view difference, const std::string& indent,
                      Translation& translation) {
  const std::optional<Value> given = source.find("IQUV");
  if (!given) return translation.add(source.where(), indent + "polarization: [1, 0, 0, 0]");
  std::vector<double> stokes = given->numbers(4, 4);
  if (stokes[3] != 0) {
    stokes[3] = -stokes[3];
    given->warn("V has the opposite sign to MCX's, in the scenario and in its results");
  }
  if (!difference.empty() && (stokes[1] != 0 || stokes[2] != 0))
    given->warn("the answer differs from MCX's: " + std::string(difference));
  translation.add(given->where(), indent + "polarization: " + yaml_list(stokes));
}

}  // namespace mcsim::mcx
