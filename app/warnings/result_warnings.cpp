#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "app/log.hpp"
#include "app/text.hpp"
#include "app/warnings/geometry_facts.hpp"
#include "app/warnings/tally_hits.hpp"
#include "app/warnings/warnings.hpp"
#include "core/io/result_file.hpp"
#include "core/io/tally_reader.hpp"
#include "core/kernel/tally/summary.hpp"
#include "core/results/light_bins.hpp"
#include "core/scenario/probe.hpp"
#include "core/scenario/steering.hpp"

namespace mcsim::app {
namespace {

/// The things that have one fault, gathered over the cases.
class Findings {
 public:
  void add(std::uint64_t case_number, const std::string& key) {
    cases_.insert(case_number);
    if (keys_.size() < most_keys && known_.insert(key).second) keys_.push_back(key);
  }

  void log(const Scenario& study, const std::string& fault, const std::string& advice) const {
    if (keys_.empty()) return;
    const std::size_t others = cases_.size() - 1;
    const std::string where =
        case_count(study) == 1
            ? ""
            : fmt::format(" (at {}{})", case_name(study, *cases_.begin()),
                          others > 0 ? ", and in " + format_count(others) + " more" : "");
    log_warning(fmt::format("{}{}: {}{}. {}", join_first(keys_),
                            keys_.size() == most_keys ? " at least" : "", fault, where, advice));
  }

 private:
  static constexpr std::size_t most_keys = 1000;

  std::vector<std::string> keys_;
  std::set<std::string> known_;
  std::set<std::uint64_t> cases_;
};

/// Reads a complete result, looks for each kind of fault in every case, and then logs each kind
/// once.
class ResultReview {
 public:
  ResultReview(const Scenario& study, std::filesystem::path file, ResultOverview overview)
      : study_(study),
        file_(std::move(file)),
        overview_(std::move(overview)),
        sources_(source_count(study)),
        taken_(overview_.cases.size()) {}

  void run() {
    for (std::size_t index = 0; index < study_.tallies.size(); ++index) {
      if (study_.tallies[index].score != Score::jacobian) scan(index);
    }
    for (std::uint64_t number = 0; number < overview_.cases.size(); ++number) {
      judge_arrival(number);
      judge_exits(number);
      judge_dyes(number);
      if (number % sources_ != 0 || study_.detectors.empty()) continue;
      judge_detectors(number);
      judge_pairs(number);
    }
    log();
  }

 private:
  /// Making a point takes time, so this is asked only where a number is in doubt.
  const PointMaterials& materials_at(std::uint64_t number) {
    const std::uint64_t point = number / sources_;
    if (!materials_ || point != point_)
      materials_.emplace(point == 0 ? study_ : case_of(study_, point * sources_), facts_);
    point_ = point;
    return *materials_;
  }

  const Source& source_at(std::uint64_t number) {
    const Scenario& scenario = materials_at(number).scenario;
    return scenario.sources.empty() ? scenario.source : scenario.sources[number % sources_].source;
  }

  [[nodiscard]] std::string source_key(std::uint64_t number) const {
    return study_.sources.empty() ? "source" : "sources." + study_.sources[number % sources_].name;
  }

  [[nodiscard]] double summary_at(std::uint64_t number, std::uint32_t bin) const {
    return overview_.cases[number].summary[bin].value;
  }

  [[nodiscard]] double emitted_in(std::uint64_t number) const {
    const auto produced = std::ranges::find(overview_.summary, "produced", &SummaryEntry::name);
    if (study_.particle != Particle::optical || produced == overview_.summary.end()) return 0;
    return overview_.cases[number].summary[produced - overview_.summary.begin()].value;
  }

  [[nodiscard]] bool has_emitted(std::uint64_t number) const { return emitted_in(number) > 0; }

  /// Reads no more of a case than it takes to find enough hits, unless its exits must be added up.
  void scan(std::size_t index) {
    const Tally& tally = study_.tallies[index];
    const TallyParts parts(tally, study_.particle);
    const std::uint64_t bins = static_cast<std::uint64_t>(tally.bins()) *
                               (tally.score == Score::reading ? study_.detectors.size() : 1);
    const bool integrates = is_of_exits(tally) && takes_all_light(tally) &&
                            !std::holds_alternative<LayerStack>(study_.geometry.shape);
    const bool is_spectrum = has_axis(tally, AxisKind::emission_wavelength);
    const bool has_emission = is_fluorescent(study_) &&
                              (is_spectrum || has_axis(tally, AxisKind::band)) &&
                              is_unfiltered(tally);
    const Output output = integrates || has_emission || tally.reads_polarisation()
                              ? output_of(tally, study_.source)
                              : Output{};
    const LightBins light(study_, output);
    TallyTotals totals(parts.count);
    std::uint64_t next = 0;
    scan_tally(file_, tally.name, [&](const TallyBlock& block) {
      while (next < block.end()) {
        const std::uint64_t number = next / bins, bin = next % bins;
        if (const double value = block.values[next - block.first];
            value != 0 && light.is_intensity(bin)) {
          const double hits = hits_behind(value, block.errors[next - block.first]);
          totals.add_hits(parts.of(bin), hits);
          if (is_spectrum || light.is_emitted(bin)) totals.emitted_hits += hits;
          if (integrates) totals.integral += value * size_of_bin(output, bin);
        }
        const bool wants_emission = has_emission && totals.emitted_hits < enough_hits;
        next = totals.wanting > 0 || wants_emission || integrates ? next + 1 : (number + 1) * bins;
        if (next % bins != 0) continue;
        if (totals.wanting > 0) judge_hits(number, tally, parts, totals.hits);
        if (wants_emission && (totals.wanting < parts.count || totals.emitted_hits == 0))
          judge_emission(number, tally, totals.emitted_hits);
        if (integrates) note_exits(number, tally, totals.integral);
        totals = TallyTotals(parts.count);
      }
      return next;
    });
  }

  [[nodiscard]] Output output_of(const Tally& tally, const Source& source) const {
    Scenario alone;
    alone.particle = study_.particle;
    alone.length_unit = study_.length_unit;
    alone.materials = study_.materials;
    // A dye would make the quantum finer than `note_exits` takes it to be.
    for (Material& material : alone.materials) material.fluorophore.reset();
    if (tally.score == Score::reading) alone.detectors = study_.detectors;
    alone.geometry.regions = study_.geometry.regions;
    alone.source = source;
    alone.tallies = {tally};
    return describe_outputs(alone).tallies.front();
  }

  void judge_hits(std::uint64_t number, const Tally& tally, const TallyParts& parts,
                  const std::vector<double>& hits) {
    const std::string key = "tallies." + tally.name;
    if (std::ranges::max(hits) == 0) {
      if (materials_at(number).can_score(tally)) unhit_.add(number, key);
      return;
    }
    for (std::uint64_t part = 0; part < parts.count; ++part) {
      if (hits[part] >= enough_hits) continue;
      if (hits[part] == 0 && !can_score_in(materials_at(number), tally, parts, part)) continue;
      std::string name = key;
      if (parts.kind == TallyParts::by_material) name += " (" + study_.materials[part].name + ")";
      if (parts.kind == TallyParts::by_place) name += " (" + place_name(tally, part) + ")";
      if (parts.kind == TallyParts::by_point) name += fmt::format(" (at {})", part);
      (hits[part] == 0 ? unhit_ : barely_hit_).add(number, name);
    }
  }

  /// Whether it is no reading, or some detector's filter passes fluorescence.
  [[nodiscard]] bool is_unfiltered(const Tally& tally) const {
    return tally.score != Score::reading ||
           std::ranges::any_of(study_.detectors,
                               [](const Detector& one) { return one.band != Band::excitation; });
  }

  /// The many hits of the source's own light must not hide that the fluorescence had few.
  void judge_emission(std::uint64_t number, const Tally& tally, double hits) {
    if (!has_emitted(number)) return;
    const Geometry& geometry = materials_at(number).scenario.geometry;
    const bool is_shut_in =
        (is_of_exits(tally) && !has_face_across_z(geometry)) ||
        (tally.score == Score::transmittance && materials_at(number).is_opaque());
    // The emitted light may be absorbed nowhere.
    if (hits == 0 && (is_shut_in || tally.score == Score::absorption)) return;
    (hits == 0 ? unhit_ : barely_hit_).add(number, "tallies." + tally.name + " (emission)");
  }

  /// A dye that was given no strength, as at the start of a sweep, is expected to stay dark.
  void judge_dyes(std::uint64_t number) {
    // Emission is summed along flights, and absorption only where a history happens to collide.
    const Estimate absorbed = overview_.cases[number].summary[summary::absorbed];
    if (emitted_in(number) > 1.2 * absorbed.value + 5 * absorbed.error)
      unabsorbed_.add(number, "summary.absorbed");
    if (!is_fluorescent(study_) || has_emitted(number)) return;
    const PointMaterials& materials = materials_at(number);
    for (std::size_t index = 0; index < materials.inside.size(); ++index) {
      const Material& material = materials.scenario.materials[index];
      if (materials.emits(material))
        (materials.inside[index] ? unlit_ : unplaced_)
            .add(number, "materials." + material.name + ".fluorophore");
    }
  }

  static bool can_score_in(const PointMaterials& materials, const Tally& tally,
                           const TallyParts& parts, std::uint64_t part) {
    if (parts.kind == TallyParts::by_material) return materials.scoring(tally)[part];
    if (parts.kind == TallyParts::by_point) return materials.scatters;
    // Where nothing scatters, a place beside the beam is truly dark.
    const bool is_depth = tally.axes.back().kind == AxisKind::z &&
                          std::holds_alternative<LayerStack>(materials.scenario.geometry.shape);
    return (materials.scatters || is_depth) &&
           bin_holds(materials.scenario.geometry, tally, part, materials.scoring(tally));
  }

  /// Tallies of one score may overlap, so the largest stands for them all.
  void note_exits(std::uint64_t number, const Tally& tally, double integral) {
    const Tally unbinned{tally.name, tally.score, {}, {}, tally.counts};
    const double unit_weight =
        output_of(unbinned, source_at(number)).quantum * summary::quanta_per_weight;
    std::optional<double>& taken = taken_[number][tally.score == Score::reflectance ? 0 : 1];
    taken = std::max(taken.value_or(0), integral / unit_weight);
  }

  void judge_exits(std::uint64_t number) {
    const auto [top, bottom] = taken_[number];
    const double escaped = summary_at(number, summary::escaped);
    const double unseen = escaped - top.value_or(0) - bottom.value_or(0);
    const bool has_escape = has_score(study_, Score::escape) || has_cameras(study_);
    if ((!top && !bottom) || has_escape || unseen < 0.1 || unseen < escaped / 2) return;
    // A slab that is tallied on one side is expected to lose weight on the other.
    const Geometry& geometry = materials_at(number).scenario.geometry;
    const bool is_slab = !(top && bottom) && !shines_across_z(source_at(number)) &&
                         has_face_across_z(geometry) && !facts_.is_stepped(geometry);
    if (is_slab) return;
    most_unseen_ = std::max(most_unseen_, unseen);
    for (const Tally& tally : study_.tallies) {
      if (is_of_exits(tally)) bypassed_.add(number, "tallies." + tally.name);
    }
  }

  static bool shines_across_z(const Source& source) {
    if (!source.mix.empty()) return std::ranges::any_of(source.mix, shines_across_z);
    return source.type != SourceType::isotropic && source.type != SourceType::volume &&
           !source.spread && std::abs(normalised(source.direction)[2]) < 0.7;
  }

  /// The summary does not count the histories that never entered, but they leave no trace in it.
  void judge_arrival(std::uint64_t number) {
    if (separate_views(study_.source) > 0 && study_.source.orbit->feed != 0) return;
    for (const std::uint32_t bin : {summary::specular, summary::absorbed, summary::cut_off}) {
      if (summary_at(number, bin) != 0) return;
    }
    if (std::ranges::count(materials_at(number).absorbs, true) > 0)
      astray_.add(number, source_key(number));
  }

  [[nodiscard]] double hits_at(std::uint64_t number, std::size_t detector) const {
    const auto [value, error] = overview_.cases[number].detectors[detector].reading;
    return hits_behind(value, error);
  }

  /// Whether the detector is in no channel, or `until` says that all of them are too long to
  /// matter.
  [[nodiscard]] bool is_left_out(std::uint32_t detector) const {
    const double most = study_.until ? study_.until->max_separation.value_or(infinity) : infinity;
    for (std::uint32_t source = 0; source < real_source_count(study_); ++source) {
      const Source& from = study_.sources.empty() ? study_.source : study_.sources[source].source;
      if (is_within(study_.detectors[detector], most, from) &&
          is_channel(study_, {source, detector}))
        return false;
    }
    return true;
  }

  /// Whether its filter or its polariser may stop all the light that there is.
  bool is_rightly_dark(std::uint64_t first_case, const Detector& detector) {
    if (detector.band == Band::emission) {
      for (std::uint64_t source = 0; source < sources_; ++source) {
        if (has_emitted(first_case + source)) return false;
      }
      return true;
    }
    return detector.analyser && !materials_at(first_case).scatters;
  }

  /// For one point. Most pairs of a large probe are too far apart to matter, so a detector needs
  /// only one source that reaches it, and a source only one detector.
  void judge_detectors(std::uint64_t first_case) {
    const std::uint64_t sources = real_source_count(study_);
    std::vector<double> by_source(sources);
    for (std::uint32_t detector = 0; detector < study_.detectors.size(); ++detector) {
      double most = 0;
      for (std::uint64_t source = 0; source < sources; ++source) {
        const double hits = hits_at(first_case + source, detector);
        most = std::max(most, hits);
        by_source[source] = std::max(by_source[source], hits);
      }
      if (most >= enough_hits || is_left_out(detector)) continue;
      if (most == 0 && is_rightly_dark(first_case, study_.detectors[detector])) continue;
      (most == 0 ? dark_ : dim_).add(first_case, "detectors." + study_.detectors[detector].name);
    }
    for (std::uint64_t source = 0; source < sources && sources > 1; ++source) {
      if (by_source[source] < enough_hits) unread_.add(first_case + source, source_key(source));
    }
  }

  void judge_pairs(std::uint64_t first_case) {
    for (const Tally& tally : study_.tallies) {
      for (const auto& [source, detector] : tally.pairs) {
        if (hits_at(first_case + source, detector) >= enough_hits) continue;
        const std::string from = study_.sources.empty() ? "" : study_.sources[source].name + "/";
        faint_pairs_.add(first_case + source, fmt::format("tallies.{} ({}{})", tally.name, from,
                                                          study_.detectors[detector].name));
      }
    }
  }

  [[nodiscard]] std::string with_steering(const std::string& remedy) const {
    if (study_.eigenvalue) return remedy;
    return remedy + (is_steered(study_)
                         ? "; `splitting: {toward: [...]}` steers histories to it alone"
                         : "; `splitting: auto` steers histories to faint results");
  }

  void log() const {
    astray_.log(study_, "nothing was absorbed, so it misses the geometry or all that absorbs in it",
                "Check its `position` and `direction`; if they are right, run more `histories`");
    bypassed_.log(
        study_,
        fmt::format("{}{:.0f}% of the weight left where no tally looks",
                    case_count(study_) > 1 ? "up to " : "", 100 * most_unseen_),
        "Reflectance and transmittance take only what leaves by a flat face toward -z or +z, "
        "within their bins. Turn the scenario so that the beam runs along z, widen the geometry "
        "and the bins, or use `detectors`");
    const std::string not_zero = "The 0 +/- 0 there is no evidence that the true value is small. ";
    const std::string few = "very few hits, so neither the value nor its error can be trusted";
    const std::string for_tallies =
        with_steering("Run more `histories`, or score over a larger region");
    unlit_.log(study_, "no light reached the dye, so nothing was emitted",
               with_steering("Check where the dye and the source are, or run more `histories`"));
    unabsorbed_.log(study_,
                    "the dye is so dilute that too few histories were absorbed, so this and any "
                    "tally of `absorption` are too low. The fluorescence itself is right",
                    "For the absorption, multiply the fluence by mua, or run more `histories`");
    unplaced_.log(study_, "the geometry holds none of this material, so nothing was emitted",
                  "Give a layer, a solid or some voxels this material");
    unhit_.log(study_, "no hits", not_zero + for_tallies);
    barely_hit_.log(study_, few, for_tallies);
    const std::string remedy =
        with_steering("Run more `histories`, or check `position` and widen `radius`");
    dark_.log(study_, sources_ > 1 ? "no hits from any source" : "no hits", not_zero + remedy);
    dim_.log(study_, few, remedy);
    unread_.log(study_, "no detector had more than a very few hits from it",
                "Run more `histories`, or check its `position` and `direction`");
    faint_pairs_.log(study_, "no or very few hits for the pair, so its Jacobian is 0 or noise",
                     "Run more `histories`, or leave it out of `pairs`, as `max_separation` does");
  }

  const Scenario& study_;
  std::filesystem::path file_;
  ResultOverview overview_;
  std::uint64_t sources_;
  GeometryFacts facts_;
  std::optional<PointMaterials> materials_;
  std::uint64_t point_ = 0;
  /// By case: the weight that reflectance and transmittance took, if there are such tallies.
  std::vector<std::array<std::optional<double>, 2>> taken_;
  double most_unseen_ = 0;
  Findings astray_, bypassed_, unhit_, barely_hit_, dark_, dim_, unread_, faint_pairs_, unlit_,
      unplaced_, unabsorbed_;
};

}  // namespace

void warn_of_result(const Scenario& study, const std::filesystem::path& file) {
  ResultOverview overview = read_overview(file);
  if (overview.provenance.complete) ResultReview(study, file, std::move(overview)).run();
}

}  // namespace mcsim::app
