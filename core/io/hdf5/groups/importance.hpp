// Writes and reads /importance, which shows what steered each case.
#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "core/io/hdf5/arrays.hpp"
#include "core/scenario/steering.hpp"

namespace mcsim {

/// By the number of the case.
using Importances = std::map<std::uint64_t, std::shared_ptr<const ImportanceMap>>;

/// Notes the map of a case, if it has one. Maps are only for looking at, so those of a large
/// study's later cases are left out, to keep memory from growing with it.
void note_importance(Importances& all, std::uint64_t number, const Scenario& scenario);

void write_importances(hid_t root, const Importances& all, const Scenario& study,
                       h5::ChunkWriter& chunks);

/// Adds the maps of a result that `all` lacks, without their `paths`. Throws h5::Error.
void read_importances(hid_t root, Importances& all);

}  // namespace mcsim
