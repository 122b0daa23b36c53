// The outputs of each case of a study, for writing and reading its sums.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "core/results/sums.hpp"
#include "core/setup/outputs.hpp"

namespace mcsim {

/// Says where the bins of each of a study's cases lie. That depends only on a case's source, so no
/// point of a sweep is made, which would take longer than writing it. A case's quanta and masses
/// are kept with its sums.
class StudyLayout {
 public:
  /// `study` outlives this.
  explicit StudyLayout(const Scenario& study);
  StudyLayout(const StudyLayout&) = delete;
  StudyLayout& operator=(const StudyLayout&) = delete;

  [[nodiscard]] const Scenario& study() const { return study_; }
  [[nodiscard]] std::uint64_t cases() const { return cases_; }
  [[nodiscard]] std::uint64_t sources() const { return source_count(study_); }

  /// Returns a case's outputs, which are valid until the next call. Their quanta mean nothing
  /// unless `quanta` is given.
  const Outputs& outputs(std::uint64_t number, const std::vector<double>& quanta = {},
                         const CaseArrays& masses = {});

  [[nodiscard]] Sums empty_sums(std::uint64_t number, std::uint64_t batch_size);

  /// Returns how many histories the case is to run.
  [[nodiscard]] std::uint64_t histories(std::uint64_t number) const;

 private:
  const Scenario& study_;
  Scenario unswept_;  ///< The study at its first point.
  Cases first_point_{unswept_};
  mutable Cases all_cases_{study_};
  std::uint64_t cases_;
  bool sweeps_histories_ = false;
  std::map<std::uint32_t, Outputs> by_source_;
  std::uint32_t weighed_source_ = 0;
};

/// Lists the quantum of each summary value, then of each tally, and then of their companions.
std::vector<double> quanta_of(const Outputs& outputs);

}  // namespace mcsim
