// HDF5's shuffle and gzip filters, applied outside HDF5, where they would run on one thread.
#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <span>
#include <tuple>
#include <vector>

#include "core/io/hdf5/hdf5.hpp"

namespace mcsim::h5 {

/// A dataset that is written chunk by chunk.
struct ChunkedDataset {
  hid_t id = H5I_INVALID_HID;
  std::size_t element_bytes = 8;
  bool absent_is_nan = false;
};

/// Serves one file. A chunk that holds only what an absent one reads as is left out.
class ChunkWriter {
 public:
  explicit ChunkWriter(int threads);

  [[nodiscard]] int threads() const { return threads_; }

  /// Threads may call these two at the same time, while none makes any other call of HDF5.
  void store(const ChunkedDataset& dataset, const Extents& corner,
             std::span<const std::byte> chunk);
  void store_uniform(const ChunkedDataset& dataset, const Extents& corner,
                     std::span<const std::byte> element, std::uint64_t count);

  /// Stores a copy later, with others and on all the threads. The dataset stays open until `flush`.
  void queue(const ChunkedDataset& dataset, Extents corner, std::span<const std::byte> chunk);
  void flush();

 private:
  using Bytes = std::vector<std::byte>;
  struct Queued {
    ChunkedDataset dataset;
    Extents corner;
    Bytes chunk;
  };

  /// With `mutex_` held.
  void write(hid_t dataset, const Extents& corner, std::span<const std::byte> packed);

  int threads_;
  std::mutex mutex_;
  bool failed_ = false;  ///< HDF5 is not safe to write to after a failure.
  /// Packed chunks of one value, by its bits, its size and its count.
  std::map<std::tuple<std::uint64_t, std::size_t, std::uint64_t>, Bytes> uniform_;
  std::vector<Queued> queue_;
  std::size_t queued_bytes_ = 0;
};

}  // namespace mcsim::h5
