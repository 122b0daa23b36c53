// Counts the hits behind the tallies of a complete result, and warns where there are too few.
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "app/text.hpp"
#include "app/warnings/result_review.hpp"
#include "core/io/tally_reader.hpp"
#include "core/kernel/tally/summary.hpp"
#include "core/results/light_bins.hpp"
#include "core/setup/outputs.hpp"

namespace mcsim::app {
namespace {

/// The parts of a tally that each need hits: its points, its materials, or its places if it has
/// few, or else the whole. Bins of time, energy, group and angle are added up, since any may be
/// truly empty.
struct TallyParts {
  enum Kind { whole, by_material, by_place, by_point };

  TallyParts(const Tally& tally, Particle particle) {
    if (!tally.at.empty()) {
      kind = by_point;
      count = tally.at.size();
      stride = static_cast<std::uint64_t>(tally.bins()) / count;
      return;
    }
    std::uint64_t places = 1, spatial_axes = 0, after = 1;
    for (auto axis = tally.axes.rbegin(); axis != tally.axes.rend(); ++axis) {
      if (axis->kind == AxisKind::material && info_of(tally.score).event != EventKind::exit &&
          tally.score != Score::fission) {
        kind = by_material;
        count = axis->count;
        stride = after;
        return;
      }
      after *= axis->count;
      if (!is_spatial(axis->kind) || axis->count == 1) continue;
      places *= axis->count;
      ++spatial_axes;
    }
    // The far end of a profile is what a shield is judged by. For light it is only a tail.
    const bool is_profile = particle != Particle::optical && spatial_axes == 1;
    if (places == 1 || tally.score == Score::escape || tally.score == Score::fission ||
        places > (is_profile ? 64 : 8))
      return;
    kind = by_place;
    count = places;
  }

  [[nodiscard]] std::uint64_t part_of(std::uint64_t bin) const { return bin / stride % count; }

  Kind kind = whole;
  std::uint64_t count = 1, stride = 1;
};

/// Such as "z 10 to 20".
std::string place_name(const Tally& tally, std::uint64_t place) {
  std::vector<std::string> ranges;
  for (auto axis = tally.axes.rbegin(); axis != tally.axes.rend() && is_spatial(axis->kind);
       ++axis) {
    const std::uint64_t index = place % axis->count;
    place /= axis->count;
    ranges.push_back(fmt::format("{} {:g} to {:g}", word_for(axis->kind), axis->edge(index),
                                 axis->edge(index + 1)));
  }
  return join(ranges, ", ");
}

double size_of_bin(const Output& output, std::uint64_t bin) {
  double size = 1;
  for (std::size_t axis = output.axes.size(); axis-- > 0;) {
    const std::vector<double>& sizes = output.axes[axis].sizes;
    size *= sizes[bin % sizes.size()];
    bin /= sizes.size();
  }
  return size;
}

/// Describes the bins and the quantum that the tally would have alone, with this source.
Output output_of(const Scenario& study, const Tally& tally, const Source& source) {
  Scenario alone;
  alone.particle = study.particle;
  alone.length_unit = study.length_unit;
  alone.materials = study.materials;
  // A dye would make the quantum finer than `note_exits` takes it to be.
  for (Material& material : alone.materials) material.fluorophore.reset();
  if (tally.score == Score::reading) alone.detectors = study.detectors;
  alone.geometry.regions = study.geometry.regions;
  alone.source = source;
  alone.tallies = {tally};
  return describe_outputs(alone).tallies.front();
}

/// Whether the tally's integral is all the weight that leaves within its bins, and could fall short
/// of the weight that leaves. In layers, all of it leaves by the top or the bottom.
bool measures_exits(const Scenario& study, const Tally& tally) {
  return needs_face_across_z(tally) && !tally.analyser &&
         !has_axis(tally, AxisKind::emission_wavelength) &&
         !std::holds_alternative<LayerStack>(study.geometry.shape);
}

/// Whether the tally has bins that hold only fluorescence, and no filter keeps that from them.
bool has_emission_bins(const Scenario& study, const Tally& tally) {
  const auto is_blind = [](const Detector& one) { return one.band == Band::excitation; };
  if (tally.score == Score::reading && std::ranges::all_of(study.detectors, is_blind)) return false;
  return is_fluorescent(study) &&
         (has_axis(tally, AxisKind::emission_wavelength) || has_axis(tally, AxisKind::band));
}

/// Adds up the hits in the bins of one tally, for one case after another.
class HitCounter {
 public:
  HitCounter(const Scenario& study, const Tally& tally)
      : parts(tally, study.particle),
        integrates(measures_exits(study, tally)),
        has_emission_(has_emission_bins(study, tally)),
        is_spectrum_(has_axis(tally, AxisKind::emission_wavelength)),
        output_(integrates || has_emission_ || tally.reads_polarisation()
                    ? output_of(study, tally, study.source)
                    : Output{}),
        light_(study, output_) {
    start_case();
  }

  void start_case() {
    hits.assign(parts.count, 0);
    short_parts = parts.count;
    emitted_hits = integral = 0;
  }

  void add(std::uint64_t bin, double value, double error) {
    if (!light_.is_intensity(bin)) return;
    const double more = hits_behind(value, error);
    double& total = hits[parts.part_of(bin)];
    if (total < enough_hits && total + more >= enough_hits) --short_parts;
    total += more;
    if (is_spectrum_ || light_.is_emitted(bin)) emitted_hits += more;
    if (integrates) integral += value * size_of_bin(output_, bin);
  }

  [[nodiscard]] bool lacks_emission() const { return has_emission_ && emitted_hits < enough_hits; }
  [[nodiscard]] bool needs_more_bins() const {
    return short_parts > 0 || integrates || lacks_emission();
  }

  const TallyParts parts;
  const bool integrates;
  std::vector<double> hits;       ///< This has an entry for each part.
  std::uint64_t short_parts = 0;  ///< These have too few hits so far.
  double emitted_hits = 0;        ///< These are in the bins that hold only fluorescence.
  double integral = 0;

 private:
  bool has_emission_, is_spectrum_;
  Output output_;
  LightBins light_;
};

/// Whether it has a half space, or for light the very thick layer that MCML's inputs give for one.
bool is_opaque(const Scenario& scenario) {
  const auto* stack = std::get_if<LayerStack>(&scenario.geometry.shape);
  return stack != nullptr && std::ranges::any_of(stack->layers, [&](const Layer& layer) {
           return std::isinf(layer.thickness) ||
                  layer.thickness * scenario.materials[layer.material].optical.mua > 100;
         });
}

/// Says for each material whether the tally can score in it, or from it.
const std::vector<bool>& scoring_materials(const PointMaterials& point, const Tally& tally) {
  constexpr std::array of_deposits{Score::absorption, Score::dose, Score::heating, Score::kerma,
                                   Score::pulse_height};
  return std::ranges::count(of_deposits, tally.score) > 0 ? point.absorbs : point.inside;
}

/// Whether more histories would give the tally a hit. If not, its 0 is true.
bool can_score(const PointMaterials& point, const Tally& tally) {
  // A polariser can stop all of a beam. Whether there is fluorescence at all is judged apart.
  if ((tally.analyser && !point.scatters) || has_axis(tally, AxisKind::emission_wavelength))
    return false;
  if (tally.score == Score::escape || tally.score == Score::image) return point.scatters;
  if (tally.score == Score::fission) return has_fission(point.scenario);
  if (tally.score == Score::reaction_rate) return false;  // A reaction may truly be absent.
  if (!needs_face_across_z(tally))
    return std::ranges::count(scoring_materials(point, tally), true) > 0;
  if (!has_face_across_z(point.scenario.geometry)) return false;  // That was said before the run.
  return tally.score == Score::reflectance ? point.scatters : !is_opaque(point.scenario);
}

/// Asks the same of one part of a tally that has hits elsewhere.
bool can_score_in(const PointMaterials& point, const Tally& tally, const TallyParts& parts,
                  std::uint64_t part) {
  if (parts.kind == TallyParts::by_material) return scoring_materials(point, tally)[part];
  if (parts.kind == TallyParts::by_point) return point.scatters;
  // Where nothing scatters, a place beside the beam is truly dark.
  const Geometry& geometry = point.scenario.geometry;
  const bool is_depth =
      tally.axes.back().kind == AxisKind::z && std::holds_alternative<LayerStack>(geometry.shape);
  return (point.scatters || is_depth) &&
         bin_holds(geometry, tally, part, scoring_materials(point, tally));
}

bool shines_across_z(const Source& source) {
  if (!source.mix.empty()) return std::ranges::any_of(source.mix, shines_across_z);
  return source.type != SourceType::isotropic && source.type != SourceType::volume &&
         !source.spread && std::abs(normalised(source.direction)[2]) < 0.7;
}

/// Reads each tally of a result in turn, judges it in every case, and logs each kind of fault once.
class TallyReview {
 public:
  explicit TallyReview(ReviewedResult& result)
      : result_(result), study_(result.study), exits_(result.overview.cases.size()) {}

  void run() {
    for (const Tally& tally : study_.tallies) {
      if (tally.score != Score::jacobian) scan(tally);
    }
    for (std::uint64_t number = 0; number < exits_.size(); ++number) judge_exits(number);
    bypassed_.log(
        study_,
        fmt::format("{}{:.0f}% of the weight left where no tally looks",
                    case_count(study_) > 1 ? "up to " : "", 100 * most_unseen_),
        "Reflectance and transmittance take only what leaves by a flat face toward -z or +z, "
        "within their bins. Turn the scenario so that the beam runs along z, widen the geometry "
        "and the bins, or use `detectors`");
    shortages_.log(study_, "no hits", "Run more `histories`, or score over a larger region");
  }

 private:
  /// The weight that reflectance and transmittance took in one case, if there are such tallies.
  struct TalliedExits {
    std::optional<double> top, bottom;
  };

  /// Reads no more of a case than it takes to find enough hits, unless its exits must be added up.
  void scan(const Tally& tally) {
    const std::uint64_t bins = static_cast<std::uint64_t>(tally.bins()) *
                               (tally.score == Score::reading ? study_.detectors.size() : 1);
    HitCounter counter(study_, tally);
    std::uint64_t next = 0;
    scan_tally(result_.file, tally.name, [&](const TallyBlock& block) {
      while (next < block.end()) {
        const std::uint64_t number = next / bins, place = next - block.first;
        if (block.values[place] != 0)
          counter.add(next % bins, block.values[place], block.errors[place]);
        next = counter.needs_more_bins() ? next + 1 : (number + 1) * bins;
        if (next % bins != 0) continue;
        judge_case(number, tally, counter);
        counter.start_case();
      }
      return next;
    });
  }

  void judge_case(std::uint64_t number, const Tally& tally, const HitCounter& counter) {
    if (counter.short_parts > 0) judge_parts(number, tally, counter.parts, counter.hits);
    const bool are_all_short = counter.short_parts == counter.parts.count;
    if (counter.lacks_emission() && (!are_all_short || counter.emitted_hits == 0))
      judge_emission(number, tally, counter.emitted_hits);
    if (counter.integrates) note_exits(number, tally, counter.integral);
  }

  void judge_parts(std::uint64_t number, const Tally& tally, const TallyParts& parts,
                   const std::vector<double>& hits) {
    const std::string key = "tallies." + tally.name;
    if (std::ranges::max(hits) == 0) {
      if (can_score(result_.materials_at(number), tally)) shortages_.add(number, key, 0);
      return;
    }
    for (std::uint64_t part = 0; part < parts.count; ++part) {
      if (hits[part] >= enough_hits) continue;
      if (hits[part] == 0 && !can_score_in(result_.materials_at(number), tally, parts, part))
        continue;
      std::string name = key;
      if (parts.kind == TallyParts::by_material) name += " (" + study_.materials[part].name + ")";
      if (parts.kind == TallyParts::by_place) name += " (" + place_name(tally, part) + ")";
      if (parts.kind == TallyParts::by_point) name += fmt::format(" (at {})", part);
      shortages_.add(number, name, hits[part]);
    }
  }

  /// The many hits of the source's own light must not hide that the fluorescence had few.
  void judge_emission(std::uint64_t number, const Tally& tally, double hits) {
    if (!(result_.emitted_in(number) > 0)) return;
    const Scenario& point = result_.materials_at(number).scenario;
    const bool is_shut_in = (needs_face_across_z(tally) && !has_face_across_z(point.geometry)) ||
                            (tally.score == Score::transmittance && is_opaque(point));
    // The emitted light may be absorbed nowhere.
    if (hits == 0 && (is_shut_in || tally.score == Score::absorption)) return;
    shortages_.add(number, "tallies." + tally.name + " (emission)", hits);
  }

  /// Tallies of one score may overlap, so the largest stands for them all.
  void note_exits(std::uint64_t number, const Tally& tally, double integral) {
    const Tally unbinned{tally.name, tally.score, {}, {}, tally.counts};
    const double unit_weight =
        output_of(study_, unbinned, result_.source_at(number)).quantum * summary::quanta_per_weight;
    std::optional<double>& taken =
        tally.score == Score::reflectance ? exits_[number].top : exits_[number].bottom;
    taken = std::max(taken.value_or(0), integral / unit_weight);
  }

  void judge_exits(std::uint64_t number) {
    const auto [top, bottom] = exits_[number];
    const double escaped = result_.summary_at(number, summary::escaped).value;
    const double unseen = escaped - top.value_or(0) - bottom.value_or(0);
    const bool has_escape = has_score(study_, Score::escape) || has_cameras(study_);
    if ((!top && !bottom) || has_escape || unseen < 0.1 || unseen < escaped / 2) return;
    // A slab that is tallied on one side is expected to lose weight on the other.
    const Geometry& geometry = result_.materials_at(number).scenario.geometry;
    const bool is_slab = !(top && bottom) && !shines_across_z(result_.source_at(number)) &&
                         has_face_across_z(geometry) && !result_.facts.is_stepped(geometry);
    if (is_slab) return;
    most_unseen_ = std::max(most_unseen_, unseen);
    for (const Tally& tally : study_.tallies) {
      if (needs_face_across_z(tally)) bypassed_.add(number, "tallies." + tally.name);
    }
  }

  ReviewedResult& result_;
  const Scenario& study_;
  std::vector<TalliedExits> exits_;  ///< This has an entry for each case.
  double most_unseen_ = 0;
  Findings bypassed_;
  HitShortages shortages_;
};

}  // namespace

void review_tallies(ReviewedResult& result) { TallyReview(result).run(); }

}  // namespace mcsim::app
