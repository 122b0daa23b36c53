// The spheres of Mie scattering: their sizes, their index, and how many there are.
#include <cmath>

#include "core/io/yaml/phase.hpp"

namespace mcsim::scenario_io {
namespace {

using GivenSizes = Mie::Given::Sizes;
using GivenIndex = Mie::Given::Index;

void read_listed_sizes(const Fields& fields, const LengthUnit& unit, Spheres& spheres) {
  const Node& values = fields.require("values");
  check_length(values, fields.type_of("values"), "diameters");
  spheres.diameters = read_items(values, fields.type_of("values"), unit);
  const Node* const weights = fields.find("weights");
  if (!weights) return;
  spheres.weights = read_items(*weights, fields.type_of("weights"));
  if (spheres.weights.size() != spheres.diameters.size())
    weights->fail_expecting("a list of " + std::to_string(spheres.diameters.size()) +
                            ", one for each diameter");
  if (sum_of(spheres.weights) == 0) weights->fail("the 'weights' cannot all be 0");
}

void read_spread_of_sizes(const Fields& fields, const AtWavelength& light, Mie& mie) {
  const LengthUnit& unit = light.scenario.length_unit;
  Spheres& spheres = mie.spheres;
  spheres.diameters = {fields.quantity("mean", unit)};
  spheres.distribution = static_cast<SizeDistribution>(fields.whole("distribution"));
  const Node* const sd = fields.find("sd");
  if (!sd && !fields.find("cv")) fields.require("mean").fail("'mean' needs 'cv' or 'sd'");
  mie.given.sizes = sd ? GivenSizes::sd : GivenSizes::cv;
  if (sd) mie.given.sd = fields.quantity("sd", unit);
  spheres.cv = sd ? mie.given.sd / spheres.diameters.front() : fields.quantity("cv");
  if (const double most = fields.type_of("cv").range.most; sd && spheres.cv > most)
    sd->fail_expecting("at most " + number_text(most) + " times the 'mean'", "check its unit");
  if (spheres.distribution == SizeDistribution::normal && spheres.cv > 0.4) {
    light.context.warn(
        fields.require("distribution").location,
        "so wide a normal 'distribution' is cut off at a diameter of 0, which raises "
        "its mean; a lognormal one needs no cut");
  }
}

void read_sphere_sizes(const Node& node, const AtWavelength& light, Mie& mie) {
  const LengthUnit& unit = light.scenario.length_unit;
  if (node.kind != Node::Kind::map) {
    mie.spheres.diameters = {read_quantity(node, Dimension::length, unit, positive)};
    return;
  }
  const Fields fields(node, keys::sphere_sizes());
  const bool is_list = same_in_any_case(fields.require_choice().key, "values");
  fields.refuse_conflicts();
  for (const std::string_view key : keys::sphere_sizes().names()) fields.check_needs(key);
  if (!is_list) return read_spread_of_sizes(fields, light, mie);
  mie.given.sizes = GivenSizes::list;
  read_listed_sizes(fields, unit, mie.spheres);
}

void read_sphere_index(const Node& node, const AtWavelength& light, Mie& mie) {
  const keys::Section& rows = keys::sphere_index();
  const Node *n = &node, *k = nullptr;
  std::vector<Node> pair;
  mie.given.index = GivenIndex::number;
  if (node.kind == Node::Kind::map) {
    const Fields fields(node, rows);
    n = &fields.require("n");
    k = fields.find("k");
    mie.given.index = GivenIndex::map;
  } else if (node.kind == Node::Kind::list) {
    if (node.children.size() != 2 ||
        std::ranges::count(node.children, Node::Kind::map, &Node::kind) > 0)
      node.fail_expecting("a number, [n, k] or {n, k}");
    pair = node.children;
    pair.front().key = "n";  // For messages.
    pair.back().key = "k";
    n = &pair.front();
    k = &pair.back();
    mie.given.index = GivenIndex::pair;
  }
  const SpectralValue real = light.read(*n, rows["n"].type);
  const SpectralValue imaginary = k ? light.read(*k, rows["k"].type) : SpectralValue{};
  mie.spheres.n = real.value;
  mie.spheres.k = imaginary.value;
  mie.given.n = real.spectrum;
  mie.given.k = imaginary.spectrum;
}

void check_size_parameter(const Node& diameter, const Spheres& spheres, const AtWavelength& light) {
  const double size = largest_size_parameter(spheres);
  const double inner =
      size * std::sqrt(spheres.n * spheres.n + spheres.k * spheres.k) / spheres.medium_index;
  constexpr double least = 1e-6;
  if (size >= least && size <= max_size_parameter && inner <= max_inner_size_parameter) return;
  const std::string limit =
      size < least ? "small for the Mie series, which starts at " + number_text(least)
      : size > max_size_parameter
          ? "large for the Mie series, which ends at " + number_text(max_size_parameter)
          : "large for the Mie series at so high an 'index'";
  diameter.fail(std::string("this 'diameter' ") +
                (spheres.cv > 0 ? "has a tail that reaches" : "gives") + " a size parameter of " +
                rough_text(size, 4) + " at " + number_text(light.wavelength) + " nm. That is too " +
                limit + ". A plain number is in " + light.scenario.length_unit.name +
                ", so write the unit, as in '0.5 um'");
}

/// Microns that were written without their unit can still be within the series' reach.
bool may_be_microns(const Spheres& spheres, const LengthUnit& unit) {
  return unit.in_mm >= 1 && spheres.diameters.size() == 1 && spheres.diameters.front() >= 0.02;
}

std::string diameter_text(const Spheres& spheres, const LengthUnit& unit) {
  return number_text(spheres.diameters.front()) +
         (may_be_microns(spheres, unit) ? " " + unit.name : "");
}

void warn_of_plain_diameter(const Node& node, const Spheres& spheres, const AtWavelength& light) {
  const Node* const given =
      node.kind == Node::Kind::map ? Fields(node, keys::sphere_sizes()).find("mean") : &node;
  const LengthUnit& unit = light.scenario.length_unit;
  if (!given || !is_plain_number(*given) || !may_be_microns(spheres, unit)) return;
  light.context.warn(given->location,
                     "this 'diameter' has no unit, so the spheres are " +
                         rough_text(spheres.diameters.front() * unit.in_mm * 1000) +
                         " um across; write the unit, as in '0.5 um'");
}

std::string sphere_sizes_text(const Mie& mie, const Scenario& scenario) {
  const Spheres& spheres = mie.spheres;
  const bool is_list = mie.given.sizes == GivenSizes::list || spheres.diameters.size() > 1;
  if (!is_list && mie.given.sizes == GivenSizes::one && spheres.cv == 0)
    return diameter_text(spheres, scenario.length_unit);
  MapWriter out(keys::sphere_sizes(), spheres, scenario);
  if (is_list) {
    out.put("values", list_text(spheres.diameters));
    if (!spheres.weights.empty()) out.put("weights", list_text(spheres.weights));
    return out.flow();
  }
  const bool has_sd = mie.given.sizes == GivenSizes::sd;
  out.put("mean", diameter_text(spheres, scenario.length_unit));
  out.put(has_sd ? "sd" : "cv", number_text(has_sd ? mie.given.sd : spheres.cv));
  out.put("distribution", std::string(word_for(spheres.distribution)));
  return out.flow();
}

std::string sphere_index_text(const Mie& mie) {
  const Spheres& spheres = mie.spheres;
  if (mie.given.index == GivenIndex::number) return number_text(spheres.n);
  if (mie.given.index == GivenIndex::pair) return list_text(std::array{spheres.n, spheres.k});
  return "{n: " + spectral_text({spheres.n, mie.given.n}) +
         ", k: " + spectral_text({spheres.k, mie.given.k}) + "}";
}

void warn_of_dependent_scattering(const Node& node, double volume_fraction, Context& context) {
  if (volume_fraction <= 0.05) return;
  context.warn(node.location,
               "with this " + node.label() +
                   " the spheres fill more than 5% of the volume. They are taken to scatter "
                   "independently, which overstates mus and g in so dense a suspension");
}

}  // namespace

Mie read_mie(const Fields& fields, double medium_index, const AtWavelength& light) {
  fields.refuse_conflicts();
  const Node& diameter = fields.require("diameter");
  light.require(fields.require("type"), "a 'phase' of the type mie");
  Mie mie;
  read_sphere_sizes(diameter, light, mie);
  read_sphere_index(fields.require("index"), light, mie);
  if (const Node* medium = fields.find("medium_index"))
    medium_index =
        mie.given.medium_index.emplace(light.read(*medium, fields.type_of("medium_index"))).value;
  mie.spheres.medium_index = medium_index;
  mie.spheres.wavelength = light.wavelength * 1e-6 / light.scenario.length_unit.in_mm;
  if (mie.spheres.n > 1.001 && mie.spheres.n < 1.2 && medium_index > 1.3 && mie.spheres.k == 0) {
    light.context.warn(fields.require("index").location,
                       "'index' is the spheres' own refractive index, and this one is below their "
                       "medium's; if it is the ratio of the two, multiply it by " +
                           number_text(medium_index));
  }
  check_size_parameter(diameter, mie.spheres, light);
  warn_of_plain_diameter(diameter, mie.spheres, light);
  mie.table = light.context.mie_tables.of(mie.spheres);
  return mie;
}

void put_mie(MapWriter& out, const Mie& mie, const Scenario& scenario) {
  out.put("diameter", sphere_sizes_text(mie, scenario));
  out.put("index", sphere_index_text(mie));
  if (mie.given.medium_index) out.put("medium_index", spectral_text(*mie.given.medium_index));
}

const Node* find_amount_of_spheres(const Fields& material) {
  const auto amount_in = [](const Fields& fields) {
    const Node* const count = fields.find("concentration");
    return count ? count : fields.find("volume_fraction");
  };
  const Node* const phase = material.find("phase");
  const Node* const inner =
      phase && phase->kind == Node::Kind::map ? amount_in(Fields(*phase, keys::phase())) : nullptr;
  if (!inner) return amount_in(material);
  for (const char* key : {"mus", "musp", "concentration", "volume_fraction"}) {
    if (const Node* other = material.find(key))
      culprit(*inner, *other)
          .fail("give either " + other->label() + " or the " + inner->label() +
                " in 'phase', not both");
  }
  return inner;
}

double spheres_per_volume(const Node& amount, double value, const MieTable& table,
                          const AtWavelength& light) {
  const LengthUnit& unit = light.scenario.length_unit;
  const bool is_fraction = same_in_any_case(amount.key, "volume_fraction");
  const double count = is_fraction ? value / table.volume : value;
  const std::string advice = "a plain number is per " + unit.name +
                             "^3, so write the unit, as in '0.1 /um^3' or '1e9 /mL'";
  if (!is_fraction && count * table.volume > 1)
    amount.fail("at this 'concentration' the spheres would fill " +
                rough_text(count * table.volume, 3) + " times the whole volume; " + advice);
  if (count * (table.scattering + table.absorption) > largest_magnitude)
    amount.fail("with this " + amount.label() + " the coefficients are too large");
  warn_of_dependent_scattering(amount, is_fraction ? value : count * table.volume, light.context);
  const double rate = count * (table.scattering + table.absorption) / std::min(unit.in_mm, 1.0);
  if (!is_fraction && is_plain_number(amount) && rate > 0 && rate < 1e-4)
    light.context.warn(amount.location,
                       "at this 'concentration' the spheres scatter next to nothing; " + advice);
  return count;
}

std::string amount_text(const GivenOptics& makeup, const Scenario& scenario) {
  if (makeup.amount_key == "volume_fraction") return number_text(makeup.amount);
  return number_text(makeup.amount) + " /" + scenario.length_unit.name + "^3";
}

void warn_of_idle_spheres(const Node& material, Context& context) {
  const Fields fields(material, keys::material(Particle::optical));
  if (fields.find("mus") || fields.find("musp") || find_amount_of_spheres(fields)) return;
  context.warn(material.location,
               "the spheres of " + material.label() +
                   " scatter nothing, because nothing says how many there are; give 'mus', "
                   "'musp', 'concentration' or 'volume_fraction'");
}

void warn_of_given_scattering(const Node& phase, const Mie& mie, const OpticalProperties& optical,
                              Context& context) {
  const MieTable& table = *mie.table;
  if (optical.mus > 0 && table.scattering == 0) {
    context.warn(phase.location,
                 "the 'index' of these spheres is that of the medium around them, so they would "
                 "not scatter at all; give their own index, and not the ratio of the two");
  } else if (optical.mus * table.absorption > 1.01 * optical.mua * table.scattering) {
    context.warn(phase.location,
                 "spheres that scatter so much would absorb more than the material's mua, which "
                 "stays as given; with 'concentration' or 'volume_fraction' in place of 'mus', "
                 "their absorption is added");
  }
}

}  // namespace mcsim::scenario_io
