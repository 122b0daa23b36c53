#include "core/io/hdf5/chunk_writer.hpp"

#include <bit>
#include <cstring>
#include <limits>

#include "core/io/hdf5/packer.hpp"
#include "core/io/hdf5/parallel.hpp"

namespace mcsim::h5 {
namespace {

constexpr auto nan_bits = std::bit_cast<std::uint64_t>(std::numeric_limits<double>::quiet_NaN());

/// The result is valid until this thread's next call.
std::span<const std::byte> pack(std::span<const std::byte> chunk, std::size_t element_bytes) {
  thread_local Packer packer;
  return packer.pack(chunk, element_bytes);
}

}  // namespace

ChunkWriter::ChunkWriter(int threads) : threads_(std::max(threads, 1)) {}

void ChunkWriter::store(const ChunkedDataset& dataset, const Extents& corner,
                        std::span<const std::byte> chunk) {
  const std::size_t size = dataset.element_bytes;
  if (std::memcmp(chunk.data(), chunk.data() + size, chunk.size() - size) == 0) {
    store_uniform(dataset, corner, chunk.first(size), chunk.size() / size);
    return;
  }
  const std::span<const std::byte> packed = pack(chunk, size);
  const std::scoped_lock lock(mutex_);
  write(dataset.id, corner, packed);
}

void ChunkWriter::store_uniform(const ChunkedDataset& dataset, const Extents& corner,
                                std::span<const std::byte> element, std::uint64_t count) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, element.data(), element.size());
  if (bits == (dataset.absent_is_nan ? nan_bits : 0)) return;

  const std::scoped_lock lock(mutex_);
  constexpr std::size_t most_remembered = 256;
  if (uniform_.size() > most_remembered) uniform_.clear();
  Bytes& packed = uniform_[{bits, element.size(), count}];
  if (packed.empty()) {
    Bytes chunk(count * element.size());
    for (std::size_t at = 0; at < chunk.size(); at += element.size()) {
      std::memcpy(&chunk[at], element.data(), element.size());
    }
    const std::span<const std::byte> made = pack(chunk, element.size());
    packed.assign(made.begin(), made.end());
  }
  write(dataset.id, corner, packed);
}

void ChunkWriter::queue(const ChunkedDataset& dataset, Extents corner,
                        std::span<const std::byte> chunk) {
  queue_.push_back({dataset, std::move(corner), {chunk.begin(), chunk.end()}});
  queued_bytes_ += chunk.size();
  constexpr std::size_t bytes_per_thread = 1 << 20;
  if (queued_bytes_ >= bytes_per_thread * std::min(threads_, 32)) flush();
}

void ChunkWriter::flush() {
  // Starting a thread takes longer than packing a few kB.
  constexpr std::size_t least_bytes_per_thread = 1 << 14;
  const auto threads = std::min<std::size_t>(threads_, queued_bytes_ / least_bytes_per_thread);
  in_parallel(queue_.size(), static_cast<int>(threads), [&](std::uint64_t index) {
    store(queue_[index].dataset, queue_[index].corner, queue_[index].chunk);
  });
  queue_.clear();
  queued_bytes_ = 0;
}

void ChunkWriter::write(hid_t dataset, const Extents& corner, std::span<const std::byte> packed) {
  if (failed_) return;
  prepare_thread();
  const herr_t status = H5Dwrite_chunk(dataset, H5P_DEFAULT, 0, to_sizes(corner).data(),
                                       packed.size(), packed.data());
  failed_ = status < 0;
  check(status);
}

}  // namespace mcsim::h5
