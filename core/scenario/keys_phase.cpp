// The keys of phase functions, and of the spheres of Mie scattering.
#include "core/scenario/key_binding.hpp"
#include "core/scenario/keys.hpp"

namespace mcsim::keys {
namespace {

Type phase_names() {
  return word({"henyey_greenstein", "two_term", "gegenbauer", "rayleigh", "table", "mie"});
}

/// The words of `type` are in the order of Phase's alternatives.
template <class Alternative>
Types phase_type() {
  return types(Phase(Alternative{}).index());
}

std::vector<Key> analytic_phase_rows() {
  constexpr Range peaked{-0.999, 0.999};
  return {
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
          .required()};
}

std::vector<Key> phase_table_rows() {
  constexpr double angle_tolerance = 1e-4;  // For angles that were converted from radians.
  constexpr std::size_t max_rows = 100'000;
  const auto element = [](std::string_view name, std::string sentence, Names needed) {
    return custom(name, list(number({-any_scale.most, any_scale.most}), 2, max_rows),
                  std::move(sentence))
        .of_types(phase_type<PhaseTable>())
        .needs(std::move(needed));
  };
  return {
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
          .by_default("`s33`, as for spheres")};
}

std::vector<Key> mie_rows() {
  return {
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
          .of_types(phase_type<Mie>())};
}

}  // namespace

const Section& phase() {
  static const Section rows(
      "phase", "Phase function",
      concatenated(
          {{custom("type", phase_names(), "The kind of phase function.").selects().required()},
           analytic_phase_rows(),
           phase_table_rows(),
           mie_rows()}));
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
       custom("sd", length_or_zero(), "The standard deviation of the diameter.").needs({"mean"}),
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

}  // namespace mcsim::keys
