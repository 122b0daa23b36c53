// The keys at the top of a scenario, and those of its small sections and its sweep.
#include "core/scenario/keys.hpp"

#include "core/scenario/key_binding.hpp"
#include "core/scenario/study.hpp"
#include "mcsim/rng/catalogue.hpp"

namespace mcsim::keys {
namespace {

constexpr std::uint32_t timed_particles = particles::light | particles::xrays;

const Section& cutoff() {
  static const Section rows(
      "cutoff", "Cut-offs",
      {key<&Cutoff::time>("time", quantity(Dimension::time, positive_or_infinite),
                          "A history ends at this time.")
           .only_for(timed_particles, no_speeds)
           .or_at_default()
           .always_written(),
       key<&Cutoff::collisions>("collisions", count(1, max_event_limit),
                                "A history ends after this many collisions.")
           .always_written(),
       key<&Cutoff::reflections>("reflections", count(1, max_event_limit),
                                 "A history ends after this many Fresnel reflections with no "
                                 "collision between them.")
           .always_written()});
  return rows;
}

const Section& roulette() {
  // A float uniform cannot draw a chance much nearer to 0 or 1.
  constexpr Range chances{1e-6, 0.999999};
  static const Section rows(
      "roulette", "Roulette",
      {key<&Roulette::below>(
           "below", number({0, chances.most}),
           "The weight under which roulette is played; at most `survival`. 0 turns it off.")
           .always_written(),
       key<&Roulette::survival>("survival", number(chances),
                                "The chance of going on, with the weight divided by it.")
           .always_written()});
  return rows;
}

Type engine_names() {
  Names names;
  for (const rng::EngineInfo& engine : rng::engines()) names.push_back(engine.name);
  return word(names);
}

Type length_units() {
  Type type = word(Names(length_names.begin(), length_names.end()));
  type.aliases = {"\u00B5m", "\u03BCm"};
  return type;
}

Type watched_results() {
  Type one = string("the name of a result", R"(^(summary\.|tallies\.|detectors(\.|$)))");
  one.examples = {"summary.reflected", "summary.transmitted", "summary.absorbed", "detectors"};
  return either({one, list(one)});
}

Type tally_names(Type tallies) {
  tallies.parts.front().pattern = R"(^(?!detectors$|detector_)[^./\x00-\x1f\x7f]*$)";
  tallies.parts.front().complaint += " The names detectors and detector_* are reserved.";
  return tallies;
}

Type swept_value() {
  Type value = string("a number", R"(^([-+−]?\.?\d|\+?(\.?[iI][nN][fF]|[iI]nfinity)$))");
  value.may_be_number = true;
  return value;
}

Type sweep_forms() {
  static const Section rows(
      "sweep", "Sweep",
      {custom("file", path(), "A CSV table whose rows are one axis, with key paths as headings.")
           .at_most_one(),
       custom("rows", list(map(string("key paths or labels"), text("a value"))),
              "The same table in place.")
           .at_most_one(),
       custom("a key path", either({list(swept_value()), section(sweep_range())}),
              "The values of that key, which are one axis.")
           .any_name()});
  Type axes = section(rows);
  axes.most = max_sweep_axes;
  return either({axes, path()});
}

}  // namespace

const Section& scenario() {
  static const Section rows(
      "scenario", "Top level",
      {key<&Scenario::particle>("particle", word<Particle>(), "What is followed.").always_written(),
       key<&Scenario::histories>(
           "histories", count(1, max_histories),
           "Histories to launch; with `eigenvalue`, those of each generation.")
           .required()
           .or_option("-n"),
       key<&Scenario::batch_size>("batch_size", count(1, max_batch_size),
                                  "Histories in each of the batches that give the standard errors.")
           .by_default("the largest of 1, 2, 5, 10 ... 1e8 that gives 50 batches, or less with "
                       "`until`")
           .always_written(),
       custom<itself<Scenario>>("rng", section(random_numbers()), "The random numbers."),
       custom<itself<Scenario>>("units", section(units()), "The units of plain numbers."),
       custom("wavelengths", series(wavelength(), max_wavelengths),
              "Each is run by itself, along an axis `wavelength`.")
           .by_default("those of any `probe`")
           .only_for(particles::light)
           .nullable()
           .per_case(),
       custom("absorbers", named(section(optical_spectrum()), 0, max_materials),
              "The `mua` of further pure substances, for the `absorbers` of materials.")
           .only_for(particles::light)
           .nullable()
           .per_case(),
       custom<&Scenario::materials>("materials", materials(),
                                    "At least one material, unless a CT scan brings its own."),
       key<&Scenario::doppler>(
           "doppler", flag(),
           "Whether Compton's electrons are bound and moving, which broadens the "
           "scattered energy and leaves vacancies that fluoresce.")
           .only_for(particles::xrays),
       key<&Scenario::bremsstrahlung>(
           "bremsstrahlung", flag(),
           "Whether electrons radiate, at the place where they are set free.")
           .only_for(particles::xrays),
       custom<&Scenario::group_edges>(
           "group_edges", list(quantity(Dimension::photon_energy, not_negative), 2, max_groups + 1),
           "The energies between the groups, each with its unit, which doses need.")
           .by_default("those of a material's `library`")
           .only_for(particles::neutrons)
           .nullable(),
       custom<&Scenario::geometry>("geometry", section(geometry()),
                                   "Where the materials are, and what surrounds them.")
           .required(),
       custom<&Scenario::source>("source", narrow(section(source()), "weight", {Type::Kind::never}),
                                 "Where histories start.")
           .by_default("one with no keys")
           .nullable("sources"),
       // A case has the one that it runs as its `source`.
       custom("sources",
              named(narrow(section(source()), "weight", {Type::Kind::never}), 1, max_sources),
              "In place of `source`. Each runs all the histories, along a `source` axis.")
           .nullable()
           .per_case(),
       custom<&Scenario::detectors>("detectors", named(section(detector()), 0, max_detectors),
                                    "Each takes the histories that leave near it.")
           .nullable(),
       custom("probe", either({path(), section(probe())}),
              "In place of `sources` and `detectors`: those of SNIRF or BIDS files, with their "
              "channels and wavelengths.")
           .only_for(particles::light)
           .nullable()
           .per_case(),
       custom("landmarks", landmarks(),
              "Points of the head, such as Nz, Iz, LPA and RPA. They register a `probe`, and give "
              "the 10-20 positions.")
           .nullable()
           .per_case(),
       key<&Scenario::adjoint>("adjoint", flag(),
                               "Each detector also runs as a source, after the real ones.")
           .only_for(particles::light),
       custom<&Scenario::detector_times>("detector_times", section(axis(AxisKind::t)),
                                         "The bins of the detectors' time-of-flight curves.")
           .by_default("100 up to `cutoff.time`; if that is infinite or swept, one up to 0.1 ps "
                       "and then 20 a decade up to 1 µs")
           .only_for(timed_particles, no_speeds)
           .nullable(),
       key<&Scenario::records>("records", flag(),
                               "Stores each history that `detectors` take; not with `eigenvalue`.")
           .always_written(),
       custom<&Scenario::tallies>("tallies", tally_names(named(section(tally()), 0, max_tallies)),
                                  "What to score beside the summary.")
           .nullable(),
       key<&Scenario::cutoff>("cutoff", section(cutoff()), "Limits at which a history ends."),
       key<&Scenario::roulette>("roulette", section(roulette()),
                                "How histories of low weight end."),
       custom<&Scenario::until>("until", section(until()),
                                "Ends the run at a precision, with `histories` as the cap.")
           .nullable(),
       custom<&Scenario::eigenvalue>("eigenvalue", section(eigenvalue()),
                                     "Makes the run a criticality run.")
           .only_for(particles::neutrons)
           .nullable()
           .written_after("histories"),
       custom<&Scenario::splitting>(
           "splitting", either({word({"auto"}), section(splitting())}),
           "Steers histories to faint results. `auto` aims at those of `until`, or else at the "
           "detectors, point tallies and images, or else at every tally and depth.")
           .nullable()
           .written_after("roulette"),
       key<&Scenario::share_paths>(
           "share_paths", flag(),
           "Whether points of a sweep that differ only in absorption take one walk.")
           .only_for(particles::light),
       custom("sweep", sweep_forms(),
              "Runs many values of some keys. Each entry adds an axis to every result.")
           .nullable()
           .per_case()});
  return rows;
}

Type series(Type item, std::uint64_t most) {
  const Type values = list(item, 1, most);
  return either({values, std::move(item), section(sweep_range())});
}

Type wavelength() { return quantity(Dimension::wavelength, {100, 1e6}); }

const Section& random_numbers() {
  static const Section rows(
      "rng", "Random numbers",
      {key<&Scenario::engine>("engine", engine_names(), "The generator.").always_written(),
       custom<&Scenario::seed>("seed", either({count(0, unlimited), word({"random"})}),
                               "`random` draws a seed, which the result stores.")
           .per_case()});
  return rows;
}

const Section& units() {
  static const Section rows(
      "units", "Units",
      {custom<&Scenario::length_unit, &LengthUnit::name>(
          "length", length_units(), "The length unit of the file and of its results.")});
  return rows;
}

const Section& until() {
  static const Section rows(
      "until", "Until",
      {key<&Until::relative_error>(
           "relative_error",
           number({.least = 0, .most = 1, .excludes_least = true, .excludes_most = true}),
           "The standard error over the value.")
           .advises("0.01 is 1%")
           .required()
           .per_case(),
       custom("of", watched_results(),
              "`summary.NAME`, `tallies.NAME`, `detectors` (all the readings, or a probe's "
              "channels), `detectors.NAME`, "
              "`tallies.detector_times` or `tallies.detector_paths`.")
           .required()
           .per_case(),
       key<&Until::above>("above", number({0, 1}),
                          "Bins below this share of their tally's largest do not count.")
           .always_written()
           .per_case(),
       key<&Until::max_separation>(
           "max_separation", quantity(Dimension::length, not_negative),
           "`detectors` then stands only for those that are at most this far from the source.")
           .per_case()});
  return rows;
}

const Section& eigenvalue() {
  static const Section rows(
      "eigenvalue", "Eigenvalue",
      {key<&Eigenvalue::generations>("generations", count(2, max_generations),
                                     "All of them: at least 2 more than `inactive`.")
           .required(),
       key<&Eigenvalue::inactive>("inactive", count(0, max_generations),
                                  "The first ones, which are not scored.")
           .by_default("a fifth of `generations`")
           .always_written()});
  return rows;
}

const Section& splitting() {
  // There is room for outer edges to be added around the inner ones.
  constexpr Range depths{-2 * largest_magnitude, 2 * largest_magnitude};
  static const Section rows(
      "splitting", "Splitting",
      {custom("toward", watched_results(), "The results to steer toward, named as in `until.of`.")
           .excludes({"z", "importance"}),
       custom<&Splitting::edges>(
           "z", list(quantity(Dimension::length, depths), 1, max_importance_zones + 1),
           "Rising edges of zones of depth, or only the inner ones.")
           .required_unless({"toward"}),
       key<&Splitting::importance>("importance",
                                   list(number({1e-30, 1e30}), 1, max_importance_zones),
                                   "One for each zone, on any scale.")
           .required_unless({"toward"})});
  return rows;
}

const Section& sweep_range() {
  static const Section rows(
      "sweep_range", "Swept range",
      {custom("from", swept_value(), "The first value.").required(),
       custom("to", swept_value(), "The last value.").required(),
       custom("count", count(1, max_cases), "The number of values, with both ends.").required(),
       custom("scale", word({"linear", "log"}), "Equal steps, or equal ratios.")
           .first_by_default()});
  return rows;
}

}  // namespace mcsim::keys
