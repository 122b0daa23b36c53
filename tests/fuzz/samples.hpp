// The files under tests/fuzz/samples, and the scratch folders that stand in for theirs.
#pragma once

#include <filesystem>
#include <string_view>

namespace mcsim::fuzz {

std::filesystem::path samples_of(std::string_view target);

/// Gives `folder` a symbolic link to each file of `sample`.
void link_files(const std::filesystem::path& sample, const std::filesystem::path& folder);

/// Whether YAML or XML may have a path that leads out of its folder. Such an input is skipped,
/// since a reader would search whatever lies there.
bool names_other_folder(std::string_view text);

}  // namespace mcsim::fuzz
