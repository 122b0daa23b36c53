#include "core/io/arrays/compressed.hpp"

#include <zlib.h>

#include <fstream>
#include <memory>
#include <new>

#include "core/scenario/errors.hpp"
#include "core/scenario/geometry.hpp"

namespace mcsim::volume_io {
namespace {

constexpr double best_deflate_ratio = 1032;
constexpr const char* cut_short = "it is truncated or damaged";
constexpr const char* too_long = "it is too long: it holds more values than its header says";

std::shared_ptr<gzFile_s> open_gzip(const std::filesystem::path& file) {
  gzFile opened = gzopen(file.c_str(), "rb");
  if (!opened) throw InputError(file.string(), "cannot read it");
  return {opened, gzclose};
}

/// Refuses a header that asks for far more than the file holds, before any memory is taken. An
/// array with too many voxels has a message of its own.
void check_can_hold(const std::filesystem::path& file, const StoredArray& array, double ratio) {
  const std::uint64_t size = size_of_file(file);
  if (array.count() > max_voxels || array.bytes() <= ratio * static_cast<double>(size)) return;
  throw InputError(file.string(), "it is truncated: " + sizes_text(array.sizes) +
                                      " values cannot fit in its " + std::to_string(size) +
                                      " bytes");
}

class Inflater {
 public:
  Inflater(const std::filesystem::path& file, std::uint64_t offset)
      : input_(file, std::ios::binary) {
    if (!input_) throw InputError(file.string(), "cannot read it");
    input_.seekg(static_cast<std::streamoff>(offset));
    constexpr int zlib_or_gzip = 32;
    if (inflateInit2(&stream_, MAX_WBITS + zlib_or_gzip) != Z_OK) throw std::bad_alloc();
  }
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater() { inflateEnd(&stream_); }

  /// Returns whether there were enough bytes.
  bool read(std::span<std::byte> piece) {
    stream_.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream_.avail_out = static_cast<uInt>(piece.size());
    while (stream_.avail_out > 0 && status_ == Z_OK) {
      if (stream_.avail_in == 0) {
        input_.read(buffer_.data(), std::ssize(buffer_));
        stream_.next_in = reinterpret_cast<Bytef*>(buffer_.data());
        stream_.avail_in = static_cast<uInt>(input_.gcount());
      }
      status_ = inflate(&stream_, Z_NO_FLUSH);
    }
    return stream_.avail_out == 0;
  }

  /// Whether the stream has ended, with the right checksum.
  [[nodiscard]] bool has_ended() const { return status_ == Z_STREAM_END; }

 private:
  std::ifstream input_;
  std::array<char, 1 << 16> buffer_{};
  z_stream stream_{};
  int status_ = Z_OK;
};

}  // namespace

std::string leading_bytes(const std::filesystem::path& file, std::size_t most) {
  std::string bytes(most, '\0');
  bytes.resize(gzfread(bytes.data(), 1, most, open_gzip(file).get()));
  return bytes;
}

ByteStream gzip_stream(const std::filesystem::path& file, std::uint64_t offset,
                       const StoredArray& array, Trailer trailer) {
  const std::shared_ptr<gzFile_s> stream = open_gzip(file);
  check_can_hold(file, array, gzdirect(stream.get()) != 0 ? 1 : best_deflate_ratio);
  if (gzseek(stream.get(), static_cast<z_off_t>(offset), SEEK_SET) < 0)
    throw InputError(file.string(), cut_short);
  return [stream, file, trailer, left = array.bytes()](std::span<std::byte> piece) mutable {
    const bool is_whole = gzfread(piece.data(), 1, piece.size(), stream.get()) == piece.size();
    left -= static_cast<double>(piece.size());
    // Only at the end of the file is its checksum tested.
    while (is_whole && left == 0 && gzgetc(stream.get()) != -1) {
      if (trailer == Trailer::refused) throw InputError(file.string(), too_long);
    }
    int status = Z_OK;
    gzerror(stream.get(), &status);
    if (!is_whole || status != Z_OK) throw InputError(file.string(), cut_short);
  };
}

ByteStream deflated_stream(const std::filesystem::path& file, std::uint64_t offset,
                           const StoredArray& array) {
  check_can_hold(file, array, best_deflate_ratio);
  const auto inflater = std::make_shared<Inflater>(file, offset);
  return [inflater, file, left = array.bytes()](std::span<std::byte> piece) mutable {
    if (!inflater->read(piece)) throw InputError(file.string(), cut_short);
    left -= static_cast<double>(piece.size());
    if (left > 0) return;
    std::array<std::byte, 1> more{};
    if (inflater->read(more)) throw InputError(file.string(), too_long);
    if (!inflater->has_ended()) throw InputError(file.string(), cut_short);
  };
}

}  // namespace mcsim::volume_io
