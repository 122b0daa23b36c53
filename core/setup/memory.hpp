#pragma once

#include <string>

namespace mcsim {

/// The bytes that this process can still have, within the limits of its job; infinite where the
/// system does not say.
double free_memory();

/// Such as "4.8 MB".
std::string format_bytes(double bytes);

}  // namespace mcsim
