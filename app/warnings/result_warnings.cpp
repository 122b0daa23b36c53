// The warnings about a result that has been written. Those of its tallies are in tally_review.cpp.
#include <spdlog/fmt/fmt.h>

#include <algorithm>

#include "app/log.hpp"
#include "app/warnings/result_review.hpp"
#include "app/warnings/warnings.hpp"
#include "core/kernel/tally/summary.hpp"
#include "core/scenario/errors.hpp"
#include "core/scenario/probe.hpp"
#include "core/scenario/steering.hpp"
#include "core/scenario/study.hpp"

namespace mcsim::app {
namespace {

std::string source_key(const Scenario& study, std::uint64_t source) {
  return study.sources.empty() ? "source" : "sources." + study.sources[source].name;
}

/// Histories that never enter the geometry leave no trace in the summary.
void review_sources(ReviewedResult& result) {
  const Scenario& study = result.study;
  // A helix may start beyond the patient.
  if (separate_views(study.source) > 0 && study.source.orbit->feed != 0) return;
  Findings missing;
  for (std::uint64_t number = 0; number < result.overview.cases.size(); ++number) {
    const auto is_empty = [&](std::uint32_t bin) {
      return result.summary_at(number, bin).value == 0;
    };
    if (is_empty(summary::specular) && is_empty(summary::absorbed) && is_empty(summary::cut_off) &&
        std::ranges::count(result.materials_at(number).absorbs, true) > 0)
      missing.add(number, source_key(study, number % result.sources));
  }
  missing.log(study, "nothing was absorbed, so it misses the geometry or all that absorbs in it",
              "Check its `position` and `direction`; if they are right, run more `histories`");
}

/// A dye that was given no strength, as at the start of a sweep, is expected to stay dark.
bool can_emit(const Material& material, const Geometry& geometry) {
  const auto* grid = std::get_if<VoxelGrid>(&geometry.shape);
  const bool has_map = grid != nullptr && !grid->maps.fluorophore.origin.empty();
  const std::optional<Fluorophore>& dye = material.fluorophore;
  return dye && dye->quantum_yield > 0 && (dye->mua > 0 || has_map);
}

void review_dyes(ReviewedResult& result) {
  const Scenario& study = result.study;
  Findings unlit, dilute, unplaced;
  for (std::uint64_t number = 0; number < result.overview.cases.size(); ++number) {
    // Emission is summed along flights, and absorption only where a history happens to collide.
    const double emitted = result.emitted_in(number);
    const Estimate absorbed = result.summary_at(number, summary::absorbed);
    if (emitted > 1.2 * absorbed.value + 5 * absorbed.error) dilute.add(number, "summary.absorbed");
    if (!is_fluorescent(study) || emitted > 0) continue;
    const PointMaterials& point = result.materials_at(number);
    for (std::size_t index = 0; index < point.inside.size(); ++index) {
      const Material& material = point.scenario.materials[index];
      if (!can_emit(material, point.scenario.geometry)) continue;
      Findings& findings = point.inside[index] ? unlit : unplaced;
      findings.add(number, "materials." + material.name + ".fluorophore");
    }
  }
  unlit.log(
      study, "no light reached the dye, so nothing was emitted",
      with_steering(study, "Check where the dye and the source are, or run more `histories`"));
  dilute.log(study,
             "the dye is so dilute that too few histories were absorbed, so this and any tally of "
             "`absorption` are too low. The fluorescence itself is right",
             "For the absorption, multiply the fluence by mua, or run more `histories`");
  unplaced.log(study, "the geometry holds none of this material, so nothing was emitted",
               "Give a layer, a solid or some voxels this material");
}

/// Judges the readings at each point of a study. A point goes by the number of its first case.
class DetectorReview {
 public:
  explicit DetectorReview(ReviewedResult& result) : result_(result), study_(result.study) {}

  void run() {
    for (std::uint64_t first = 0; first < result_.overview.cases.size(); first += result_.sources) {
      judge_detectors(first);
      judge_pairs(first);
    }
    detectors_.log(study_, result_.sources > 1 ? "no hits from any source" : "no hits",
                   "Run more `histories`, or check `position` and widen `radius`");
    sources_.log(study_, "no detector had more than a very few hits from it",
                 "Run more `histories`, or check its `position` and `direction`");
    pairs_.log(study_, "no or very few hits for the pair, so its Jacobian is 0 or noise",
               "Run more `histories`, or leave it out of `pairs`, as `max_separation` does");
  }

 private:
  [[nodiscard]] double hits_at(std::uint64_t number, std::size_t detector) const {
    const auto [value, error] = result_.overview.cases[number].detectors[detector].reading;
    return hits_behind(value, error);
  }

  /// Whether the detector is in no channel, or `until` says that all of them are too long to
  /// matter.
  [[nodiscard]] bool is_left_out(std::uint32_t detector) const {
    const double most = study_.until ? study_.until->max_separation.value_or(infinity) : infinity;
    for (std::uint32_t source = 0; source < real_source_count(study_); ++source) {
      const Source& from = source_numbered(study_, source);
      if (is_within(study_.detectors[detector], most, from) &&
          is_channel(study_, {source, detector}))
        return false;
    }
    return true;
  }

  /// Whether its filter or its polariser may stop all the light that there is.
  bool is_rightly_dark(std::uint64_t first_case, const Detector& detector) {
    if (detector.band == Band::emission) {
      for (std::uint64_t source = 0; source < result_.sources; ++source) {
        if (result_.emitted_in(first_case + source) > 0) return false;
      }
      return true;
    }
    return detector.analyser && !result_.materials_at(first_case).scatters;
  }

  /// Most pairs of a large probe are too far apart to matter, so a detector needs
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
      detectors_.add(first_case, "detectors." + study_.detectors[detector].name, most);
    }
    for (std::uint64_t source = 0; source < sources && sources > 1; ++source) {
      if (by_source[source] < enough_hits)
        sources_.add(first_case + source, source_key(study_, source));
    }
  }

  void judge_pairs(std::uint64_t first_case) {
    for (const Tally& tally : study_.tallies) {
      for (const auto& [source, detector] : tally.pairs) {
        if (hits_at(first_case + source, detector) >= enough_hits) continue;
        pairs_.add(first_case + source,
                   fmt::format("tallies.{} ({})", tally.name, pair_name(study_, source, detector)));
      }
    }
  }

  ReviewedResult& result_;
  const Scenario& study_;
  HitShortages detectors_;
  Findings sources_, pairs_;
};

}  // namespace

void warn_of_result(const Scenario& study, const std::filesystem::path& file) {
  ReviewedResult result(study, file, read_overview(file));
  if (!result.overview.provenance.complete) return;
  review_sources(result);
  review_dyes(result);
  review_tallies(result);
  if (!study.detectors.empty()) DetectorReview(result).run();
}

void warn_of_mixed_streams(int one, int other) {
  log_warning(fmt::format(
      "the bits of this result are mixed (stream versions {} and {}): it is statistically right, "
      "but no unbroken run repeats it; one version of mcsim for all its histories avoids this",
      one, other));
}

void warn_of_flaws(const std::filesystem::path& file, const ResultOverview& result) {
  if (const std::uint64_t lost = result.provenance.lost_records; lost > 0) {
    log_warning(fmt::format(
        "{} lacks {} records, which were lost with its parts; run it again if you need them",
        file.string(), lost));
  }
  try {
    const std::vector<Correction> corrections = corrections_to(result);
    if (corrections.empty()) return;
    log_warning(fmt::format(
        "{} has physics version {}, from before a correction that touches its scenario: {}. Run it "
        "again for the corrected result",
        file.string(), result.provenance.physics_version, describe_corrections(corrections)));
  } catch (const InputError& error) {
    log_warning(fmt::format("{} is from an earlier mcsim, and this one refuses its {}",
                            file.string(), error.what()));
  }
}

}  // namespace mcsim::app
