#include "tests/core/io/files/packing.hpp"

#define ZLIB_CONST
#include <zlib.h>
#ifdef MCSIM_HAS_LZMA
#include <lzma.h>
#endif

namespace mcsim::test {
namespace {

/// This serves both zlib and liblzma, whose streams have the same members.
template <class Stream, class Finish>
std::string pack_all(Stream& stream, std::string_view bytes, Finish finish) {
  std::string result(bytes.size() + bytes.size() / 8 + 128, '\0');
  stream.next_in = reinterpret_cast<const unsigned char*>(bytes.data());
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<unsigned char*>(result.data());
  stream.avail_out = result.size();
  finish();
  return result.substr(0, stream.total_out);
}

}  // namespace

std::vector<std::string> packing_methods() {
#ifdef MCSIM_HAS_LZMA
  return {"base64", "zlib", "gzip", "lzma"};
#else
  return {"base64", "zlib", "gzip"};
#endif
}

std::string packed(std::string_view bytes, const std::string& method) {
  if (method == "base64") return std::string(bytes);
#ifdef MCSIM_HAS_LZMA
  if (method == "lzma") {
    lzma_options_lzma options{};
    lzma_lzma_preset(&options, 0);
    lzma_stream stream = LZMA_STREAM_INIT;
    return pack_all(stream, bytes, [&] {
      lzma_ret status = lzma_alone_encoder(&stream, &options);
      while (status == LZMA_OK) status = lzma_code(&stream, LZMA_FINISH);
      lzma_end(&stream);
    });
  }
#endif
  z_stream stream{};
  return pack_all(stream, bytes, [&] {
    const int window_and_header = MAX_WBITS + (method == "gzip" ? 16 : 0);
    deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, window_and_header, 8, Z_DEFAULT_STRATEGY);
    deflate(&stream, Z_FINISH);
    deflateEnd(&stream);
  });
}

std::string base64(std::string_view bytes) {
  constexpr char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  unsigned bits = 0, count = 0;
  for (const char byte : bytes) {
    bits = bits << 8 | static_cast<unsigned char>(byte);
    for (count += 8; count >= 6; count -= 6) text += digits[bits >> (count - 6) & 63];
  }
  if (count > 0) text += digits[bits << (6 - count) & 63];
  return text;
}

}  // namespace mcsim::test
