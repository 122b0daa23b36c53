// The inputs of MMC, the mesh-based Monte Carlo of Fang (2010).
#pragma once

#include "core/io/import/mcx/json.hpp"
#include "core/io/import/mcx/mcx_input.hpp"

namespace mcsim {

/// Whether a JSON input has a mesh, where MCX's would have voxels.
bool is_mmc_input(const mcx::Value& root);

/// The mesh's files and that of its media lie beside `file`.
McxInput translate_mmc_input(mcx::Document& document, const std::filesystem::path& file);

/// MMC's older input, .inp, which has a line of numbers for each setting.
McxInput read_mmc_text(const std::filesystem::path& file);

}  // namespace mcsim
