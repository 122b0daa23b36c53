#pragma once

#include <string>

#include "core/io/import/mcx/json.hpp"

namespace mcsim::mcx {

/// Throws InputError, as "NAME:LINE: cause".
Node parse_json(std::string text, const std::string& name);

}  // namespace mcsim::mcx
