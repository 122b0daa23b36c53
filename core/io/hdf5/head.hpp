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
  std::string folder;                    ///< Its name, beside the checkpoint.
  std::vector<std::uint64_t> checksums;  ///< Of the bytes of each, from part 1 on.
};

struct Head {
  Provenance provenance;
  Identity identity;
  std::uint64_t batch_size = 0;
  std::vector<std::string> arithmetic;
  std::uint64_t records = 0;  ///< Those in parts included.
  PartList parts;

  /// Adds another sitting's or another file's work, whose hardware is then the one named. The
  /// caller has checked that no correction lies between them.
  void add_effort(const Head& later);
  void add_effort(const Effort& effort);
};

/// With no work done.
Head head_of(const Scenario& study);

/// All the head that a part has.
void write_versions(hid_t root);

void write_head(hid_t root, hid_t state, const Head& head, h5::ChunkWriter& chunks);

/// Leaves the text as it is stored. Throws h5::Error on failure.
Head read_head(hid_t root);

/// With the text as this version would write it. Throws InputError on failure.
Head read_comparable_head(const SavedFile& file);

/// `parse_outline`, with the file's name in any message.
Scenario outline_of(const SavedFile& file, const std::string& text);

}  // namespace mcsim
