// GDCM aborts the program when a file ends within an element, and allocates whatever length an
// element claims. So the lengths are followed here first, as part 5 of the standard lays them out.
#include <algorithm>
#include <fstream>

#include "core/io/arrays/dicom_slice.hpp"
#include "core/io/arrays/stored_array.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim::volume_io {
namespace {

class LayoutChecker {
 public:
  LayoutChecker(const std::filesystem::path& file, std::uint64_t start)
      : file_(file), stream_(file, std::ios::binary), size_(size_of_file(file)), place_(start) {}

  DicomLayout check() && {
    bool is_deflated = false;
    while (peek(2) == std::string("\2\0", 2)) {
      const std::optional<Header> header = read_header();
      if (!header || header->length > size_ - place_) return {};
      if (header->tag == transfer_syntax)
        is_deflated = peek(deflated_syntax.size()) == deflated_syntax;
      place_ += header->length;
    }
    const std::string first = peek(6);
    if (first.size() < 6) return {};
    if (is_deflated) return {true, size_};
    // Files do not always keep to the syntax that they name, so their first element tells it.
    is_big_endian_ = first[0] == 0 && first[1] != 0;
    may_be_explicit_ = is_type(first.substr(4));
    if (skip_elements(size_, 0, false)) return {true, place_};
    return {has_reached_pixels_};
  }

 private:
  static constexpr std::uint32_t transfer_syntax = 0x0002'0010, pixels = 0x7FE0'0010,
                                 item = 0xFFFE'E000, item_end = 0xFFFE'E00D,
                                 sequence_end = 0xFFFE'E0DD, undefined_length = 0xFFFF'FFFF;
  static constexpr std::string_view deflated_syntax = "1.2.840.10008.1.2.1.99";
  static constexpr int deepest_sequence = 32;

  struct Header {
    std::uint32_t tag, length;
    bool is_sequence;
  };

  static bool is_type(std::string_view letters) {
    return std::ranges::all_of(letters, [](char one) { return one >= 'A' && one <= 'Z'; });
  }

  /// It has fewer bytes at the end of the file.
  std::string peek(std::size_t count) {
    std::string bytes(std::min<std::uint64_t>(count, size_ - place_), '\0');
    stream_.seekg(static_cast<std::streamoff>(place_)).read(bytes.data(), std::ssize(bytes));
    return bytes;
  }

  [[nodiscard]] std::uint32_t number_of(std::string bytes) const {
    if (!is_big_endian_) std::ranges::reverse(bytes);
    std::uint32_t number = 0;
    for (const char byte : bytes) number = number << 8 | static_cast<unsigned char>(byte);
    return number;
  }

  std::optional<Header> read_header() {
    const std::string bytes = peek(12);
    if (bytes.size() < 8) return std::nullopt;
    const std::uint32_t tag = number_of(bytes.substr(0, 2)) << 16 | number_of(bytes.substr(2, 2));
    const std::string type = bytes.substr(4, 2);
    const bool is_explicit = may_be_explicit_ && tag < item && is_type(type);
    constexpr std::string_view long_types = "OB OD OF OL OV OW SQ SV UC UN UR UT UV";
    const bool is_long = is_explicit && long_types.find(type) != std::string_view::npos;
    const std::size_t size = is_long ? 12 : 8, length_bytes = is_explicit && !is_long ? 2 : 4;
    if (bytes.size() < size) return std::nullopt;
    place_ += size;
    return Header{tag, number_of(bytes.substr(size - length_bytes, length_bytes)),
                  is_explicit && type == "SQ"};
  }

  /// Passes the elements up to `end`, or up to a delimiter if they are `delimited`. Returns whether
  /// they fit. The items of compressed pixels are `fragments`, and hold no elements.
  bool skip_elements(std::uint64_t end, int depth, bool delimited, bool fragments = false) {
    if (depth > 2 * deepest_sequence)
      throw InputError(file_.string(), "its sequences are nested more than " +
                                           std::to_string(deepest_sequence) + " deep");
    while (place_ < end) {
      const std::optional<Header> header = read_header();
      if (!header || place_ > end) return false;
      if (delimited && (header->tag == item_end || header->tag == sequence_end)) return true;
      has_reached_pixels_ = has_reached_pixels_ || (depth == 0 && header->tag == pixels);
      if (!skip_value(*header, end, depth, fragments)) return false;
      if (depth == 0 && has_reached_pixels_) return true;
    }
    return !delimited;
  }

  bool skip_value(const Header& header, std::uint64_t end, int depth, bool is_fragment) {
    if (header.length == undefined_length)
      return skip_elements(end, depth + 1, true, header.tag == pixels);
    if (header.length > end - place_) return false;
    if (header.is_sequence || (header.tag == item && !is_fragment))
      return skip_elements(place_ + header.length, depth + 1, false);
    place_ += header.length;
    return true;
  }

  const std::filesystem::path& file_;
  std::ifstream stream_;
  std::uint64_t size_, place_;
  bool is_big_endian_ = false, may_be_explicit_ = true, has_reached_pixels_ = false;
};

}  // namespace

DicomLayout check_dicom_layout(const std::filesystem::path& file, std::uint64_t start) {
  return LayoutChecker(file, start).check();
}

}  // namespace mcsim::volume_io
