#include "core/io/hdf5/chunk_writer.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <new>

#include "core/scenario/parallel.hpp"

namespace mcsim::h5 {
namespace {

/// Whether two bytes of a sample are equal so seldom that a code would save under a tenth.
bool is_noise(std::span<const Bytef> bytes) {
  constexpr std::size_t samples = 512;
  constexpr std::size_t least_odds = 150;  // Of 256 for uniform bytes.
  const std::size_t stride = bytes.size() / samples | 1;
  std::array<std::size_t, 256> seen{};
  std::size_t count = 0, equal_pairs = 0;
  for (std::size_t at = 0; at < bytes.size(); at += stride, ++count)
    equal_pairs += seen[bytes[at]]++;
  return equal_pairs * least_odds < count * (count - 1) / 2;
}

/// The bits that are set in any element. Only those of 8 bytes are looked at.
std::uint64_t used_bits(std::span<const std::byte> chunk, std::size_t element_bytes) {
  if (element_bytes != 8) return UINT64_MAX;
  std::uint64_t used = 0;
  for (std::size_t at = 0; at < chunk.size(); at += 8) {
    std::uint64_t element = 0;
    std::memcpy(&element, &chunk[at], 8);
    used |= element;
  }
  return used;
}

}  // namespace

ChunkCompressor::ChunkCompressor() {
  constexpr int raw_window = -15;  // With no header or checksum.
  constexpr int memory_level = 7;
  if (deflateInit2(&stream_, gzip_level, Z_DEFLATED, raw_window, memory_level, Z_RLE) != Z_OK) {
    throw std::bad_alloc();
  }
}

ChunkCompressor::~ChunkCompressor() { deflateEnd(&stream_); }

// The result is one zlib stream (RFC 1950), in which each byte of the elements has its own blocks
// (RFC 1951).
std::span<const std::byte> ChunkCompressor::pack(std::span<const std::byte> chunk,
                                                 std::size_t element_bytes) {
  packed_ = {0x78, 0x01};
  plane_.resize(chunk.size() / element_bytes);
  uLong checksum = 1;
  const std::uint64_t used = used_bits(chunk, element_bytes);
  for (std::size_t place = 0; place < element_bytes; ++place) {
    if ((used >> 8 * place & 0xFF) == 0) {
      add_zeros(checksum);
      continue;
    }
    const std::byte* next = chunk.data() + place;
    const std::span<Bytef> plane = plane_;
    for (std::size_t index = 0; index < plane.size(); ++index) {
      plane[index] = static_cast<Bytef>(next[index * element_bytes]);
    }
    checksum = adler32(checksum, plane.data(), plane.size());
    if (is_noise(plane)) {
      add_stored(plane, false);
    } else {
      add_deflated(plane);
    }
  }
  add_stored({}, true);
  for (const int shift : {24, 16, 8, 0}) packed_.push_back(static_cast<Bytef>(checksum >> shift));
  return std::as_bytes(std::span(packed_));
}

/// Most planes of a sparse tally are zeros, so they are compressed only once.
void ChunkCompressor::add_zeros(uLong& checksum) {
  if (zeros_.count != plane_.size()) {
    const auto start = std::ssize(packed_);
    std::ranges::fill(plane_, 0);
    add_deflated(plane_);
    zeros_ = {plane_.size(),
              adler32(1, plane_.data(), plane_.size()),
              {packed_.begin() + start, packed_.end()}};
  } else {
    packed_.insert(packed_.end(), zeros_.deflated.begin(), zeros_.deflated.end());
  }
  checksum = adler32_combine(checksum, zeros_.checksum, static_cast<z_off_t>(zeros_.count));
}

void ChunkCompressor::add_stored(std::span<const Bytef> bytes, bool last) {
  constexpr std::size_t longest_block = 0xFFFF;
  do {
    const std::size_t size = std::min(bytes.size(), longest_block);
    for (const std::size_t byte : {std::size_t{last}, size, size >> 8, ~size, ~size >> 8}) {
      packed_.push_back(static_cast<Bytef>(byte));
    }
    const std::span<const Bytef> block = bytes.first(size);
    packed_.insert(packed_.end(), block.begin(), block.end());
    bytes = bytes.subspan(size);
  } while (!bytes.empty());
}

/// After a full flush the output ends on a whole byte, and nothing later refers back to it.
void ChunkCompressor::add_deflated(std::span<Bytef> bytes) {
  deflated_.resize(std::max(deflated_.size(), 2 * bytes.size() + 64));
  stream_.next_in = bytes.data();
  stream_.avail_in = bytes.size();
  stream_.next_out = deflated_.data();
  stream_.avail_out = deflated_.size();
  if (deflate(&stream_, Z_FULL_FLUSH) != Z_OK || stream_.avail_out == 0) {
    throw Error("zlib failed to compress");
  }
  packed_.insert(packed_.end(), deflated_.data(), stream_.next_out);
}

namespace {

constexpr auto nan_bits = std::bit_cast<std::uint64_t>(std::numeric_limits<double>::quiet_NaN());

/// The result is valid until this thread's next call.
std::span<const std::byte> pack(std::span<const std::byte> chunk, std::size_t element_bytes) {
  thread_local ChunkCompressor compressor;
  return compressor.pack(chunk, element_bytes);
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
  parallel_for(queue_.size(), static_cast<int>(threads), [&](std::uint64_t index) {
    store(queue_[index].dataset, queue_[index].corner, queue_[index].chunk);
  });
  queue_.clear();
  queued_bytes_ = 0;
}

void ChunkWriter::write(hid_t dataset, const Extents& corner, std::span<const std::byte> packed) {
  if (failed_) return;
  prepare_thread();
  failed_ = true;  // It stays so if the write throws.
  write_chunk(dataset, corner, packed);
  failed_ = false;
}

}  // namespace mcsim::h5
