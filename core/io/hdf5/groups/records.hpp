// Writes and reads /records, and holds the blocks that wait to be written.
#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "core/io/hdf5/state/state.hpp"
#include "core/results/result.hpp"

namespace mcsim {

/// The rows of a file that hold all the records of a range of one case's histories. Ranges never
/// overlap, so files are joined by sorting their segments and not their records.
struct RecordSegment {
  std::uint64_t case_number = 0;
  HistoryRange range;
  RowSpan rows;
};

h5::Table record_table(const Scenario& study);

/// Throws InputError if they are damaged.
std::vector<RecordSegment> read_segments(const SavedFile& file, const Scenario& study);

/// Reads a segment back into memory.
RecordBlock read_block(h5::TableReader& table, const RecordSegment& segment, const Scenario& study);

/// Writes /records, from memory or from other files. They must come in order of case and history.
class RecordWriter {
 public:
  RecordWriter(hid_t root, hid_t state, const Scenario& study, h5::ChunkWriter& chunks);

  void add(const RecordBlock& block);
  void add(h5::TableReader& table, const RecordSegment& segment);

  /// Returns the segments that the file has.
  std::vector<RecordSegment> finish();

 private:
  void note(std::uint64_t case_number, HistoryRange range, std::uint64_t rows);

  hid_t state_;
  const Scenario& study_;
  h5::ChunkWriter& chunks_;
  h5::Handle group_;
  h5::TableWriter table_;
  std::vector<RecordSegment> segments_;
};

/// The records that wait in memory, in order of case and history. Neighbouring blocks are joined,
/// so that empty ones do not pile up.
class RecordBuffer {
 public:
  using Blocks = std::map<std::pair<std::uint64_t, std::uint64_t>, RecordBlock>;

  void add(RecordBlock block);

  [[nodiscard]] const Blocks& blocks() const { return blocks_; }
  [[nodiscard]] std::uint64_t bytes() const;

 private:
  void absorb_next(Blocks::iterator block);

  Blocks blocks_;
  std::uint64_t record_bytes_ = 0;
};

}  // namespace mcsim
