// A study of every kind of result, with scores that follow from the numbers of case and history
// alone, so that any split of the work must give the same file.
#pragma once

#include <algorithm>
#include <random>

#include "core/io/result_store.hpp"
#include "core/io/scenario_file.hpp"
#include "core/setup/masses.hpp"

namespace mcsim::test {

/// 6 points of 2 sources. The pairs are not in the sources' order.
inline constexpr char study_text[] = R"(
histories: 100
batch_size: 10
materials: {кожа: {mua: 1, mus: 9}, fat: {mua: 2, mus: 3}}
geometry: {layers: [{material: кожа, thickness: 1}, {material: fat, thickness: 1}]}
sources:
  left: {type: pencil, position: [-1, 0, 0]}
  "7": {type: pencil, position: [1, 0, 0]}
detectors:
  near: {position: [2, 0, 0], radius: 1}
  far: {position: [5, 0, 0], radius: 1}
records: true
cutoff: {time: 1}
tallies:
  depth: {score: absorption, bins: {z: {from: 0, to: 2, count: 50}}}
  map:
    score: jacobian
    bins: {z: {from: 0, to: 2, count: 2}, x: {from: 0, to: 5, count: 3}}
    pairs: [["7", far], [left, near], ["7", near]]
sweep:
  materials.fat.mua: [0.5, 1, 2]
  materials.fat.mus: [3, 3000]
)";

inline const Effort some_effort{{Backend::cpu, MathMode::portable, "a processor"}, 1.5};

inline CaseResult empty_case(const Scenario& study, std::uint64_t number) {
  CaseResult result{number, case_of(study, number), {}, {}};
  result.outputs = describe_outputs(result.scenario);
  add_masses(result.scenario, result.outputs);
  result.sums = Sums(result.outputs.bins, result.scenario.batch_size, result.outputs.ratios);
  return result;
}

/// Adds the histories of `range` to the sums, and returns their records.
inline RecordBlock make_up(CaseResult& result, HistoryRange range) {
  Sums& sums = result.sums;
  RecordBlock block{result.number, range, {}, {}};
  for (std::uint64_t history = range.first; history < range.end;) {
    const HistoryRange piece{
        history, std::min(range.end, (history / sums.batch_size + 1) * sums.batch_size)};
    ZeroedArray<std::int64_t> scores(sums.bins);
    for (; history < piece.end; ++history) {
      std::minstd_rand random(result.number * 1'000'003 + history + 1);
      for (std::uint64_t bin = 0; bin < 11 && bin < sums.bins; ++bin) scores[bin] += random() >> 8;
      for (int hit = 0; hit < 4; ++hit) scores[random() % sums.bins] += random() >> 8;
      for (std::uint32_t detector = 0; detector < (history + result.number) % 3; ++detector) {
        const auto value = static_cast<float>(history + detector);
        block.records.push_back({history, detector, 0.5F, value, {1, 2, value}, {0, 0.6F, -0.8F}});
        block.paths.insert(block.paths.end(), {value, static_cast<float>(result.number)});
      }
    }
    sums.add_partial(piece, std::move(scores));
  }
  return block;
}

/// Runs what the case lacks of `range`, in blocks of `step` histories that arrive last first.
inline CaseResult advance(ResultStore& store, const Scenario& study, std::uint64_t number,
                          HistoryRange range, std::uint64_t step = 1000) {
  CaseResult result = empty_case(study, number);
  store.load(result);
  for (HistoryRange rest : missing_from(result.sums.done, range)) {
    while (rest.size() > 0) {
      const HistoryRange last{rest.end - std::min(step, rest.size()), rest.end};
      store.keep(make_up(result, last));
      rest.end = last.first;
    }
  }
  return result;
}

}  // namespace mcsim::test
