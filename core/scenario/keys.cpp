// The keys at the top of a scenario, and those of its small sections and its sweep.
#include "core/scenario/keys.hpp"

#include "core/scenario/key_binding.hpp"
#include "core/scenario/study.hpp"
#include "mcsim/rng/catalogue.hpp"

namespace mcsim::keys {
namespace {

const Section& cutoff() {
  static const Section rows(
      "cutoff", "Cut-offs",
      {key<&Cutoff::time>(
           "time", quantity(Dimension::time, positive_or_infinite),
           "The time of flight at which a history ends. Neutrons in groups have no time.")
           .always_written(),
       key<&Cutoff::collisions>("collisions", count(1, max_event_limit),
                                "The number of collisions after which a history ends.")
           .always_written(),
       key<&Cutoff::reflections>("reflections", count(1, max_event_limit),
                                 "The number of Fresnel reflections in a row, with no collision "
                                 "between them, after which a history ends.")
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
           "A history whose weight falls below this value plays roulette, which ends it at random. "
           "The value cannot exceed `survival`, and 0 turns roulette off.")
           .always_written(),
       key<&Roulette::survival>("survival", number(chances),
                                "The chance that a history survives roulette. A survivor's weight "
                                "is divided by this chance.")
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

/// A source that is no part of a mix, and so has no weight.
Type whole_source() { return narrow(section(source()), "weight", {Type::Kind::never}); }

Type swept_value() {
  Type value = string("a number", R"(^([-+−]?\.?\d|\+?(\.?[iI][nN][fF]|[iI]nfinity)$))");
  value.may_be_number = true;
  return value;
}

Type sweep_forms() {
  static const Section rows(
      "sweep", "Sweep",
      {custom("file", path(),
              "A CSV table whose headings are key paths. Each row is one set of values, and the "
              "rows make one axis of the results.")
           .at_most_one(),
       custom("rows", list(map(string("key paths or labels"), text("a value"))),
              "A table of values written in the scenario. Each row maps key paths or labels to "
              "values, and the rows make one axis of the results.")
           .at_most_one(),
       custom("a key path", either({list(swept_value()), section(sweep_range())}),
              "The values to give the key that has this path, such as `materials.tissue.mua`. They "
              "make one axis of the results.")
           .any_name()});
  Type axes = section(rows);
  axes.most = max_sweep_axes;
  return either({axes, path()});
}

}  // namespace

const Section& scenario() {
  static const Section rows(
      "scenario", "Top level",
      {key<&Scenario::particle>("particle", word<Particle>(),
                                "The kind of particle to simulate: light (`optical`), X-rays and "
                                "gamma rays (`xray`), or neutrons.")
           .always_written(),
       key<&Scenario::histories>(
           "histories", count(1, max_histories),
           "The number of particles to launch from each source. With `until` it is the most that "
           "may run, and with `eigenvalue` it is the number in each generation.")
           .required()
           .or_option("-n"),
       key<&Scenario::batch_size>("batch_size", count(1, max_batch_size),
                                  "The number of histories in a batch. Standard errors are worked "
                                  "out from how much the batches differ.")
           .by_default("the largest of 1, 2, 5, 10 ... 1e8 that gives 50 batches, or less with "
                       "`until` or steering")
           .always_written(),
       custom<itself<Scenario>>("rng", section(random_numbers()),
                                "The random number generator and its seed."),
       custom<itself<Scenario>>("units", section(units()),
                                "The unit of the lengths that are written without one."),
       custom("wavelengths", series(wavelength(), max_wavelengths),
              "The wavelengths to simulate. Every result gains an axis `wavelength`.")
           .by_default("the wavelengths of the `probe`, if there is one")
           .only_for(particles::light)
           .nullable()
           .per_case(),
       custom<&Scenario::emission_wavelengths>(
           "emission_wavelengths", either({wavelength(), section(emission_wavelengths())}),
           "The wavelength at which fluorophores emit, or bins for their whole spectra. Emitted "
           "light sees every material as it is at that wavelength, or at the middle of its bin.")
           .by_default("bins that cover each fluorophore's `spectrum`, if there is one")
           .only_for(particles::light)
           .nullable(),
       custom("absorbers", named(section(optical_spectrum()), 0, max_materials),
              "Your own absorbing substances, each with the spectrum of its `mua` when pure. A "
              "material can then list them in its `absorbers`.")
           .only_for(particles::light)
           .nullable()
           .per_case(),
       custom<&Scenario::nuclear_data>(
           "nuclear_data", path(),
           "The library from which materials of `nuclides` are read: "
           "OpenMC's `cross_sections.xml`, or a folder of its HDF5 files.")
           .by_default("the variable `OPENMC_CROSS_SECTIONS`")
           .only_for(particles::neutrons)
           .nullable(),
       key<&Scenario::probability_tables>(
           "probability_tables", flag(),
           "Whether cross sections in the unresolved range of resonances are drawn from the "
           "library's probability tables. With `false` they are the smooth means.")
           .only_for(particles::neutrons),
       custom<&Scenario::materials>("materials", materials(),
                                    "The materials, under names that you choose. A scenario needs "
                                    "at least one, unless a CT scan brings its own."),
       key<&Scenario::doppler>(
           "doppler", flag(),
           "Whether Compton scattering takes electrons to be bound and moving. That broadens the "
           "scattered energy, and leaves vacancies that fluoresce.")
           .only_for(particles::xrays),
       key<&Scenario::bremsstrahlung>(
           "bremsstrahlung", flag(),
           "Whether the electrons that photons set free emit bremsstrahlung. It starts at the "
           "place where they were set free.")
           .only_for(particles::xrays),
       custom<&Scenario::group_edges>(
           "group_edges", list(quantity(Dimension::photon_energy, not_negative), 2, max_groups + 1),
           "The energies that bound the neutron groups, each written with its unit. There is one "
           "more than there are groups. Tallies of dose need them.")
           .by_default("the edges in a material's `library`")
           .only_for(particles::neutrons)
           .nullable(),
       custom<&Scenario::geometry>(
           "geometry", section(geometry()),
           "The geometry says where each material is, and what surrounds them.")
           .required(),
       custom<&Scenario::source>("source", whole_source(),
                                 "The source says where histories start, and in which directions.")
           .by_default("a pencil beam from the origin along +z")
           .nullable("sources"),
       // Each case holds the source that it runs in `source`, so these need no comparing.
       custom("sources", named(whole_source(), 1, max_sources),
              "Several sources, under names that you choose, in place of `source`. Each source "
              "runs all the histories separately, and the results gain an axis `source`.")
           .nullable()
           .per_case(),
       custom<&Scenario::detectors>(
           "detectors", named(section(detector()), 0, max_detectors),
           "The detectors, under names that you choose. Each one collects the histories that leave "
           "the geometry through its patch of the surface.")
           .nullable(),
       custom("probe", either({path(), section(probe())}),
              "An fNIRS probe, which takes the place of `sources` and `detectors`. Its optodes, "
              "channels and wavelengths can come from a SNIRF file or from BIDS tables.")
           .only_for(particles::light)
           .nullable()
           .per_case(),
       custom("landmarks", landmarks(),
              "Named points of the head, such as Nz, Iz, LPA and RPA. mcsim uses them to fit a "
              "`probe` to the head, and to find the 10-20 positions.")
           .nullable()
           .per_case(),
       key<&Scenario::adjoint>("adjoint", flag(),
                               "Whether each detector is also run as a source. These sources "
                               "follow the real ones along the axis `source`.")
           .only_for(particles::light),
       custom<&Scenario::detector_times>("detector_times", section(axis(AxisKind::t)),
                                         "The time bins of each detector's time-of-flight curve.")
           .by_default("100 bins up to `cutoff.time`; if that is infinite or swept, one bin up to "
                       "0.1 ps and then 20 in each decade up to 1 µs, or for neutrons up to 1 s")
           .nullable(),
       key<&Scenario::records>("records", flag(),
                               "Whether the result stores a record of every history that a "
                               "detector collects. A run with `eigenvalue` cannot store records.")
           .always_written(),
       custom<&Scenario::tallies>("tallies", tally_names(named(section(tally()), 0, max_tallies)),
                                  "The quantities to measure, under names that you choose. Every "
                                  "run also gives a summary of where the launched weight went.")
           .nullable(),
       key<&Scenario::cutoff>("cutoff", section(cutoff()),
                              "Limits on a history's time, collisions and reflections. A history "
                              "that reaches one of them ends."),
       key<&Scenario::roulette>("roulette", section(roulette()),
                                "The settings of Russian roulette, which ends histories of low "
                                "weight at random and leaves every mean the same."),
       custom<&Scenario::until>(
           "until", section(until()),
           "The precision at which the run stops. `histories` is then the most that may run.")
           .nullable(),
       custom<&Scenario::eigenvalue>(
           "eigenvalue", section(eigenvalue()),
           "The generations of a criticality run, which finds the multiplication factor k.")
           .only_for(particles::neutrons)
           .nullable()
           .written_after("histories"),
       custom<&Scenario::splitting>(
           "splitting", either({word({"auto"}), section(splitting())}),
           "Steers histories toward faint results, by splitting and roulette. `auto` steers toward "
           "what `until` watches. Without `until` it steers toward the detectors, point tallies "
           "and images, and without those toward every tally and depth.")
           .nullable()
           .written_after("roulette"),
       key<&Scenario::share_paths>(
           "share_paths", flag(),
           "Whether cases that differ only in absorption are all worked out from the same paths. "
           "That is faster, and their errors then move together.")
           .only_for(particles::light),
       custom("sweep", sweep_forms(),
              "Runs the scenario at many values of some of its keys. Each entry adds an axis to "
              "every result.")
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
      {key<&Scenario::engine>("engine", engine_names(), "The random number generator.")
           .always_written(),
       custom<&Scenario::seed>("seed", either({count(0, unlimited), word({"random"})}),
                               "The seed, which fixes all the random numbers of the run. `random` "
                               "draws a new seed, and the result stores it.")
           .per_case()});
  return rows;
}

const Section& units() {
  static const Section rows(
      "units", "Units",
      {custom<&Scenario::length_unit, &LengthUnit::name>(
          "length", length_units(),
          "The unit of every length that is written without one, and of the lengths in the "
          "results. Coefficients such as `mua` are in its inverse.")});
  return rows;
}

const Section& until() {
  static const Section rows(
      "until", "Until",
      {key<&Until::relative_error>(
           "relative_error",
           number({.least = 0, .most = 1, .excludes_least = true, .excludes_most = true}),
           "The precision to reach, as the standard error divided by the value.")
           .advises("0.01 is 1%")
           .required()
           .per_case(),
       custom("of", watched_results(),
              "The results that must reach the precision. Each is `summary.NAME`, `tallies.NAME`, "
              "`detectors.NAME`, `tallies.detector_times` or `tallies.detector_paths`. `detectors` "
              "stands for all the readings, or for a probe's channels.")
           .required()
           .per_case(),
       key<&Until::above>("above", number({0, 1}),
                          "A bin need not reach the precision if its value is below this share of "
                          "the largest in its tally.")
           .always_written()
           .per_case(),
       key<&Until::max_separation>("max_separation", length_or_zero(),
                                   "With this key, `detectors` in `of` stands only for the "
                                   "detectors that are at most this far from the source.")
           .per_case()});
  return rows;
}

const Section& eigenvalue() {
  static const Section rows(
      "eigenvalue", "Eigenvalue",
      {key<&Eigenvalue::generations>("generations", count(2, max_generations),
                                     "The number of generations, the inactive ones included. It "
                                     "must be at least 2 more than `inactive`.")
           .required(),
       key<&Eigenvalue::inactive>("inactive", count(0, max_generations),
                                  "The number of generations at the start that are not scored, "
                                  "while the fission source settles.")
           .by_default("a fifth of `generations`")
           .always_written()});
  return rows;
}

const Section& splitting() {
  // There is room for outer edges to be added around the inner ones.
  constexpr Range depths{-2 * largest_magnitude, 2 * largest_magnitude};
  static const Section rows(
      "splitting", "Splitting",
      {custom("toward", watched_results(),
              "The results to steer histories toward. They are named as in `until.of`.")
           .excludes({"z", "importance"}),
       custom<&Splitting::edges>(
           "z", list(quantity(Dimension::length, depths), 1, max_importance_zones + 1),
           "The depths that divide the geometry into zones of importance, in rising order. The two "
           "outer edges may be left out.")
           .required_unless({"toward"}),
       key<&Splitting::importance>("importance",
                                   list(number({1e-30, 1e30}), 1, max_importance_zones),
                                   "The importance of each zone, on any scale. Histories split as "
                                   "they enter a more important zone.")
           .required_unless({"toward"})});
  return rows;
}

const Section& sweep_range() {
  static const Section rows(
      "sweep_range", "Swept range",
      {custom("from", swept_value(), "The first value of the range.").required(),
       custom("to", swept_value(), "The last value of the range.").required(),
       custom("count", count(1, max_cases), "The number of values, with both ends counted.")
           .required(),
       custom("scale", word({"linear", "log"}),
              "With `linear` the values have equal steps, and with `log` they have equal ratios.")
           .first_by_default()});
  return rows;
}

}  // namespace mcsim::keys
