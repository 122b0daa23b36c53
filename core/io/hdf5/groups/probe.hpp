// The group /probe of a result: where the optodes lie, how far they moved, and their channels.
#pragma once

#include <vector>

#include "core/io/hdf5/chunk_writer.hpp"
#include "core/io/hdf5/study_index.hpp"

namespace mcsim {

/// Writes it if the study has a probe. Positions that an outline lacks come from one of `files`.
void write_probe(hid_t root, const Scenario& study, const std::vector<IndexedFile>& files,
                 h5::ChunkWriter& chunks);

}  // namespace mcsim
