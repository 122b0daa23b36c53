// MCX's input files.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/io/import/mcx/volume.hpp"
#include "core/io/import/translation.hpp"

namespace mcsim {

struct McxInput {
  Translation translation;
  std::optional<VolumeData> volume;  ///< Absent if it is uniform, and the scenario needs no file.
  std::vector<std::string> warnings;
  std::vector<SavedArray> arrays{};  ///< None if the scenario reads them from the input itself.
};

/// It also takes the inputs of MMC. The scenario reads its voxels from `volume_file`: the input's
/// own name, or that of a file which the caller will write. Throws InputError, as "FILE:LINE:
/// KEY.PATH: cause".
McxInput read_mcx_input(const std::filesystem::path& file, const std::string& volume_file);

}  // namespace mcsim
