// A model of OpenMC: its model.xml, or a folder of its XML files.
#pragma once

#include "core/io/import/translation.hpp"

namespace mcsim {

struct OpenmcInput {
  std::string name;  ///< That of the file, or of its folder if the file has one of OpenMC's names.
  Translation translation;
  std::vector<std::string> warnings;
  std::string source_place;  ///< As messages give it.

  /// Throws InputError, as "FILE:LINE: cause".
  [[nodiscard]] Scenario parse(const std::filesystem::path& path,
                               const std::vector<Override>& overrides) const;
};

/// `path` is a whole model, or a folder, or one of the files in such a folder. Throws InputError.
OpenmcInput read_openmc_input(const std::filesystem::path& path);

}  // namespace mcsim
