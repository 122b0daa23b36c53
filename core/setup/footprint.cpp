#include "core/setup/footprint.hpp"

#include <algorithm>

#include "core/scenario/sparse.hpp"
#include "core/scenario/study.hpp"
#include "core/setup/derived.hpp"
#include "core/setup/scales.hpp"

namespace mcsim {
namespace {

/// A result file takes about this much for its own attributes, and again for those of each tally.
constexpr double file_header_bytes = 5e4;

/// Returns how many sums a tally has for each of its bins, and for each of its pairs if it has any.
double sums_per_bin(const Scenario& scenario, const Tally& tally) {
  const std::size_t detectors = info_of(tally.score).is_by_detector ? scenario.detectors.size() : 1;
  return static_cast<double>(detectors * FurtherSums(tally, 1, scenario.materials.size()).end);
}

/// Whether its errors need the products of several sums, which take more room.
bool has_products(const Tally& tally) {
  return tally.score == Score::jacobian || !tally.frequencies.empty() || !tally.delays.empty();
}

/// Returns the memory for each sum of such a tally. A sparse one also has tables of its pages.
double bytes_per_ratio_bin(const Tally& tally) {
  constexpr double table_bytes = 0.5;
  return memory_bytes_per_ratio_bin * held_bins(tally) / tally.bins() +
         (is_sparse(tally) ? table_bytes : 0);
}

double geometry_bytes(const Geometry& geometry) {
  constexpr double bytes_per_element = 200;
  if (const auto* mesh = std::get_if<TetrahedralMesh>(&geometry.shape))
    return bytes_per_element * static_cast<double>(mesh->count);
  const auto* grid = std::get_if<VoxelGrid>(&geometry.shape);
  if (grid == nullptr) return 0;
  const double mapped =
      grid->ct.empty() ? memory_bytes_per_mapped_voxel : memory_bytes_per_ct_voxel;
  return static_cast<double>(grid->count()) * (grid->maps.any() ? mapped : memory_bytes_per_voxel);
}

/// Returns the room for a tally's axes, and on disk also for so many `copies` of its bins.
Footprint tally_footprint(const Tally& tally, double copies) {
  // A bin has its value, its error, its moments and a partial batch.
  constexpr double file_bytes_per_bin = 56, file_bytes_per_ratio_bin = file_bytes_per_bin + 32;
  constexpr double bytes_per_coordinate = 24;
  double axis_bytes = 0;
  for (const Axis& axis : tally.axes)
    axis_bytes += bytes_per_coordinate * static_cast<double>(axis.count);
  const double bin_bytes = has_products(tally) ? file_bytes_per_ratio_bin : file_bytes_per_bin;
  return {axis_bytes, bin_bytes * held_bins(tally) * copies + axis_bytes + file_header_bytes};
}

}  // namespace

BinLoad largest_load(const Scenario& scenario) {
  const auto detectors = static_cast<double>(scenario.detectors.size());
  double plain = detectors * static_cast<double>(1 + scenario.detector_times.count);
  const double paths = detectors * static_cast<double>(scenario.materials.size());
  std::vector<BinLoad> ratios(source_count(scenario), {paths, paths * memory_bytes_per_ratio_bin});
  for (const Tally& tally : scenario.tallies) {
    const double sums = sums_per_bin(scenario, tally);
    if (!has_products(tally)) {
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
  constexpr double program_bytes = 2e7;
  // Each case has its summary, and the ranges of the histories that have run.
  constexpr double file_bytes_per_case = 1000;
  const auto points = static_cast<double>(point_count(scenario));
  const auto cases = static_cast<double>(case_count(scenario));
  Footprint whole{program_bytes + largest_load(scenario).bytes + geometry_bytes(scenario.geometry),
                  file_header_bytes + file_bytes_per_case * cases};
  const auto add = [&](const Tally& tally, double copies) {
    const Footprint own = tally_footprint(tally, copies);
    whole.memory_bytes += own.memory_bytes;
    whole.file_bytes += own.file_bytes;
  };
  for (const Tally& tally : scenario.tallies) {
    const double arrays =
        tally.score == Score::jacobian ? points * static_cast<double>(tally.pairs.size()) : cases;
    add(tally, arrays * sums_per_bin(scenario, tally));
  }
  if (scenario.detectors.empty()) return whole;
  const double readings = cases * static_cast<double>(scenario.detectors.size());
  add({"detectors", Score::reflectance, {}}, readings);
  add({"detector_times", Score::reflectance, {scenario.detector_times}}, readings);
  add(detector_paths(scenario), readings);
  return whole;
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
    return most * sums_per_bin(scenario, tally) *
           (has_products(tally) ? bytes_per_ratio_bin(tally) : memory_bytes_per_bin);
  };
  const auto largest = std::ranges::max_element(scenario.tallies, {}, bytes_of);
  if (largest == scenario.tallies.end()) return "";
  return "; its largest tally is '" + largest->name + "', whose bins take " +
         format_bytes(bytes_of(*largest));
}

}  // namespace mcsim
