// What a result says of each case's scenario, as arrays that are easier to read than its text.
#pragma once

#include "core/io/hdf5/groups/axes.hpp"

namespace mcsim {

/// Writes /materials, if the study sweeps a scenario of light.
void write_materials(hid_t root, const Scenario& study, h5::ChunkWriter& chunks);

/// For X-rays, writes the mean energy of the source, and /panels if there are images.
void write_xray_settings(hid_t root, const Scenario& study, h5::ChunkWriter& chunks);

}  // namespace mcsim
