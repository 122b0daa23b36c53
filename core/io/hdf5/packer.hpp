#pragma once

#include <zlib.h>

#include <cstddef>
#include <span>
#include <vector>

namespace mcsim::h5 {

/// Makes what HDF5's shuffle and gzip filters would read, several times faster than they do. The
/// low bytes of scores are noise, which is stored as it is, and the rest gains only from runs and
/// codes.
class Packer {
 public:
  Packer();
  ~Packer();
  Packer(const Packer&) = delete;
  Packer& operator=(const Packer&) = delete;

  /// The result is valid until the next call.
  std::span<const std::byte> pack(std::span<const std::byte> chunk, std::size_t element_bytes);

 private:
  void add_stored(std::span<const Bytef> bytes, bool last);
  void add_deflated(std::span<Bytef> bytes);

  z_stream stream_{};
  std::vector<Bytef> plane_, deflated_, packed_;
};

}  // namespace mcsim::h5
