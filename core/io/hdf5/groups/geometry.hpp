// The group /geometry, which holds what pictures need of a geometry and the scenario's text lacks.
#pragma once

#include <vector>

#include "core/io/hdf5/chunk_writer.hpp"
#include "core/io/hdf5/study_index.hpp"

namespace mcsim {

/// It is of the sweep's first point. An outline takes it from the first of `files` that has one.
void write_geometry(hid_t root, const Scenario& study, const std::vector<IndexedFile>& files,
                    h5::ChunkWriter& chunks);

}  // namespace mcsim
