#include "core/io/import/mcx/array.hpp"

#include <bit>
#include <cstring>

#include "core/io/common/reading.hpp"

namespace mcsim::mcx {
namespace {

static_assert(std::endian::native == std::endian::little, "as the arrays are");

template <class T>
constexpr ElementType type_of(std::string_view name) {
  return {name, sizeof(T), [](const char* bytes) {
            T value;
            std::memcpy(&value, bytes, sizeof(T));
            return static_cast<double>(value);
          }};
}

constexpr std::array element_types{type_of<std::uint8_t>("uint8"),   type_of<std::int8_t>("int8"),
                                   type_of<std::uint16_t>("uint16"), type_of<std::int16_t>("int16"),
                                   type_of<std::uint32_t>("uint32"), type_of<std::int32_t>("int32"),
                                   type_of<std::uint64_t>("uint64"), type_of<std::int64_t>("int64"),
                                   type_of<float>("single"),         type_of<double>("double")};

Array checked(Array array, std::uint64_t count, const Value& where) {
  const std::uint64_t size = count * array.type.bytes;
  if (array.bytes.size() == size) return array;
  const std::string stated = std::to_string(size) + " bytes of " + std::to_string(count) + " " +
                             std::string(array.type.name) + " values";
  where.fail(array.bytes.size() > size
                 ? "this holds more than the stated " + stated
                 : "this holds only " + std::to_string(array.bytes.size()) + " of the " + stated);
}

}  // namespace

const ElementType& element_type(std::string_view name, const Value& where) {
  for (const ElementType& type : element_types) {
    if (type.name == name) return type;
  }
  where.fail("the type '" + std::string(name) + "' is not supported");
}

Array read_embedded_array(const Value& object, std::uint64_t count) {
  object.ignore({"_ArrayZipSize_"});
  for (const char* key : {"_ArrayIsComplex_", "_ArrayIsSparse_"}) {
    if (object.flag(key, false)) object.refuse(key, "such an array");
  }
  if (const auto order = object.find("_ArrayOrder_"); order && order->word()[0] != 'r') {
    order->fail("only row-major order is supported, since MCX reads every array so");
  }
  const Value type_name = object.require("_ArrayType_");
  const ElementType& type = element_type(type_name.word(), type_name);
  const std::optional<Value> plain = object.find("_ArrayData_");
  if (plain && !plain->is_text()) return read_listed_array(*plain, count);

  const Value data = plain ? *plain : object.require("_ArrayZipData_");
  const auto method = plain ? std::nullopt : std::optional(object.require("_ArrayZipType_"));
  require_memory(data.where(), static_cast<double>(count * type.bytes));
  return checked({type, unpack(data, method, count * type.bytes)}, count, data);
}

Array read_raw_array(const Value& file_name, const ElementType& type, std::uint64_t count) {
  require_memory(file_name.where(), static_cast<double>(count * type.bytes));
  return checked({type, read_whole_file(file_name.file(), count * type.bytes, file_name.where())},
                 count, file_name);
}

Array read_listed_array(const Value& list, std::uint64_t count) {
  const std::vector<double> numbers = list.all_numbers();
  if (numbers.size() != count) {
    list.fail("this holds " + std::to_string(numbers.size()) + " numbers, not the stated " +
              std::to_string(count));
  }
  return {type_of<double>("double"),
          {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(double)}};
}

}  // namespace mcsim::mcx
