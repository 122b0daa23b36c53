// Changing the bytes of an HDF5 file tests libhdf5. These edits leave a sound file with wrong
// contents, which only our own checks can refuse.
#pragma once

#include <filesystem>

#include "tests/fuzz/choices.hpp"

namespace mcsim::fuzz {

/// Removes datasets, groups or attributes, or changes their values, shapes or types, until the
/// choices run out. Prints each edit if MCSIM_FUZZ_EXPLAIN is set.
void edit_hdf5(const std::filesystem::path& file, Choices choices);

}  // namespace mcsim::fuzz
