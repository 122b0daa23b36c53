// MCML's input files.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/io/import/translation.hpp"

namespace mcsim {

/// One of the runs that an MCML input lists.
struct McmlRun {
  std::string name;  ///< The stem of its output name; no two are alike.
  Translation translation;
};

struct McmlInput {
  std::vector<McmlRun> runs;
  std::vector<std::string> warnings;
};

/// Throws InputError, as "FILE:LINE: cause".
McmlInput read_mcml_input(const std::filesystem::path& file);

}  // namespace mcsim
