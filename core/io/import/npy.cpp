#include "core/io/import/npy.hpp"

#include <algorithm>
#include <string>

namespace mcsim {

void write_npy(std::ostream& stream, const VolumeData& volume) {
  constexpr char header_bytes = 118;  // With the 10 before it, a multiple of 64.
  const bool wide = std::ranges::max(volume.labels) > UINT8_MAX;
  std::string header = wide ? "{'descr': '<u2'" : "{'descr': '|u1'";
  header += ", 'fortran_order': True, 'shape': (";
  for (const std::uint32_t size : volume.shape) header += std::to_string(size) + ", ";
  header += ")}";
  header.resize(header_bytes - 1, ' ');
  stream << "\x93NUMPY\x01" << '\0' << header_bytes << '\0' << header << '\n';
  for (const std::uint16_t label : volume.labels) {
    stream.put(static_cast<char>(label));
    if (wide) stream.put(static_cast<char>(label >> 8));
  }
}

}  // namespace mcsim
