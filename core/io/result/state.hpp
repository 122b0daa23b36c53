// The sums in /state, both ways: a row for each entry that is not empty, case after case.
#pragma once

#include <cstdint>
#include <vector>

#include "core/io/result/occupancy.hpp"
#include "core/io/result/study_layout.hpp"
#include "core/io/result/table.hpp"
#include "core/run/ledger.hpp"

namespace mcsim {

struct RowSpan {
  std::uint64_t first = 0, count = 0;
};

struct SavedBatch {
  std::uint64_t number = 0, histories = 0;
  RowSpan scores;
};

/// All that a file says of a case but its sums.
struct SavedCase {
  std::uint64_t number = 0;
  std::uint64_t batch_size = 0;
  std::uint64_t entries = 0;  ///< The size of Sums::moments.
  CaseProgress progress;
  std::vector<double> quanta;
  RowSpan moments;
  std::vector<SavedBatch> partial;
};

/// Takes cases by rising number.
class StateWriter {
 public:
  StateWriter(hid_t group, h5::ChunkWriter& chunks);

  void add(std::uint64_t number, bool converged, const std::vector<double>& quanta,
           const Sums& sums, const SumsOccupancy& occupancy);
  void finish();

 private:
  h5::TableWriter cases_, quanta_, ranges_, batches_, moments_, scores_;
};

/// Of any format. Throws InputError if the state is damaged, or does not fit the layout.
class StateReader {
 public:
  StateReader(const SavedFile& file, StudyLayout& layout);

  [[nodiscard]] const std::vector<SavedCase>& cases() const { return cases_; }

  /// `sums` has the case's layout and batch size, and none of its histories.
  void add_to(Sums& sums, const SavedCase& saved, int threads);

 private:
  SavedFile file_;
  std::vector<SavedCase> cases_;
  h5::TableReader moments_, scores_;
};

}  // namespace mcsim
