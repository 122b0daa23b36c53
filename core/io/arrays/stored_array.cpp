#include "core/io/arrays/stored_array.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <memory>
#include <system_error>

#include "core/scenario/errors.hpp"
#include "core/scenario/words.hpp"
#include "core/setup/job_limits.hpp"

namespace mcsim::volume_io {
namespace {

template <class Action>
auto with_type(ElementType type, Action action) {
  switch (type) {
    case ElementType::uint8: return action(std::uint8_t{});
    case ElementType::int8: return action(std::int8_t{});
    case ElementType::uint16: return action(std::uint16_t{});
    case ElementType::int16: return action(std::int16_t{});
    case ElementType::uint32: return action(std::uint32_t{});
    case ElementType::int32: return action(std::int32_t{});
    case ElementType::uint64: return action(std::uint64_t{});
    case ElementType::int64: return action(std::int64_t{});
    case ElementType::float32: return action(float{});
    case ElementType::float64: break;
  }
  return action(double{});
}

}  // namespace

std::size_t size_of(ElementType type) {
  return with_type(type, [](auto element) { return sizeof element; });
}

ElementType element_type(const std::filesystem::path& file, char kind, std::size_t size) {
  constexpr auto names = words(ElementType{});
  for (std::size_t index = 0; index < names.size(); ++index) {
    const auto type = static_cast<ElementType>(index);
    if (names[index].front() == kind && size_of(type) == size) return type;
  }
  throw InputError(file.string(),
                   "its values must be integers of 8 to 64 bits, float32 or float64");
}

double StoredArray::count() const {
  double product = 1;
  for (const std::uint64_t size : sizes) product *= static_cast<double>(size);
  return product;
}

void StoredArray::read(std::span<double> values) const {
  with_type(type, [&]<class Element>(Element /*tag*/) {
    std::vector<Element> elements(values.size());
    const std::span<std::byte> stored = std::as_writable_bytes(std::span(elements));
    next_bytes(stored);
    for (std::size_t at = 0; bytes_swapped && at < stored.size(); at += sizeof(Element)) {
      std::ranges::reverse(stored.subspan(at, sizeof(Element)));
    }
    std::ranges::copy(elements, values.begin());
  });
  if (slope == 1 && intercept == 0) return;
  // Scales are stored in single precision; rounding to it lets whole labels come out whole.
  for (double& value : values) value = static_cast<float>(value * slope + intercept);
}

std::string sizes_text(std::span<const std::uint64_t> sizes) {
  std::string text;
  for (const std::uint64_t size : sizes) text += (text.empty() ? "" : " x ") + std::to_string(size);
  return text.empty() ? "1" : text;
}

std::uint64_t size_of_file(const std::filesystem::path& file) {
  std::error_code error;
  const std::uint64_t size = std::filesystem::file_size(file, error);
  if (error) throw InputError(file.string(), "cannot read it: " + error.message());
  return size;
}

ByteStream file_stream(const std::filesystem::path& file, std::uint64_t offset,
                       const StoredArray& array) {
  const std::uint64_t size = size_of_file(file);
  const std::uint64_t held = size - std::min(size, offset);
  if (const double needed = array.bytes(); static_cast<double>(held) != needed) {
    throw InputError(
        file.string(),
        std::string(static_cast<double>(held) < needed ? "it is truncated: " : "it is too long: ") +
            sizes_text(array.sizes) + " values of " + std::string(word_for(array.type)) + " take " +
            (needed < 0x1p53 ? std::to_string(static_cast<std::uint64_t>(needed)) + " bytes"
                             : format_bytes(needed)) +
            ", and it holds " + std::to_string(held));
  }
  const auto stream = std::make_shared<std::ifstream>(file, std::ios::binary);
  if (!*stream)
    throw InputError(file.string(), "cannot read it: " + std::generic_category().message(errno));
  stream->seekg(static_cast<std::streamoff>(offset));
  return [stream, file](std::span<std::byte> bytes) {
    if (stream->read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) return;
    throw InputError(file.string(), "cannot read it to its end");
  };
}

}  // namespace mcsim::volume_io
