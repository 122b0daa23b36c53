#include "core/setup/footprint.hpp"

#include <algorithm>

#include "core/scenario/sparse.hpp"
#include "core/scenario/study.hpp"
#include "core/setup/derived.hpp"
#include "core/setup/scales.hpp"

namespace mcsim {
namespace {

/// The sums that a tally has for each of its bins, and for each of its pairs if it has any.
double sums_per_bin(const Scenario& scenario, const Tally& tally) {
  const std::size_t detectors = info_of(tally.score).is_by_detector ? scenario.detectors.size() : 1;
  return static_cast<double>(detectors * FurtherSums(tally, 1, scenario.materials.size()).end);
}

/// The memory for each bin of a tally whose values are ratios. A sparse one has tables of its
/// pages.
double bytes_per_ratio_bin(const Tally& tally) {
  constexpr double table_bytes = 0.5;
  return memory_bytes_per_ratio_bin * held_bins(tally) / tally.bins() +
         (is_sparse(tally) ? table_bytes : 0);
}

}  // namespace

BinLoad largest_load(const Scenario& scenario) {
  const auto detectors = static_cast<double>(scenario.detectors.size());
  double plain = detectors * static_cast<double>(1 + scenario.detector_times.count);
  const double paths = detectors * static_cast<double>(scenario.materials.size());
  std::vector<BinLoad> ratios(source_count(scenario), {paths, paths * memory_bytes_per_ratio_bin});
  for (const Tally& tally : scenario.tallies) {
    const double sums = sums_per_bin(scenario, tally);
    if (tally.score != Score::jacobian && tally.frequencies.empty() && tally.delays.empty()) {
      plain += sums * tally.bins();
      continue;
    }
    for (std::uint32_t source = 0; source < ratios.size(); ++source) {
      const double bins = sums * bins_for_source(tally, source);
      ratios[source].bins += bins;
      ratios[source].bytes += bins * bytes_per_ratio_bin(tally);
    }
  }
  return {plain + std::ranges::max(ratios, {}, &BinLoad::bins).bins,
          memory_bytes_per_bin * plain + std::ranges::max(ratios, {}, &BinLoad::bytes).bytes};
}

Footprint estimate_footprint(const Scenario& scenario) {
  constexpr double file_bytes_per_bin = 56;  // Value, error, moments and a partial batch.
  constexpr double file_bytes_per_ratio_bin = file_bytes_per_bin + 32;
  constexpr double file_bytes_per_case = 1000;  // Its summary, and which histories have run.
  constexpr double bytes_per_coordinate = 24;
  constexpr double program_bytes = 2e7;
  constexpr double header_bytes = 5e4;
  const auto points = static_cast<double>(point_count(scenario));
  const auto cases = static_cast<double>(case_count(scenario));
  Footprint footprint{program_bytes + largest_load(scenario).bytes,
                      header_bytes + file_bytes_per_case * cases};
  if (const auto* grid = std::get_if<VoxelGrid>(&scenario.geometry.shape)) {
    const double mapped =
        grid->ct.empty() ? memory_bytes_per_mapped_voxel : memory_bytes_per_ct_voxel;
    footprint.memory_bytes +=
        static_cast<double>(grid->count()) * (grid->maps.any() ? mapped : memory_bytes_per_voxel);
  }
  constexpr double bytes_per_element = 200;
  if (const auto* mesh = std::get_if<TetrahedralMesh>(&scenario.geometry.shape))
    footprint.memory_bytes += bytes_per_element * static_cast<double>(mesh->count);
  const auto add = [&](const Tally& tally, double copies) {
    double coordinates = 0;
    for (const Axis& axis : tally.axes) coordinates += static_cast<double>(axis.count);
    const double axis_bytes = bytes_per_coordinate * coordinates;
    const double bin_bytes =
        tally.score == Score::jacobian ? file_bytes_per_ratio_bin : file_bytes_per_bin;
    footprint.memory_bytes += axis_bytes;
    footprint.file_bytes += bin_bytes * held_bins(tally) * copies + axis_bytes + header_bytes;
  };
  for (const Tally& tally : scenario.tallies) {
    add(tally,
        tally.score == Score::jacobian ? points * static_cast<double>(tally.pairs.size()) : cases);
  }
  if (!scenario.detectors.empty()) {
    const double readings = cases * static_cast<double>(scenario.detectors.size());
    add({"detectors", Score::reflectance, {}}, readings);
    add({"detector_times", Score::reflectance, {scenario.detector_times}}, readings);
    add(detector_paths(scenario), readings);
  }
  return footprint;
}

std::string memory_shortage(const Scenario& scenario, double needed, double available,
                            const std::string& kind_of_memory) {
  return "the run needs " + format_bytes(needed) + " of " + kind_of_memory + ", and " +
         format_bytes(available) + " are free" + largest_tally_note(scenario);
}

std::string largest_tally_note(const Scenario& scenario) {
  const auto bytes_of = [&](const Tally& tally) {
    double most = 0;
    for (std::uint32_t source = 0; source < source_count(scenario); ++source)
      most = std::max(most, bins_for_source(tally, source));
    return most *
           (tally.score == Score::jacobian ? bytes_per_ratio_bin(tally) : memory_bytes_per_bin);
  };
  const auto largest = std::ranges::max_element(scenario.tallies, {}, bytes_of);
  if (largest == scenario.tallies.end()) return "";
  return "; its largest tally is '" + largest->name + "', whose bins take " +
         format_bytes(bytes_of(*largest));
}

}  // namespace mcsim
