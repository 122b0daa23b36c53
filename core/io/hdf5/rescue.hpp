// Carrying a run's work to another place, when its output has been taken or cannot be written.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "core/io/hdf5/holdings.hpp"
#include "core/io/hdf5/parts.hpp"

namespace mcsim {

/// A name in `folder` that no other run will choose: the output's, as STEM.NUMBER.EXT.
std::filesystem::path substitute_name(const std::filesystem::path& output,
                                      const std::filesystem::path& folder);

/// What lay in files that could no longer be read.
struct Losses {
  std::uint64_t files = 0;
  std::uint64_t cases = 0;    ///< These now count as not run.
  std::uint64_t records = 0;  ///< Of the cases that remain.
};

/// Makes each file of the holdings a part in the empty folder `parts`, and forgets those that can
/// no longer be read. Throws std::runtime_error if it cannot write, and then changes no holding.
Losses carry_over(Holdings& holdings, PartFolder& parts);

}  // namespace mcsim
