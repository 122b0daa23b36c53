// What a result says of the run as a whole: the root's attributes, /scenario, and their private
// counterparts in /state.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/io/hdf5/chunk_writer.hpp"
#include "core/io/hdf5/saved_file.hpp"
#include "core/io/result_file.hpp"

namespace mcsim {

/// The parts that a checkpoint counts.
struct PartList {
  std::string folder;  ///< Its name, beside the checkpoint.
  /// There is one for the bytes of each part, from part 1 on.
  std::vector<std::uint64_t> checksums;
};

/// All that a result says of the run as a whole. It is small, and tells whether the file can be
/// resumed or merged without reading any sums.
struct RunHeader {
  Provenance provenance;
  Identity identity;
  std::uint64_t batch_size = 0;
  std::vector<std::string> arithmetic;
  std::uint64_t records = 0;  ///< This includes the records in parts.
  PartList parts;

  /// Adds the work of a later run or of another file, whose hardware is then the one named. The
  /// caller has checked that no correction lies between them.
  void add_effort(const RunHeader& later);
  void add_effort(const Effort& effort);
};

/// Returns the header of a study on which no work has been done.
RunHeader header_of(const Scenario& study);

/// Writes only the version numbers, which are all the header that a part has.
void write_versions(hid_t root);

void write_header(hid_t root, hid_t state, const RunHeader& header, h5::ChunkWriter& chunks);

/// Leaves the scenario's text as it is stored. Throws h5::Error on failure.
RunHeader read_header(hid_t root);

/// Gives the scenario's text as this version would write it. Throws InputError on failure.
RunHeader read_comparable_header(const SavedFile& file);

/// Calls `parse_outline`, and puts the file's name in any message.
Scenario outline_of(const SavedFile& file, const std::string& text);

}  // namespace mcsim
