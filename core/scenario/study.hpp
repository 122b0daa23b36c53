// A scenario with a sweep or named sources is a study. It runs as cases, one for each point and
// source, and each case is a plain scenario that would give the same bits alone.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/scenario/scenario.hpp"

namespace mcsim {

inline constexpr std::uint64_t max_cases = 1'000'000;
inline constexpr std::size_t max_sweep_axes = 16;

/// The values of one key, or a column of a table that only labels its rows.
struct SweepColumn {
  std::string name;
  std::string units;
  std::vector<double> values;  ///< In the scenario's own units.
};

/// A key of a grid, with its one column, or the rows of a table. A column that has the axis's name
/// is its coordinate.
struct SweepAxis {
  std::string name;
  std::vector<SweepColumn> columns;  ///< At least one, and all equally long.

  [[nodiscard]] std::uint64_t size() const { return columns.front().values.size(); }
};

/// The points at which a study is run: every combination of its axes.
struct Sweep {
  std::vector<SweepAxis> axes;  ///< Slowest first.
  /// Makes a point's scenario, which has no sweep, from its number in C order. Every point has been
  /// checked, and their results have the same axes. For one thread at a time.
  std::function<Scenario(std::uint64_t)> point;
};

std::uint64_t point_count(const Scenario& study);
std::uint64_t source_count(const Scenario& study);
/// Returns the number of points times that of sources, which is 1 for a plain scenario.
std::uint64_t case_count(const Scenario& study);

/// Makes the cases of a study, which are numbered by point, and within a point by source. It
/// remembers the last point, so going through the cases in order makes each point once. To keep
/// that cheap, a case's `sources` does not list the study's other sources.
class Cases {
 public:
  explicit Cases(const Scenario& study) : study_(study) {}

  Scenario operator[](std::uint64_t number);

 private:
  const Scenario& study_;
  std::optional<std::uint64_t> point_number_;
  Scenario point_;
  std::vector<NamedSource> sources_;
};

/// Makes a single case, whose `sources` does list them all.
Scenario case_of(const Scenario& study, std::uint64_t number);

/// Such as "materials.tissue.mua = 0.1, source left"; empty for a plain scenario.
std::string case_name(const Scenario& study, std::uint64_t number);

}  // namespace mcsim
