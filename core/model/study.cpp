#include "core/model/study.hpp"

#include <algorithm>
#include <sstream>

namespace mcsim {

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

Scenario case_of(const Scenario& study, std::uint64_t number) {
  Scenario scenario = study.sweep ? study.sweep->point(number / source_count(study)) : study;
  if (scenario.sources.empty()) return scenario;
  scenario.source_number = static_cast<std::uint32_t>(number % source_count(study));
  scenario.source = scenario.sources[scenario.source_number].source;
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
