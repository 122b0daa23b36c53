// HDF5's shuffle and gzip filters, applied outside HDF5, where they would run on one thread.
#pragma once

#include <zlib.h>

#include <cstddef>
#include <map>
#include <mutex>
#include <span>
#include <tuple>
#include <vector>

#include "core/io/hdf5/hdf5.hpp"

namespace mcsim::h5 {

/// Compresses a chunk into the bytes that HDF5's shuffle and gzip filters can read, several times
/// faster than they would. The low bytes of scores are noise, so they are stored as they are. The
/// rest gains only from runs and Huffman codes, so no matches are searched for.
class ChunkCompressor {
 public:
  ChunkCompressor();
  ~ChunkCompressor();
  ChunkCompressor(const ChunkCompressor&) = delete;
  ChunkCompressor& operator=(const ChunkCompressor&) = delete;

  /// The result is valid until the next call.
  std::span<const std::byte> pack(std::span<const std::byte> chunk, std::size_t element_bytes);

 private:
  struct Zeros {
    std::size_t count = 0;
    uLong checksum = 1;
    std::vector<Bytef> deflated;
  };

  void add_zeros(uLong& checksum);
  void add_stored(std::span<const Bytef> bytes, bool last);
  void add_deflated(std::span<Bytef> bytes);

  z_stream stream_{};
  std::vector<Bytef> plane_, deflated_, packed_;
  Zeros zeros_;
};

/// A dataset that is written chunk by chunk.
struct ChunkedDataset {
  hid_t id = H5I_INVALID_HID;
  std::size_t element_bytes = 8;
  bool absent_is_nan = false;
};

/// Compresses the chunks of one file on several threads, and writes them one at a time. A chunk is
/// left out if it holds only the value that an absent chunk reads as, so empty bins take no space.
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

  /// The caller holds `mutex_`.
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
