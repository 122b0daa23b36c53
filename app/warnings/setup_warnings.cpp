// Runs the checks before a run over the cases of a study.
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "app/log.hpp"
#include "app/progress.hpp"
#include "app/text.hpp"
#include "app/warnings/setup_checks.hpp"
#include "app/warnings/warnings.hpp"
#include "core/scenario/study.hpp"

namespace mcsim::app {
namespace {

/// `size` is laid across a beam by one rule near the y axis and by another elsewhere, so a field
/// that goes round the z axis turns by a right angle on the way. Only a whole study shows that.
class TurningFields {
 public:
  void look_at(const Scenario& scenario, const std::string& where) {
    for (const auto& [key, source] : keyed_beams(scenario)) {
      if (!source->size || source->up) continue;
      const auto [width, height] = *source->size;
      if (width == height && source->type != SourceType::pattern) continue;
      const Point direction = normalised(source->direction);
      const double along_y = std::abs(direction[1]);
      const bool near_y = along_y >= 0.9;  // As in `across`.
      std::optional<View>& kept = views_[*source->size][near_y ? 1 : 0];
      const double gap = std::abs(along_y - 0.9);
      if (!kept || gap < kept->gap) kept = View{key + ".size" + where, direction, gap};
    }
  }

  void log() const {
    for (const auto& [size, views] : views_) {
      if (!views[0] || !views[1]) continue;
      const Point pivot = normalised(cross(views[0]->direction, views[1]->direction));
      const Point before = across(views[0]->direction)[0], after = across(views[1]->direction)[0];
      if (std::abs(std::abs(dot(before, pivot)) - std::abs(dot(after, pivot))) < 0.5) continue;
      return log_warning(fmt::format(
          "{} has its width along {}, but {} along {}: the sides of a field turn when its "
          "direction comes within 26 degrees of the y axis. Give `up`, the direction of the "
          "field's height",
          views[0]->key, format_point(before), views[1]->key, format_point(after)));
    }
  }

 private:
  struct View {
    std::string key;
    Point direction;
    double gap;  ///< From where the rule changes.
  };
  /// For each size, the view nearest to that change under each rule.
  std::map<std::array<double, 2>, std::array<std::optional<View>, 2>> views_;
};

/// Runs one check on many cases, and keeps its first few messages.
class CheckLog {
 public:
  explicit CheckLog(SetupCheck check) : check_(std::move(check)) {}

  void look_at(const Scenario& scenario, const std::string& where) {
    if (check_.scope == SetupCheck::each_point && scenario.source_number > 0) return;
    for (const std::string& message : check_.find(scenario)) {
      if (seen_.insert(message).second && shown_.size() < most_shown)
        shown_.push_back(message + where);
    }
  }

  void log() const {
    const std::size_t more = seen_.size() - shown_.size();
    for (const std::string& message : shown_) {
      const bool counts_rest = more > 0 && &message == &shown_.back();
      log_warning(counts_rest ? fmt::format("{} (and {} more like it)", message, more) : message);
    }
  }

 private:
  static constexpr std::size_t most_shown = 2;

  SetupCheck check_;
  std::set<std::string> seen_;
  Messages shown_;
};

std::vector<CheckLog> all_checks(GeometryFacts& facts) {
  std::vector<CheckLog> logs;
  for (const auto& topic :
       {placement_checks(facts), tally_checks(), xray_checks(), light_checks()}) {
    for (const SetupCheck& check : topic) logs.emplace_back(check);
  }
  return logs;
}

/// Returns all the points of a small sweep. Of a large one it returns the first, the last, and
/// others spread by the golden ratio, which falls in step with no axis.
std::set<std::uint64_t> points_to_check(const Scenario& study) {
  const std::uint64_t count = point_count(study);
  const std::uint64_t most = std::clamp<std::uint64_t>(2048 / source_count(study), 2, 64);
  std::set<std::uint64_t> points{0, count - 1};
  for (std::uint64_t i = 1; i + 1 < std::min(count, most); ++i) {
    const double share = std::fmod(static_cast<double>(i) * 0.6180339887498949, 1);
    points.insert(count <= most ? i
                                : static_cast<std::uint64_t>(share * static_cast<double>(count)));
  }
  return points;
}

}  // namespace

Messages about(const std::vector<std::string>& keys, const std::string& fault) {
  if (keys.empty()) return {};
  return {join_first(keys) + ": " + fault};
}

std::vector<KeyedBeam> keyed_beams(const Scenario& scenario) {
  const std::string key = scenario.sources.empty()
                              ? "source"
                              : "sources." + scenario.sources[scenario.source_number].name;
  const std::vector<Source>& mix = scenario.source.mix;
  if (mix.empty()) return {{key, &scenario.source}};
  std::vector<KeyedBeam> parts;
  for (std::size_t part = 0; part < mix.size(); ++part) {
    if (mix[part].weight > 0) parts.push_back({fmt::format("{}.mix.{}", key, part), &mix[part]});
  }
  return parts;
}

void warn_of_setup(const Scenario& study) {
  const Activity activity("checking the scenario");
  GeometryFacts facts;
  std::vector<CheckLog> checks = all_checks(facts);
  TurningFields fields;
  for (const std::uint64_t point : points_to_check(study)) {
    const std::uint64_t first_case = point * source_count(study);
    Scenario scenario = point == 0 ? study : case_of(study, first_case);
    for (std::uint32_t source = 0; source < source_count(study); ++source) {
      scenario.source_number = source;
      if (!scenario.sources.empty()) scenario.source = scenario.sources[source].source;
      const std::string where =
          point == 0 ? "" : " (at " + case_name(study, first_case + source) + ")";
      for (CheckLog& check : checks) check.look_at(scenario, where);
      fields.look_at(scenario, where);
    }
  }
  for (const CheckLog& check : checks) check.log();
  fields.log();
}

}  // namespace mcsim::app
