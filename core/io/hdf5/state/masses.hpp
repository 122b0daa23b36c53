// Writes and reads the masses of dose tallies, and the volumes of elements and regions, in /state.
// They are kept with the sums because a merge has no voxels to work them out from. A file with no
// masses does not have these tables.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "core/io/hdf5/study_layout.hpp"
#include "core/io/hdf5/table.hpp"

namespace mcsim {

/// Where the masses of a case lie, by the number of their tally.
using SavedMasses = std::map<std::uint64_t, RowSpan>;

/// Writes the masses case after case, and makes the tables when the first case has any.
class MassWriter {
 public:
  MassWriter(hid_t group, h5::ChunkWriter& chunks) : group_(group), chunks_(chunks) {}

  void add(std::uint64_t case_number, const CaseArrays& masses);
  void finish();

 private:
  hid_t group_;
  h5::ChunkWriter& chunks_;
  std::optional<h5::TableWriter> doses_, masses_;
};

/// Finds the masses of each case. Throws h5::Error if the tables do not agree.
std::map<std::uint64_t, SavedMasses> read_saved_masses(hid_t root);

/// Whether each list of masses belongs to a tally or to the regions, and has one for each bin.
bool masses_fit(const SavedMasses& saved, const Outputs& outputs);

/// Reads the masses of one case at a time.
class MassReader {
 public:
  explicit MassReader(const SavedFile& file);

  /// Throws InputError if they are damaged.
  CaseArrays read(const SavedMasses& saved);

 private:
  SavedFile file_;
  h5::TableReader masses_;
};

}  // namespace mcsim
