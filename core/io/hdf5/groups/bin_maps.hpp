#pragma once

#include "core/io/hdf5/study_index.hpp"

namespace mcsim {

/// Writes /region_maps and /material_maps, for the tallies that have a use for them. An outline
/// takes them from `files`. There are none if a sweep changes the geometry.
void write_bin_maps(hid_t root, const Scenario& study, const std::vector<IndexedFile>& files,
                    h5::ChunkWriter& chunks);

}  // namespace mcsim
