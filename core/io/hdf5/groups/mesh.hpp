// Writes /mesh: the tetrahedra that bins of elements stand for.
#pragma once

#include "core/io/hdf5/study_index.hpp"

namespace mcsim {

/// It writes nothing unless a tally has such bins. A study that is an outline has no mesh, which is
/// then copied from one of the `files`.
void write_mesh(hid_t root, const Scenario& study, const std::vector<IndexedFile>& files,
                h5::ChunkWriter& chunks);

}  // namespace mcsim
