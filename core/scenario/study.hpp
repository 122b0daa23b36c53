// A scenario with a sweep or named sources is a study. It runs as cases, one for each point and
// source, and each case is a plain scenario. It would give the same bits alone, unless it shares
// its paths with others.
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

/// Which points of a sweep share their paths: those that differ only along some of its axes.
struct PathSharing {
  std::vector<bool> is_shared{};           ///< By axis; empty if none is.
  std::uint64_t sharers = 1;               ///< The points in each such group.
  std::vector<MaterialIndex> materials{};  ///< The materials whose mua differs within a group.
  std::vector<double> least_mua{};         ///< By group, and then for each of those materials.
};

/// The points at which a study is run: every combination of its axes.
struct Sweep {
  std::vector<SweepAxis> axes;  ///< Slowest first.
  /// Makes a point's scenario, which has no sweep, from its number in C order. Every point has been
  /// checked, and their results have the same axes. For one thread at a time.
  std::function<Scenario(std::uint64_t)> point;

  PathSharing sharing{};
  /// The properties by point and then by material. It is empty for X-rays and neutrons, and
  /// for a study so large that it would take much memory.
  std::vector<OpticalProperties> optical{};
};

/// The number of the group that a point is in, among those that `is_shared` makes of the axes.
std::uint64_t group_of(const std::vector<SweepAxis>& axes, const std::vector<bool>& is_shared,
                       std::uint64_t point);

/// The number of the case that runs in that turn. Cases that share a walk have consecutive turns.
std::uint64_t case_in_turn(const Scenario& study, std::uint64_t turn);

/// The names of the axes along which cases share their paths, with commas between; else empty.
std::string shared_axes(const Scenario& study);

/// Whether the sweep sets a key whose path starts so.
bool sweeps_key(const Scenario& study, std::string_view start);

std::uint64_t point_count(const Scenario& study);
std::uint64_t source_count(const Scenario& study);
/// `number` is below `source_count`. A scenario that lists no sources has its one `source`.
const Source& source_numbered(const Scenario& study, std::uint64_t number);
/// Returns "source/detector", or the detector's name alone where the scenario lists no sources.
std::string pair_name(const Scenario& study, std::uint64_t source, std::uint64_t detector);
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

/// Makes a single case, which shares no walk, and whose `sources` does list them all.
Scenario case_of(const Scenario& study, std::uint64_t number);

/// Such as "materials.tissue.mua = 0.1, source left"; empty for a plain scenario.
std::string case_name(const Scenario& study, std::uint64_t number);

}  // namespace mcsim
