// /generations: the k and entropy of a criticality run, for people to read.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "core/io/hdf5/chunk_writer.hpp"
#include "core/io/hdf5/study_layout.hpp"
#include "core/io/result_file.hpp"

namespace mcsim {

/// Gathers the k and entropy of each case's generations, and writes them as arrays over the study.
class GenerationWriter {
 public:
  void add(std::uint64_t number, const FissionChain& chain);

  /// Cases that were not added read as NaN.
  void write(hid_t root, const StudyLayout& layout, h5::ChunkWriter& chunks) const;

 private:
  using Series = std::map<std::uint64_t, std::vector<double>>;  ///< By case.
  Series k_, entropy_;
};

/// Throws h5::Error on failure.
GenerationsEntry read_generations(hid_t root, std::uint64_t cases);

}  // namespace mcsim
