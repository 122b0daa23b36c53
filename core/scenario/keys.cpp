// The keys at the top of a scenario, and those of its tallies and its sweep.
#include "core/scenario/keys.hpp"

#include <deque>

#include "core/scenario/key_binding.hpp"
#include "core/scenario/study.hpp"
#include "mcsim/rng/catalogue.hpp"

namespace mcsim::keys {
namespace {

constexpr std::uint32_t timed_particles = particles::light | particles::xrays;
constexpr std::string_view no_speeds = "whose groups have no speeds";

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

/// The scores for which `is_wanted` holds.
template <class Test>
Types scores_where(Test is_wanted) {
  Types found = 0;
  for (std::size_t row = 0; row < words(Score{}).size(); ++row) {
    if (is_wanted(static_cast<Score>(row))) found |= types(row);
  }
  return found;
}

std::string score_names(Types scores) {
  std::string names;
  for (std::size_t row = 0; row < words(Score{}).size(); ++row) {
    if ((scores & types(row)) != 0)
      names.append(names.empty() ? "`" : ", `").append(words(Score{})[row]).append("`");
  }
  return names;
}

Type score_words() {
  Type type = word<Score>();
  for (std::size_t row = 0; row < type.words.size(); ++row) {
    const ScoreInfo& score = info_of(static_cast<Score>(row));
    std::string meaning = particles_note(score.particles) + score.description;
    if (score.counting != Counting::energy_only) {
      meaning += score.counting == Counting::particles_by_default
                     ? " For X-rays it `counts` particles by default."
                     : " For X-rays it `counts` energy by default.";
    }
    type.meanings.push_back(meaning);
  }
  return type;
}

Type pair_forms() {
  const Type name = text("a name");
  return either({word({"all"}), near_pairs()["max_separation"].type,
                 list(either({name, list(name, 2, 2)})), section(near_pairs())});
}

Type tally_names(Type tallies) {
  tallies.parts.front().pattern = R"(^(?!detectors$|detector_)[^./\x00-\x1f\x7f]*$)";
  tallies.parts.front().complaint += " The names detectors and detector_* are reserved.";
  return tallies;
}

Type edge_of(const AxisInfo& info) {
  const Range range =
      info.greatest > 0 ? Range{0, info.greatest} : (info.may_be_negative ? Range{} : not_negative);
  switch (info.quantity) {
    case AxisInfo::Quantity::length: return quantity(Dimension::length, range);
    case AxisInfo::Quantity::time: return quantity(Dimension::time, range);
    case AxisInfo::Quantity::angle: return quantity(Dimension::angle, range);
    case AxisInfo::Quantity::energy: return quantity(Dimension::photon_energy, range);
    default: return number(range);
  }
}

bool has_edges(const AxisInfo& info) {
  return info.quantity != AxisInfo::Quantity::material &&
         info.quantity != AxisInfo::Quantity::group;
}

std::vector<Key> axis_rows(const Type& edge) {
  return {
      key<&Axis::from>("from", edge, "The low edge of the first bin.").required_unless({"edges"}),
      key<&Axis::to>("to", edge, "The high edge of the last bin.").required_unless({"edges"}),
      key<&Axis::count>("count", count(1, max_axis_bins), "The number of equal bins.")
          .required_unless({"edges"}),
      key<&Axis::edges>("edges", list(edge, 2, max_axis_bins + 1), "Rising edges.")
          .excludes({"from", "to", "count"})};
}

/// A section for each axis. Those whose edges have the same type share one.
class AxisSections {
 public:
  AxisSections() : by_kind_(words(AxisKind{}).size()) {
    for (std::size_t first = 0; first < by_kind_.size(); ++first) {
      const AxisInfo& info = info_of(static_cast<AxisKind>(first));
      if (has_edges(info) && !by_kind_[first]) add(info.name, edge_of(info));
    }
  }

  const Section& operator[](AxisKind kind) const {
    return *by_kind_.at(static_cast<std::size_t>(kind));
  }

 private:
  void add(const std::string& name, const Type& edge) {
    std::vector<std::size_t> kinds;
    std::string title;
    for (std::size_t kind = 0; kind < by_kind_.size(); ++kind) {
      const AxisInfo& info = info_of(static_cast<AxisKind>(kind));
      const Type own = edge_of(info);
      if (!has_edges(info) || own.dimension != edge.dimension || own.range != edge.range) continue;
      kinds.push_back(kind);
      title.append(title.empty() ? "Bins of " : ", ").append(info.name);
    }
    sections_.emplace_back(name + "_axis", title, axis_rows(edge));
    for (const std::size_t kind : kinds) by_kind_[kind] = &sections_.back();
  }

  std::deque<Section> sections_;
  std::vector<const Section*> by_kind_;
};

std::vector<Key> bin_rows() {
  const Type all = shared("all", word({"all"}));
  std::vector<Key> rows;
  for (std::size_t row = 0; row < words(AxisKind{}).size(); ++row) {
    const auto kind = static_cast<AxisKind>(row);
    const AxisInfo& info = info_of(kind);
    std::string sentence = info.description;
    if (const Types unsuited = scores_where([&](Score score) { return !suits(kind, score); }))
      sentence += " Not for " + score_names(unsuited) + ".";
    rows.push_back(
        custom(info.name, has_edges(info) ? section(axis(kind)) : all, sentence)
            .only_for(info.particles, info.quantity == AxisInfo::Quantity::time ? no_speeds : "")
            .excludes(kind == AxisKind::r ? Names{"x", "y"} : Names{})
            .written_after("voxels"));
  }
  rows.push_back(custom("voxels", all, "The grid's own `z`, `y` and `x` bins.")
                     .excludes({"x", "y", "z", "r"}));
  return rows;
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
       custom<&Scenario::materials>("materials", materials(), "At least one material.").required(),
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
           "Importances by depth, for deep penetration. `auto` takes them from a pilot run.")
           .nullable()
           .written_after("roulette"),
       custom("sweep", sweep_forms(),
              "Runs many values of some keys. Each entry adds an axis to every result.")
           .nullable()
           .per_case()});
  return rows;
}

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
              "`summary.NAME`, `tallies.NAME`, `detectors` (all the readings), `detectors.NAME`, "
              "`tallies.detector_times` or `tallies.detector_paths`.")
           .required()
           .per_case(),
       key<&Until::above>("above", number({0, 1}),
                          "Bins below this share of their tally's largest do not count.")
           .always_written()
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
      {custom<&Splitting::edges>(
           "z", list(quantity(Dimension::length, depths), 1, max_importance_zones + 1),
           "Rising edges of the zones, or only the inner ones.")
           .required(),
       key<&Splitting::importance>("importance",
                                   list(number({1e-30, 1e30}), 1, max_importance_zones),
                                   "One for each zone, on any scale.")
           .required()});
  return rows;
}

const Section& tally() {
  static const Section rows(
      "tally", "Tally",
      {key<&Tally::score>("score", score_words(), "What to add up.").selects().required(),
       custom("bins", either({word({"voxels"}), section(bins())}),
              "Its axes, or `voxels` for the grid's own.")
           .by_default("one total"),
       custom("pairs", pair_forms(),
              "The pairs of a source and a detector: a list of `[source, detector]` or of "
              "detectors, or their greatest separation.")
           .of_types(scores_where([](Score score) { return info_of(score).is_replayed; }))
           .first_by_default(),
       custom("counts", word<Counted>(),
              "What it adds up. A score that has no default for this can count only energy.")
           .by_default("by the score")
           .only_for(particles::xrays)
           .written_after("score")});
  return rows;
}

const Section& bins() {
  static const Section rows("bins", "Axes", bin_rows());
  return rows;
}

const Section& axis(AxisKind kind) {
  static const AxisSections sections;
  return sections[kind];
}

const Section& near_pairs() {
  static const Section rows("near_pairs", "Near pairs",
                            {custom("max_separation", quantity(Dimension::length, not_negative),
                                    "Takes the pairs that are at most this far apart.")
                                 .required()});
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

bool suits(AxisKind kind, Score score) {
  return (info_of(kind).events & events::only(info_of(score).event)) != 0;
}

}  // namespace mcsim::keys
