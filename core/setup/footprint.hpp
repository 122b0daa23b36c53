// The memory and disk space that a scenario needs, known before anything is allocated.
#pragma once

#include <string>

#include "core/scenario/scenario.hpp"
#include "core/setup/job_limits.hpp"

namespace mcsim {

/// A bin has its moments, its open batch and a partial batch.
inline constexpr double memory_bytes_per_bin = 48;
/// A ratio's bin, as in a Jacobian, also has the sum of its products with the divisor.
inline constexpr double memory_bytes_per_ratio_bin = memory_bytes_per_bin + 32;

/// A voxel has its material, and its cell as kernels read it.
inline constexpr double memory_bytes_per_voxel = 9;
/// A voxel with property maps also has four values, and a medium of its own.
inline constexpr double memory_bytes_per_mapped_voxel = 100;

/// The voxels of a CT scan have one map, and share a few thousand media.
inline constexpr double memory_bytes_per_ct_voxel = 20;

/// The room that a run takes, in memory and on disk.
struct Footprint {
  double memory_bytes = 0;  ///< A run takes a little more than this where that makes it faster.
  double file_bytes = 0;    ///< Compression usually makes the file smaller than this.
};

/// Returns the memory that the largest case needs, and the size of a file of all the cases. Records
/// are not counted.
Footprint estimate_footprint(const Scenario& scenario);

/// The bins that are held at one time, and their memory.
struct BinLoad {
  double bins = 0, bytes = 0;
};

/// Returns the bins of the tallies and detectors, for the source that has the most.
BinLoad largest_load(const Scenario& scenario);

/// The message for a run that does not fit: the bytes, and the tally that takes most of them.
std::string memory_shortage(const Scenario& scenario, double needed, double available,
                            const std::string& kind_of_memory);

/// Returns the end of that message, from "; its largest tally is", or nothing if there is no tally.
std::string largest_tally_note(const Scenario& scenario);

}  // namespace mcsim
