// Arrays of numbers, embedded in JData's notation or in a raw file.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/io/import/mcx/json.hpp"

namespace mcsim::mcx {

struct ElementType {
  std::string_view name;
  std::size_t bytes;
  double (*load)(const char*);
};

/// By JData's name, such as "uint8" or "single". Fails at `where` on any other.
const ElementType& element_type(std::string_view name, const Value& where);

/// Numbers in the order of their file, and still in its type, since a volume can be large.
struct Array {
  ElementType type;
  std::string bytes;

  [[nodiscard]] std::size_t size() const { return bytes.size() / type.bytes; }
  double operator[](std::size_t index) const { return type.load(&bytes[index * type.bytes]); }
};

/// Each of these fails unless there are exactly `count` numbers.
Array read_embedded_array(const Value& object, std::uint64_t count);
Array read_raw_array(const Value& file_name, const ElementType& type, std::uint64_t count);
Array read_listed_array(const Value& list, std::uint64_t count);

/// Decodes the base64 of `data`, and inflates it by `method` if there is one. Stops as soon as it
/// has more than `size` bytes, so the caller learns of a wrong size from the result's.
std::string unpack(const Value& data, const std::optional<Value>& method, std::uint64_t size);

}  // namespace mcsim::mcx
