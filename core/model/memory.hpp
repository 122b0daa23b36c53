#pragma once

#include <string>

namespace mcsim {

/// In bytes; infinite where the system does not say.
double free_memory();

/// Such as "4.8 MB".
std::string format_bytes(double bytes);

}  // namespace mcsim
