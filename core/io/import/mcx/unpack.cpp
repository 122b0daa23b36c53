#include "core/io/import/mcx/array.hpp"

#define ZLIB_CONST
#include <zlib.h>
#ifdef MCSIM_HAS_LZMA
#include <lzma.h>
#endif

#include <array>
#include <memory>
#include <new>

namespace mcsim::mcx {
namespace {

std::string decode_base64(const Value& data) {
  constexpr std::string_view alphabet =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  constexpr std::string_view filler = "= \t\r\n";
  std::string bytes;
  std::uint32_t bits = 0;
  int count = 0;
  for (const char character : data.text()) {
    const std::size_t digit = alphabet.find(character);
    if (digit == std::string_view::npos) {
      if (filler.find(character) == std::string_view::npos) data.fail("this is not base64");
      continue;
    }
    bits = bits << 6 | static_cast<std::uint32_t>(digit);
    count += 6;
    if (count < 8) continue;
    count -= 8;
    bytes += static_cast<char>(bits >> count);
  }
  return bytes;
}

/// For both libraries, whose streams have the same members. `step` says whether more may follow.
template <class Stream, class Step>
std::string drain(Stream& stream, const std::string& packed, std::uint64_t size, Step step) {
  stream.next_in = reinterpret_cast<const unsigned char*>(packed.data());
  stream.avail_in = packed.size();
  std::array<char, 1 << 16> piece{};
  std::string bytes;
  bytes.reserve(size + piece.size());
  for (bool more = true; more && bytes.size() <= size;) {
    stream.next_out = reinterpret_cast<unsigned char*>(piece.data());
    stream.avail_out = piece.size();
    more = step();
    bytes.append(piece.data(), piece.size() - stream.avail_out);
  }
  return bytes;
}

constexpr char damaged[] = "the compressed data are damaged or cut short";

std::string inflate_zlib(const Value& data, std::uint64_t size) {
  constexpr int either_header = MAX_WBITS + 32;
  z_stream stream{};
  if (inflateInit2(&stream, either_header) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> end(&stream, inflateEnd);
  return drain(stream, decode_base64(data), size, [&] {
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) data.fail(damaged);
    return status == Z_OK;
  });
}

std::string inflate_lzma(const Value& data, [[maybe_unused]] std::uint64_t size) {
#ifdef MCSIM_HAS_LZMA
  constexpr std::uint64_t max_dictionary_bytes = 1 << 30;
  lzma_stream stream = LZMA_STREAM_INIT;
  if (lzma_auto_decoder(&stream, max_dictionary_bytes, 0) != LZMA_OK) throw std::bad_alloc();
  const std::unique_ptr<lzma_stream, void (*)(lzma_stream*)> end(&stream, lzma_end);
  return drain(stream, decode_base64(data), size, [&] {
    const lzma_ret status = lzma_code(&stream, LZMA_FINISH);
    if (status != LZMA_OK && status != LZMA_STREAM_END) data.fail(damaged);
    return status == LZMA_OK;
  });
#else
  data.fail("this build cannot read lzma; install liblzma-dev and build again, or use zlib");
#endif
}

}  // namespace

std::string unpack(const Value& data, const std::optional<Value>& method, std::uint64_t size) {
  const std::string name = method ? method->word() : "base64";
  if (name == "base64") return decode_base64(data);
  if (name == "zlib" || name == "gzip") return inflate_zlib(data, size);
  if (name == "lzma") return inflate_lzma(data, size);
  method->fail("the compression '" + name + "' is not supported; zlib, gzip and lzma are");
}

}  // namespace mcsim::mcx
