// MCX's older input, .inp, which has a line of numbers for each setting.
#pragma once

#include <filesystem>

#include "core/io/import/mcx/json.hpp"

namespace mcsim::mcx {

/// Whether an .inp file goes on to describe voxels, where MMC's would name an element.
bool is_mcx_text(const std::filesystem::path& file);

/// The values of an input of either kind, under the keys that they have in JSON.
Document open_input(const std::filesystem::path& file);

}  // namespace mcsim::mcx
