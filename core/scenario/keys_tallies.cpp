// The keys of tallies and their bins.
#include <bit>
#include <deque>

#include "core/scenario/key_binding.hpp"
#include "core/scenario/keys.hpp"

namespace mcsim::keys {
namespace {

/// The scores for which `is_wanted` holds.
Types scores_where(const std::function<bool(Score)>& is_wanted) {
  Types found = 0;
  for (std::size_t row = 0; row < words(Score{}).size(); ++row) {
    if (is_wanted(static_cast<Score>(row))) found |= types(row);
  }
  return found;
}

bool is_of_light_leaving(Score score) {
  return score == Score::image || info_of(score).event == EventKind::exit;
}

std::string score_names(Types scores) {
  std::string names;
  for (std::size_t row = 0; row < words(Score{}).size(); ++row) {
    if ((scores & types(row)) != 0)
      names.append(names.empty() ? "`" : ", `").append(words(Score{})[row]).append("`");
  }
  return names;
}

/// Names the scores that can have this axis, or those that cannot if they are fewer.
std::string scores_note(AxisKind kind) {
  const Types suited = scores_where([&](Score score) { return suits(kind, score); });
  const Types unsuited = scores_where([&](Score score) { return !suits(kind, score); });
  if (unsuited == 0) return "";
  if (std::popcount(suited) < std::popcount(unsuited))
    return " Only these scores can have this axis: " + score_names(suited) + ".";
  return " These scores cannot have this axis: " + score_names(unsuited) + ".";
}

Type score_words() {
  Type type = word<Score>();
  for (std::size_t row = 0; row < type.words.size(); ++row) {
    const ScoreInfo& score = info_of(static_cast<Score>(row));
    std::string meaning = particles_note(score.particles) + score.description;
    if (has_choice_of_counts(score)) {
      meaning += score.counting == Counting::particles_by_default
                     ? " With X-rays, `counts` is `particles` by default."
                     : " With X-rays, `counts` is `energy` by default.";
    }
    type.meanings.push_back(meaning);
  }
  return type;
}

Type pair_forms() {
  const Type name = text("a name");
  return either({word({"all", "channels"}), near_pairs()["max_separation"].type,
                 list(either({name, list(name, 2, 2)})), section(near_pairs())});
}

Type edge_of(const AxisInfo& info) {
  Range range = info.may_be_negative ? Range{} : not_negative;
  if (info.greatest > 0) range = {info.may_be_negative ? -info.greatest : 0, info.greatest};
  switch (info.quantity) {
    case AxisInfo::Quantity::length: return quantity(Dimension::length, range);
    case AxisInfo::Quantity::time: return quantity(Dimension::time, range);
    case AxisInfo::Quantity::angle:
    case AxisInfo::Quantity::azimuth: return quantity(Dimension::angle, range);
    case AxisInfo::Quantity::energy: return quantity(Dimension::photon_energy, range);
    default: return number(range);
  }
}

bool has_edges(const AxisInfo& info) { return info.quantity < AxisInfo::Quantity::material; }

std::vector<Key> axis_rows(const Type& edge) {
  return {
      key<&Axis::from>("from", edge, "The low edge of the first bin.").required_unless({"edges"}),
      key<&Axis::to>("to", edge, "The high edge of the last bin.").required_unless({"edges"}),
      key<&Axis::count>("count", count(1, max_axis_bins),
                        "The number of bins of equal width between `from` and `to`.")
          .required_unless({"edges"}),
      key<&Axis::edges>(
          "edges", list(edge, 2, max_axis_bins + 1),
          "The edges of the bins, in rising order. There is one more edge than there are bins.")
          .excludes({"from", "to", "count"}),
      custom("scale", word({"linear", "log"}),
             "With `log`, the `count` bins have equal ratios in place of equal widths.")
          .first_by_default()
          .excludes({"edges"})};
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

Type all_bins() { return shared("all", word({"all"})); }

Names axes_excluded_by(AxisKind kind) {
  if (kind == AxisKind::r) return {"x", "y"};
  return kind == AxisKind::element ? Names{"x", "y", "z", "r", "elements"} : Names{};
}

/// A key for each row of the table of axes.
std::vector<Key> filter_rows() {
  std::vector<Key> rows;
  for (std::size_t row = 0; row < words(AxisKind{}).size(); ++row) {
    const auto kind = static_cast<AxisKind>(row);
    const AxisInfo& info = info_of(kind);
    rows.push_back(custom(info.name, has_edges(info) ? section(axis(kind)) : all_bins(),
                          info.description + scores_note(kind))
                       .only_for(info.particles)
                       .excludes(axes_excluded_by(kind))
                       .written_after("voxels"));
  }
  return rows;
}

/// The keys of `bins` that the table of axes does not have.
std::vector<Key> other_bin_rows() {
  const auto modulation = [](std::string_view name, Type value, const char* sentence) -> Key {
    return custom(name, series(std::move(value), max_modulations), sentence)
        .only_for(particles::light);
  };
  return {
      modulation("frequency", quantity(Dimension::frequency, {0, 1e7}),
                 "The frequencies at which the source is modulated. The tally's value is then an "
                 "amplitude, and its phase is in `lag`."),
      modulation("delay", quantity(Dimension::time, not_negative),
                 "The delays at which to give the field autocorrelation, as in DCS. Each weight is "
                 "multiplied by its autocorrelation, and `g1` holds the normalised sum."),
      modulation(
          "fx", quantity(Dimension::inverse_length, not_negative),
          "The spatial frequencies of stripes of light, as in SFDI. They are in cycles per unit "
          "length along x."),
      custom(
          "arrival", section(axis(AxisKind::t)),
          "Gates of the time at which light reaches the detector. Only a `jacobian` can have them.")
          .only_for(particles::light),
      custom(
          "scatter", all_bins(),
          "One bin for each kind of photon in an `image`: primary, compton, rayleigh and multiple.")
          .only_for(particles::xrays),
      custom("nuclide", either({all_bins(), list(text("a nuclide or an element"))}),
             "One bin for each of these nuclides or elements, or for all that the materials "
             "have. Only a `reaction_rate` can have them.")
          .only_for(particles::neutrons),
      custom("stokes", all_bins(),
             "One bin for each Stokes parameter of the light that leaves: I, Q, U and V.")
          .only_for(particles::light),
      custom("stokes_in", all_bins(),
             "With `polarization: mueller`, one bin for each Stokes parameter of the "
             "source. A tally that has `stokes` bins or an analyser then has these too.")
          .only_for(particles::light),
      custom("voxels", all_bins(),
             "One bin for each voxel of the geometry's grid, along the axes `z`, `y` and `x`.")
          .excludes({"x", "y", "z", "r"}),
      custom("elements", all_bins(),
             "One bin for each tetrahedron. This is another name for `element`.")
          .excludes({"x", "y", "z", "r"})};
}

}  // namespace

const Section& tally() {
  static const Section rows(
      "tally", "Tally",
      {key<&Tally::score>("score", score_words(), "The quantity that the tally adds up.")
           .selects()
           .required(),
       custom("bins", either({word({"voxels", "elements"}), section(bins())}),
              "The axes along which the tally is divided into bins. `voxels` or `elements` gives "
              "one bin for each voxel or tetrahedron of the geometry.")
           .by_default("one bin for the whole geometry"),
       custom("at", either({list(point(), 1, max_tally_points), point()}),
              "The points at which to estimate the score, which make an axis `at`. The tally can "
              "then have bins only of time, energy, group, band, frequency or delay.")
           .of_types(scores_where(has_points)),
       custom("response",
              either({path(), list(number(any_scale), 1, max_groups), section(response())}),
              "A response function, by which each particle is weighted according to its energy. "
              "Give a table of energies and values, or for neutrons in groups a value for each.")
           .of_types(types(Score::fluence, Score::response, Score::image))
           .required(types(Score::response))
           .only_for(particles::xrays | particles::neutrons, "which has no energies"),
       custom("reaction", text("a reaction"),
              "The reaction to count: `total`, `scatter`, `elastic`, `absorption`, `capture`, "
              "`fission`, `nu_fission`, a name such as `\"(n,2n)\"`, or an MT number.")
           .of_types(types(Score::reaction_rate))
           .required()
           .only_for(particles::neutrons),
       key<&Tally::irradiation>("irradiation", word<Irradiation>(),
                                "The side from which the person is exposed, as in ICRP 116: front, "
                                "back, left, right, all round, or all directions.")
           .of_types(types(Score::effective_dose)),
       custom("panel", section(panel()), "The flat detector that takes the image.")
           .of_types(types(Score::image))
           .only_for(particles::xrays, "which takes a 'camera'"),
       custom("camera", section(camera()), "The camera that takes the image.")
           .of_types(types(Score::image))
           .only_for(particles::light),
       custom("analyzer", either(stokes_forms()),
              "An ideal polariser that the light passes before it is scored. Give the Stokes "
              "vector that it passes, or its angle.")
           .of_types(scores_where(is_of_light_leaving))
           .nullable()
           .only_for(particles::light),
       key<&Tally::basis>(
           "basis", word<Basis>(),
           "What Stokes vectors refer to. `meridian` is the plane of each ray and the z axis. `xy` "
           "is the x and y behind a lens that gathers the rays, or a camera's own `u` and `v`.")
           .by_default("`xy` for a camera or an analyser, and else `meridian`")
           .of_types(scores_where(is_of_light_leaving))
           .only_for(particles::light),
       key<&Tally::crystal>(
           "in", text("the name of a material or a region"),
           "The region or the material that acts as the detector. A pulse is all the energy that "
           "one history leaves there. If both have this name, the region is meant.")
           .of_types(types(Score::pulse_height))
           .required(),
       custom("fwhm",
              either({quantity(Dimension::photon_energy, not_negative), section(broadening())}),
              "The full width at half maximum of a Gaussian that broadens each pulse.")
           .of_types(types(Score::pulse_height)),
       key<&Tally::radius>(
           "radius", positive_length(),
           "The radius of the sphere about each point of `at`, over which the fluence is averaged.")
           .of_types(types(Score::fluence))
           .only_for(particles::light)
           .by_default("none")
           .needs({"at"}),
       custom("derivatives", either({list(word<Coefficient>(), 0, 2), word<Coefficient>()}),
              "The coefficients by which to differentiate the tally. The result then holds the "
              "derivative by that coefficient of each material.")
           .of_types(scores_where([](Score score) { return !info_of(score).is_replayed; }))
           .only_for(particles::light),
       key<&Tally::of>("of", word<Coefficient>(),
                       "The coefficient to which the Jacobian gives the reading's sensitivity.")
           .of_types(types(Score::jacobian))
           .only_for(particles::light),
       custom("pairs", pair_forms(),
              "The pairs of a source and a detector that get a Jacobian. Give a list of `[source, "
              "detector]`, a list of detectors if there is one source, or the greatest separation "
              "of a pair.")
           .of_types(scores_where([](Score score) { return info_of(score).is_replayed; }))
           .by_default("a probe's `channels`, or else `all`"),
       custom("counts", word<Counted>(),
              "Whether the tally adds up energy or the number of photons. Absorption, doses and "
              "pulse heights have no such choice.")
           .by_default("depends on the score")
           .only_for(particles::xrays)
           .written_after("score")});
  return rows;
}

const Section& bins() {
  static const Section rows("bins", "Axes", concatenated({filter_rows(), other_bin_rows()}));
  return rows;
}

const Section& axis(AxisKind kind) {
  static const AxisSections sections;
  return sections[kind];
}

const Section& near_pairs() {
  static const Section rows("near_pairs", "Near pairs",
                            {custom("max_separation", length_or_zero(),
                                    "The greatest distance between a source and a detector for "
                                    "which their pair gets a Jacobian.")
                                 .required()});
  return rows;
}

bool has_points(Score score) {
  return score == Score::fluence || (info_of(score).folding != Folding::none &&
                                     score != Score::heating && score != Score::reaction_rate);
}

bool suits(AxisKind kind, Score score) {
  if (score == Score::image && kind != AxisKind::region &&
      info_of(kind).rank < info_of(AxisKind::energy).rank)
    return true;
  if (info_of(score).is_apart) return kind == AxisKind::energy;
  if (info_of(score).is_at_any_face) return kind != AxisKind::angle && kind != AxisKind::azimuth;
  return (info_of(kind).events & events::only(info_of(score).event)) != 0;
}

}  // namespace mcsim::keys
