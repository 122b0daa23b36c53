// A few bytes of a file can ask for any amount of memory, so readers look before they allocate.
#pragma once

#include <optional>
#include <string>

namespace mcsim {

/// Such as "needs 2 GB of memory, and 1 GB are free"; nothing if the bytes fit.
std::optional<std::string> lack_of_memory(double bytes);

/// Throws InputError, placed at `where`, unless the bytes fit.
void require_memory(const std::string& where, double bytes);

}  // namespace mcsim
