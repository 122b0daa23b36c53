// The groups of a result that describe its scenario, and hold no scores.
//
// A merge has only the outline of its study, which lacks what the scenario's files held. So the
// writers that take `files` then copy their groups from the first of those that has them.
#pragma once

#include <vector>

#include "core/io/hdf5/chunk_writer.hpp"
#include "core/io/hdf5/study_index.hpp"

namespace mcsim {

/// Writes /materials, if the study sweeps a scenario of light.
void write_materials(hid_t root, const Scenario& study, h5::ChunkWriter& chunks);

/// For X-rays, writes the mean energy of the source, and /panels if there are images.
void write_xray_settings(hid_t root, const Scenario& study, h5::ChunkWriter& chunks);

/// Writes /probe, if the study has one: where the optodes lie, how far they moved, and their
/// channels.
void write_probe(hid_t root, const Scenario& study, const std::vector<IndexedFile>& files,
                 h5::ChunkWriter& chunks);

/// Writes the tetrahedra as /mesh, if a tally has a bin for each.
void write_mesh(hid_t root, const Scenario& study, const std::vector<IndexedFile>& files,
                h5::ChunkWriter& chunks);

/// Writes /geometry, which holds what pictures need of the sweep's first point and the scenario's
/// text lacks.
void write_geometry(hid_t root, const Scenario& study, const std::vector<IndexedFile>& files,
                    h5::ChunkWriter& chunks);

/// Writes /region_maps and /material_maps, for the tallies that have a use for them. There are none
/// if a sweep changes the geometry.
void write_bin_maps(hid_t root, const Scenario& study, const std::vector<IndexedFile>& files,
                    h5::ChunkWriter& chunks);

}  // namespace mcsim
