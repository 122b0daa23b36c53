// The fission chains in /state, both ways. Only the files of criticality runs have their tables.
#pragma once

#include <cstdint>
#include <vector>

#include "core/io/hdf5/row_span.hpp"
#include "core/io/hdf5/table.hpp"
#include "core/results/chain.hpp"
#include "core/scenario/scenario.hpp"

namespace mcsim {

struct SavedChain {
  RowSpan generations, sites;
};

/// Takes a chain for each case in the file, in their order.
class ChainWriter {
 public:
  ChainWriter(hid_t group, const Scenario& study, h5::ChunkWriter& chunks);

  void add(const FissionChain& chain);
  void finish();

 private:
  h5::TableWriter chains_, generations_, sites_;
};

bool has_chains(hid_t root);

/// One for each of the file's `cases`. Throws h5::Error on failure.
std::vector<SavedChain> read_saved_chains(hid_t root, std::uint64_t cases);

class ChainReader {
 public:
  ChainReader(const SavedFile& file, const Scenario& study);

  /// Throws InputError if the chain is damaged.
  FissionChain read(const SavedChain& saved);

 private:
  SavedFile file_;
  std::size_t materials_;
  h5::TableReader generations_, sites_;
};

}  // namespace mcsim
