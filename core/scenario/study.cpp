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

const Source& source_numbered(const Scenario& study, std::uint64_t number) {
  return study.sources.empty() ? study.source : study.sources[number].source;
}

std::string pair_name(const Scenario& study, std::uint64_t source, std::uint64_t detector) {
  return (study.sources.empty() ? "" : study.sources[source].name + "/") +
         study.detectors[detector].name;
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
  if (study_.sweep && study_.sweep->sharing.sharers > 1) {
    const auto& [is_shared, sharers, materials, least_mua] = study_.sweep->sharing;
    const std::uint64_t sources = source_count(study_);
    const std::uint64_t group = group_of(study_.sweep->axes, is_shared, number / sources);
    const double* const mua = &least_mua[group * materials.size()];
    scenario.walk = std::make_shared<const SharedWalk>(
        SharedWalk{group * sources + number % sources, materials, {mua, mua + materials.size()}});
  }
  return scenario;
}

std::uint64_t group_of(const std::vector<SweepAxis>& axes, const std::vector<bool>& is_shared,
                       std::uint64_t point) {
  std::uint64_t group = 0, stride = 1;
  for (std::size_t axis = axes.size(); axis-- > 0; point /= axes[axis].size()) {
    if (is_shared[axis]) continue;
    group += point % axes[axis].size() * stride;
    stride *= axes[axis].size();
  }
  return group;
}

std::uint64_t case_in_turn(const Scenario& study, std::uint64_t turn) {
  if (!study.sweep || study.sweep->sharing.sharers == 1) return turn;
  const Sweep& sweep = *study.sweep;
  const std::uint64_t walk = turn / sweep.sharing.sharers;
  std::uint64_t sharer = turn % sweep.sharing.sharers, stride = source_count(study);
  std::uint64_t group = walk / stride, number = walk % stride;
  for (std::size_t axis = sweep.axes.size(); axis-- > 0; stride *= sweep.axes[axis].size()) {
    std::uint64_t& digits = sweep.sharing.is_shared[axis] ? sharer : group;
    number += digits % sweep.axes[axis].size() * stride;
    digits /= sweep.axes[axis].size();
  }
  return number;
}

std::string shared_axes(const Scenario& study) {
  std::string names;
  for (std::size_t axis = 0; study.sweep && axis < study.sweep->sharing.is_shared.size(); ++axis) {
    if (study.sweep->sharing.is_shared[axis])
      names.append(names.empty() ? "" : ", ").append(study.sweep->axes[axis].name);
  }
  return names;
}

bool sweeps_key(const Scenario& study, std::string_view start) {
  return study.sweep && std::ranges::any_of(study.sweep->axes, [&](const SweepAxis& axis) {
           return std::ranges::any_of(axis.columns, [&](const SweepColumn& column) {
             return column.name.starts_with(start);
           });
         });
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
