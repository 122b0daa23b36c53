#pragma once

#include <ostream>

#include "core/io/import/mcx/volume.hpp"

namespace mcsim {

/// In NumPy's format, indexed [x, y, z], with one byte for each label if that holds them all.
void write_npy(std::ostream& stream, const VolumeData& volume);

}  // namespace mcsim
