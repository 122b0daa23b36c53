// The warnings of things that are too small for single precision, even in the kernel's frame.
#include <algorithm>
#include <iterator>
#include <sstream>

#include "core/setup/fine_features.hpp"
#include "core/setup/frame.hpp"
#include "core/setup/scales.hpp"

namespace mcsim {
namespace {

std::string ratio_text(double ratio) {
  std::ostringstream text;
  text.precision(2);
  text << ratio;
  return text.str();
}

/// Gathers the worst case of each kind of limit.
class PrecisionCheck {
 public:
  explicit PrecisionCheck(const Scenario& scenario)
      : scenario_(scenario),
        frame_(frame_of(scenario)),
        origin_(origin_in(scenario.geometry, frame_)),
        features_(*geometry_features(scenario)) {}

  std::vector<std::string> warnings() && {
    check_aim();
    for (const FineFeature& feature : source_features(scenario_)) features_.push_back(feature);
    check_features();
    for (const Tally& tally : scenario_.tallies) check_bins(tally);
    for (const Detector& detector : scenario_.detectors) check_detector(detector);
    check_mirrors();
    return std::move(warnings_);
  }

 private:
  /// A float rounds by up to 2^-24 of itself, so at this ratio two faces are out by 0.4%.
  static constexpr double largest_ratio = 0x1p15;

  void warn(const std::string& what, double ratio, const std::string& of,
            const std::string& remedy) {
    warnings_.push_back(what + " is too small for single precision: " + of + " is " +
                        ratio_text(ratio) +
                        " times as large, so results that depend on it may be " +
                        (ratio < 0x1p21 ? "off by " + ratio_text(100 * ratio * 0x1p-23) + "%"
                                        : std::string("wholly wrong")) +
                        ". " + remedy);
  }

  void check_features() {
    std::erase_if(features_, [&](const FineFeature& feature) {
      return feature.kind == FineFeature::Kind::layer || feature.ratio(origin_) <= largest_ratio;
    });
    if (features_.empty()) return;
    const FineFeature worst = std::ranges::max(
        features_, {}, [&](const FineFeature& feature) { return feature.ratio(origin_); });
    warn(worst.description(scenario_), worst.ratio(origin_),
         "its distance from the centre that best suits the whole geometry",
         "Model a smaller region around it, make it thicker and less dense, or use layers");
  }

  /// A direction is a float too. Only a source outside the geometry flies in with doubles.
  void check_aim() {
    if (!std::holds_alternative<SolidSet>(scenario_.geometry.shape)) return;
    const Source& beam = *beams_of(scenario_.source).front();
    if (is_distant(scenario_, beam) || std::ranges::count(frame_.vector(beam.direction), 0) == 2)
      return;
    const auto ratio = [&](const FineFeature& feature) {
      if (feature.kind != FineFeature::Kind::solid) return 0.0;
      return length_of(feature.place.min - spot_of(beam).center) /
             std::ranges::max(feature.place.max - feature.place.min);
    };
    const FineFeature worst = std::ranges::max(features_, {}, ratio);
    if (ratio(worst) <= 8 * largest_ratio) return;
    warn(worst.description(scenario_), ratio(worst), "the flight to it from the source",
         "Move the source nearer, or end the world, geometry.solids.0, short of the source");
  }

  /// A bin's two edges move together, so it can be finer than a solid.
  void check_bins(const Tally& tally) {
    for (const Axis& axis : tally.axes) {
      double zero = 0;
      if (axis.kind == AxisKind::t) {
        zero = frame_.epoch;
      } else if (const std::optional<int> number = coordinate_of(axis.kind)) {
        zero = (tally.on_grid ? origin_ : frame_.origin)[*number];
      } else if (axis.kind != AxisKind::r) {
        continue;
      }
      double ratio = 0;
      for (std::uint64_t bin = 0; bin < axis.count; bin += axis.edges.empty() ? axis.count : 1) {
        const double high = axis.edges.empty() ? axis.to : axis.edges[bin + 1];
        ratio = std::max(ratio, std::max(high - zero, zero - axis.edge(bin)) /
                                    (axis.edge(bin + 1) - axis.edge(bin)));
      }
      if (ratio <= 16 * largest_ratio) continue;
      warn("a bin of tallies." + tally.name + ".bins." + std::string(word_for(axis.kind)), ratio,
           "its distance from the zero that the run counts from", "Use wider bins");
    }
  }

  void check_detector(const Detector& detector) {
    const double ratio = length_of(frame_.point(detector.position)) / detector.radius;
    if (ratio <= 4 * largest_ratio) return;
    warn("detectors." + detector.name + ".radius", ratio,
         "its distance from the centre that best suits the geometry", "Use a larger radius");
  }

  /// Each crossing of the cell must take a share of the free path that a float can subtract.
  void check_mirrors() {
    const double ratio = crossings_per_flight(scenario_);
    if (ratio <= 8 * largest_ratio) return;
    warn("the cell between the mirror or periodic faces of geometry.boundaries", ratio,
         "the longest free path", "Use a larger cell, or a void for a material that is nearly one");
  }

  const Scenario& scenario_;
  Frame frame_;
  Point origin_;
  std::vector<FineFeature> features_;
  std::vector<std::string> warnings_;
};

}  // namespace

std::vector<std::string> precision_warnings(const Scenario& scenario) {
  std::vector<std::string> warnings;
  std::ranges::move(PrecisionCheck(scenario).warnings(), std::back_inserter(warnings));
  return warnings;
}

}  // namespace mcsim
