// The bytes of an embedded array.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/io/import/mcx/json.hpp"

namespace mcsim::mcx {

/// Decodes the base64 of `data`, and inflates it by `method` if there is one. Stops as soon as it
/// has more than `size` bytes, so the caller learns of a wrong size from the result's.
std::string unpack(const Value& data, const std::optional<Value>& method, std::uint64_t size);

}  // namespace mcsim::mcx
