// Writes and reads the fission chains in /state. Only criticality runs have these tables.
#pragma once

#include <cstdint>
#include <vector>

#include "core/io/hdf5/table.hpp"
#include "core/results/result.hpp"
#include "core/scenario/scenario.hpp"

namespace mcsim {

/// The rows of a file's tables that hold one case's chain.
struct SavedChain {
  RowSpan generations, sites;
};

/// Writes the chains. It takes one for each case in the file, in the order of the cases.
class ChainWriter {
 public:
  ChainWriter(hid_t group, const Scenario& study, h5::ChunkWriter& chunks);

  void add(const FissionChain& chain);
  void finish();

 private:
  h5::TableWriter chains_, generations_, sites_;
};

bool has_chains(hid_t root);

/// Finds the chain of each of the file's cases. Throws h5::Error on failure.
std::vector<SavedChain> read_saved_chains(hid_t root, std::uint64_t cases);

/// Reads one case's chain at a time, and checks its sites against the study.
class ChainReader {
 public:
  ChainReader(const SavedFile& file, const Scenario& study);

  /// Throws InputError if the chain is damaged.
  FissionChain read(const SavedChain& saved);

 private:
  SavedFile file_;
  /// A site has a lower number than this as its parent. Where that is no material, kernels check
  /// it.
  std::size_t parents_;
  h5::TableReader generations_, sites_;
};

}  // namespace mcsim
