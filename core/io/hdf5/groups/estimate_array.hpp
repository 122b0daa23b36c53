// Writes the values and errors of one output, a few chunks at a time.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/io/hdf5/arrays.hpp"
#include "core/io/hdf5/state/occupancy.hpp"
#include "core/setup/outputs.hpp"

namespace mcsim {

/// The values and errors of one output, for a whole study. They are filled in by slabs: one place
/// on the leading axes, which is a case or one pair of a case. Small slabs share chunks.
class EstimateArray {
 public:
  /// `gaps` says that some slabs will be left out, and must read as NaN. Exact values, such as
  /// masses, have no array of errors.
  EstimateArray(hid_t group, const std::string& name, Extents leading, const Extents& slab,
                bool gaps, h5::ChunkWriter& chunks, bool is_exact = false);

  [[nodiscard]] hid_t values() const { return datasets_[0]; }
  [[nodiscard]] hid_t errors() const { return datasets_[1]; }
  [[nodiscard]] std::uint64_t slab_size() const { return slab_size_; }

  /// Takes these slabs from the bins of `output`, in which they lie one after another.
  void put(const std::vector<std::uint64_t>& slabs, const Sums& sums,
           const SumsOccupancy& occupancy, const Output& output);

  /// Takes a small slab as it is.
  void put(std::uint64_t slab, const double* values, const double* errors);

  /// Takes a slab of exact values, of any size.
  void put_exact(std::uint64_t slab, const std::vector<double>& values);

  /// Notes that no slab before this one is still to come.
  void close_before(std::uint64_t slab);

  /// The chunk writer must be flushed afterwards.
  void finish();

 private:
  /// A chunk of several slabs, while it is being filled.
  struct SharedChunk {
    std::array<std::vector<double>, 2> numbers;
    std::uint64_t end = 0;  ///< The slab after its last.
    std::uint64_t filled = 0;
  };
  using SharedChunks = std::map<std::uint64_t, SharedChunk>;  ///< By first slab.

  struct LargeSlab;

  Extents share_chunks();
  void put_chunk(const LargeSlab& slab, std::uint64_t number);
  template <class FillSlab>
  void put_small(std::uint64_t slab, FillSlab fill);
  void store(SharedChunks::iterator chunk);
  [[nodiscard]] h5::ChunkedDataset target(std::size_t array) const;

  h5::ChunkWriter& chunks_;
  Extents leading_;
  std::size_t slab_axes_;
  std::uint64_t slab_size_;
  bool gaps_;
  bool chunked_;
  std::optional<ChunkGrid> grid_;  ///< If slabs are large, this cuts each into chunks.
  /// Otherwise a chunk has this many, and chunks begin anew every `period_` slabs.
  std::uint64_t slabs_per_chunk_ = 1, period_ = 1;
  SharedChunks open_;
  std::vector<h5::Handle> datasets_;
};

}  // namespace mcsim
