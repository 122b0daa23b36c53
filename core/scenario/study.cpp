#include "core/scenario/study.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

namespace mcsim {
namespace {

Scenario point_of(const Scenario& study, std::uint64_t point) {
  Scenario scenario = study.sweep ? study.sweep->point(point) : study;
  scenario.setup = study.setup;
  return scenario;
}

void choose_source(Scenario& scenario, const std::vector<NamedSource>& sources,
                   std::uint64_t case_number) {
  if (sources.empty()) return;
  scenario.source_number = static_cast<std::uint32_t>(case_number % sources.size());
  scenario.source = sources[scenario.source_number].source;
}

}  // namespace

std::uint64_t point_count(const Scenario& study) {
  std::uint64_t count = 1;
  if (!study.sweep) return count;
  for (const SweepAxis& axis : study.sweep->axes) count *= axis.size();
  return count;
}

std::uint64_t source_count(const Scenario& study) {
  return std::max<std::uint64_t>(study.sources.size(), 1);
}

std::uint64_t case_count(const Scenario& study) { return point_count(study) * source_count(study); }

Scenario Cases::operator[](std::uint64_t number) {
  if (const std::uint64_t point = number / source_count(study_); point != point_number_) {
    point_ = point_of(study_, point);
    sources_ = point_.sources.size() > 1 ? std::exchange(point_.sources, {}) : point_.sources;
    point_number_ = point;
  }
  Scenario scenario = point_;
  choose_source(scenario, sources_, number);
  return scenario;
}

Scenario case_of(const Scenario& study, std::uint64_t number) {
  Scenario scenario = point_of(study, number / source_count(study));
  choose_source(scenario, scenario.sources, number);
  return scenario;
}

std::string case_name(const Scenario& study, std::uint64_t number) {
  std::ostringstream name;
  const auto separator = [&] { return name.tellp() > 0 ? ", " : ""; };
  if (study.sweep) {
    std::uint64_t stride = case_count(study);
    for (const SweepAxis& axis : study.sweep->axes) {
      stride /= axis.size();
      const auto own = std::ranges::find(axis.columns, axis.name, &SweepColumn::name);
      const std::uint64_t index = number / stride % axis.size();
      name << separator() << axis.name << " = "
           << (own == axis.columns.end() ? static_cast<double>(index) : own->values[index]);
    }
  }
  if (!study.sources.empty()) {
    name << separator() << "source " << study.sources[number % study.sources.size()].name;
  }
  return name.str();
}

}  // namespace mcsim
