#include "core/io/hdf5/study_layout.hpp"

#include "core/results/result.hpp"

namespace mcsim {

StudyLayout::StudyLayout(const Scenario& study)
    : study_(study), unswept_(study), cases_(case_count(study)) {
  unswept_.sweep = nullptr;
  if (!study.sweep) return;
  for (const SweepAxis& axis : study.sweep->axes) {
    for (const SweepColumn& column : axis.columns) {
      sweeps_histories_ |= column.name == "histories";
    }
  }
}

const Outputs& StudyLayout::outputs(std::uint64_t number, const std::vector<double>& quanta,
                                    const CaseArrays& masses) {
  const auto source = static_cast<std::uint32_t>(number % sources());
  if (!by_source_.contains(source)) {
    // Axes can be long, and a large case takes far longer to write than to describe.
    constexpr std::uint64_t most_remembered_bins = 1'000'000;
    if (!by_source_.empty() &&
        by_source_.begin()->second.bins * by_source_.size() > most_remembered_bins) {
      by_source_.clear();
    }
    by_source_[source] = describe_outputs(first_point_[source]);
  }
  Outputs& outputs = by_source_[source];
  // Only the case in hand keeps its masses, since they can be as large as its sums.
  if (const auto last = by_source_.find(weighed_source_); last != by_source_.end())
    set_masses(last->second, {});
  weighed_source_ = source;
  set_masses(outputs, masses);
  if (quanta.empty()) return outputs;
  std::size_t index = 0;
  for (auto* list : {&outputs.summary, &outputs.tallies}) {
    for (Output& output : *list) output.quantum = quanta.at(index++);
  }
  for (Output& tally : outputs.tallies) {
    for (Output& companion : tally.companions) companion.quantum = quanta.at(index++);
  }
  return outputs;
}

Sums StudyLayout::empty_sums(std::uint64_t number, std::uint64_t batch_size) {
  return empty_sums_for(outputs(number), batch_size);
}

std::uint64_t StudyLayout::histories(std::uint64_t number) const {
  return sweeps_histories_ ? all_cases_[number].histories : study_.histories;
}

std::vector<double> quanta_of(const Outputs& outputs) {
  std::vector<double> quanta;
  quanta.reserve(outputs.summary.size() + outputs.tallies.size());
  for (const auto* list : {&outputs.summary, &outputs.tallies}) {
    for (const Output& output : *list) quanta.push_back(output.quantum);
  }
  for (const Output& tally : outputs.tallies) {
    for (const Output& companion : tally.companions) quanta.push_back(companion.quantum);
  }
  return quanta;
}

}  // namespace mcsim
