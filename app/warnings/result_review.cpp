#include "app/warnings/result_review.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>

#include "app/log.hpp"
#include "app/text.hpp"
#include "core/scenario/steering.hpp"
#include "core/scenario/study.hpp"

namespace mcsim::app {
namespace {

/// An outline has only the name of a map's file.
bool is_given(const VoxelArray<float>& map) { return map.values || !map.origin.empty(); }

bool may_absorb(const Material& material, const PropertyMaps& maps) {
  return material.optical.mua > 0 || is_given(maps.mua) || is_given(maps.blood) ||
         is_given(maps.fluorophore) || material.xray.density > 0 || material.recipe ||
         std::ranges::any_of(material.neutron.absorption, [](double rate) { return rate > 0; });
}

bool may_scatter(const Material& material, const PropertyMaps& maps) {
  return material.optical.mus > 0 || is_given(maps.mus) || is_given(maps.musp) ||
         material.xray.density > 0 || material.recipe ||
         material.neutron.total != material.neutron.absorption;
}

}  // namespace

double hits_behind(double value, double error) {
  if (!(std::abs(value) > 0)) return 0;
  return error > 0 ? (value / error) * (value / error) : infinity;
}

void Findings::add(std::uint64_t case_number, const std::string& key) {
  cases_.insert(case_number);
  if (keys_.size() < most_keys && known_.insert(key).second) keys_.push_back(key);
}

void Findings::log(const Scenario& study, const std::string& fault,
                   const std::string& advice) const {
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

void HitShortages::log(const Scenario& study, const std::string& no_hits,
                       const std::string& remedy) const {
  const std::string advice = with_steering(study, remedy);
  none_.log(study, no_hits,
            "The 0 +/- 0 there is no evidence that the true value is small. " + advice);
  few_.log(study, "very few hits, so neither the value nor its error can be trusted", advice);
}

std::string with_steering(const Scenario& study, const std::string& remedy) {
  if (study.eigenvalue) return remedy;
  return remedy + (is_steered(study) ? "; `splitting: {toward: [...]}` steers histories to it alone"
                                     : "; `splitting: auto` steers histories to faint results");
}

PointMaterials::PointMaterials(Scenario point, GeometryFacts& facts)
    : scenario(std::move(point)), inside(facts.materials_inside(scenario)), absorbs(inside) {
  const auto* grid = std::get_if<VoxelGrid>(&scenario.geometry.shape);
  const PropertyMaps maps = grid != nullptr ? grid->maps : PropertyMaps{};
  for (std::size_t index = 0; index < inside.size(); ++index) {
    if (!inside[index]) continue;
    absorbs[index] = may_absorb(scenario.materials[index], maps);
    scatters = scatters || may_scatter(scenario.materials[index], maps);
  }
}

ReviewedResult::ReviewedResult(const Scenario& its_study, std::filesystem::path its_file,
                               ResultOverview its_overview)
    : study(its_study),
      file(std::move(its_file)),
      overview(std::move(its_overview)),
      sources(source_count(study)) {}

const PointMaterials& ReviewedResult::materials_at(std::uint64_t case_number) {
  const std::uint64_t point = case_number / sources;
  if (!materials_ || point != point_)
    materials_.emplace(point == 0 ? study : case_of(study, point * sources), facts);
  point_ = point;
  return *materials_;
}

const Source& ReviewedResult::source_at(std::uint64_t case_number) {
  return source_numbered(materials_at(case_number).scenario, case_number % sources);
}

double ReviewedResult::emitted_in(std::uint64_t case_number) const {
  const auto produced = std::ranges::find(overview.summary, "produced", &SummaryEntry::name);
  if (study.particle != Particle::optical || produced == overview.summary.end()) return 0;
  return summary_at(case_number, produced - overview.summary.begin()).value;
}

}  // namespace mcsim::app
