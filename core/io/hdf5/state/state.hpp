// Writes and reads the sums in /state: a row for each entry that is not empty, case after case.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/io/hdf5/state/chains.hpp"
#include "core/io/hdf5/state/masses.hpp"
#include "core/io/hdf5/state/occupancy.hpp"
#include "core/io/hdf5/study_layout.hpp"
#include "core/io/hdf5/table.hpp"
#include "core/results/case_store.hpp"

namespace mcsim {

/// A batch that has not been run in full, and the rows that hold its scores.
struct SavedBatch {
  std::uint64_t number = 0, histories = 0;
  RowSpan scores;
};

/// All that a file says of a case but its sums, its chain and its masses.
struct SavedCase {
  std::uint64_t number = 0;
  std::uint64_t batch_size = 0;
  std::uint64_t entries = 0;  ///< The size of Sums::moments.
  CaseProgress progress;
  std::vector<double> quanta;
  RowSpan moments;
  std::vector<SavedBatch> partial;
  SavedChain chain;
  SavedMasses masses;
  RowSpan lacking{};  ///< The bins that its format did not have. Later entries move up past them.
};

/// Writes the exact sums, from which a result can be resumed or merged. Cases must be added by
/// rising number.
class StateWriter {
 public:
  StateWriter(hid_t group, const Scenario& study, h5::ChunkWriter& chunks);

  void add(std::uint64_t number, const CaseProgress& progress, const std::vector<double>& quanta,
           const Sums& sums, const SumsOccupancy& occupancy, const FissionChain& chain,
           const CaseArrays& masses);
  void finish();

 private:
  h5::TableWriter cases_, quanta_, ranges_, batches_, moments_, scores_;
  std::optional<h5::TableWriter> checks_;
  std::optional<ChainWriter> chains_;
  MassWriter masses_;
};

/// Reads /state of any format version. It lists the cases at once, and reads a case's sums only
/// when asked. Throws InputError if the state is damaged, or does not fit the layout.
class StateReader {
 public:
  StateReader(const SavedFile& file, StudyLayout& layout);

  [[nodiscard]] const std::vector<SavedCase>& cases() const { return cases_; }

  /// Adds a saved case to `sums`, which must have its layout and batch size, and none of its
  /// histories.
  void add_to(Sums& sums, const SavedCase& saved, int threads);

  FissionChain read_chain(const SavedCase& saved) { return chains_.read(saved.chain); }
  CaseArrays read_masses(const SavedCase& saved) { return masses_.read(saved.masses); }

 private:
  SavedFile file_;
  std::vector<SavedCase> cases_;
  h5::TableReader moments_, scores_;
  ChainReader chains_;
  MassReader masses_;
};

}  // namespace mcsim
