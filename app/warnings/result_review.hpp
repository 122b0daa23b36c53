// What the checks of a complete result share. They tell a number that rests on too few hits from
// one that is truly 0.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "app/warnings/geometry_facts.hpp"
#include "core/io/result_file.hpp"

namespace mcsim::app {

/// Fewer hits give a relative error above 30%, and an error bar that cannot itself be trusted.
inline constexpr double enough_hits = 10;

/// Sums keep no count of hits, but n equal ones give a relative error of 1 / sqrt(n). A value with
/// no error is exact, or is from one batch, which has its own warning.
double hits_behind(double value, double error);

/// The keys that have one fault, gathered over the cases so that they share one warning.
class Findings {
 public:
  void add(std::uint64_t case_number, const std::string& key);
  void log(const Scenario& study, const std::string& fault, const std::string& advice) const;

 private:
  static constexpr std::size_t most_keys = 1000;

  std::vector<std::string> keys_;
  std::set<std::string> known_;
  std::set<std::uint64_t> cases_;
};

/// The keys that had no hits, and those that had very few.
class HitShortages {
 public:
  void add(std::uint64_t case_number, const std::string& key, double hits) {
    (hits == 0 ? none_ : few_).add(case_number, key);
  }
  /// `no_hits` words the first of the two faults.
  void log(const Scenario& study, const std::string& no_hits, const std::string& remedy) const;

 private:
  Findings none_, few_;
};

/// Returns the remedy, followed by what steering can add to it.
std::string with_steering(const Scenario& study, const std::string& remedy);

/// One point of a study, with what the materials in its geometry can do.
struct PointMaterials {
  PointMaterials(Scenario point, GeometryFacts& facts);

  Scenario scenario;
  std::vector<bool> inside, absorbs;  ///< These have an entry for each material.
  bool scatters = false;
};

/// A complete result, with the scenario behind each of its cases.
class ReviewedResult {
 public:
  ReviewedResult(const Scenario& its_study, std::filesystem::path its_file,
                 ResultOverview its_overview);

  /// Making a point takes time, so the checks ask for one only where a number is in doubt.
  const PointMaterials& materials_at(std::uint64_t case_number);
  const Source& source_at(std::uint64_t case_number);

  [[nodiscard]] Estimate summary_at(std::uint64_t case_number, std::uint32_t bin) const {
    return overview.cases[case_number].summary[bin];
  }
  /// Returns the weight that dyes have emitted.
  [[nodiscard]] double emitted_in(std::uint64_t case_number) const;

  const Scenario& study;
  const std::filesystem::path file;
  const ResultOverview overview;
  const std::uint64_t sources;  ///< This is the number of cases at each point.
  GeometryFacts facts;

 private:
  std::optional<PointMaterials> materials_;
  std::uint64_t point_ = 0;
};

/// Logs the tallies that had too few hits, and weight that left where none of them looks.
void review_tallies(ReviewedResult& result);

}  // namespace mcsim::app
