// Where the runs of an input file are written.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace mcsim::app {

template <class Run>
std::vector<std::string> names_of(const std::vector<Run>& runs) {
  std::vector<std::string> names;
  names.reserve(runs.size());
  for (const Run& run : runs) names.push_back(run.name);
  return names;
}

/// NAME + `extension` for each name, in the current folder. `chosen` is the -o option: the path
/// itself for one name, and for several a folder, which is made if it is missing.
std::vector<std::filesystem::path> output_paths(const std::vector<std::string>& names,
                                                const std::string& extension,
                                                const std::optional<std::filesystem::path>& chosen);

/// Throws InputError if they are one file.
void refuse_input_as_output(const std::filesystem::path& input,
                            const std::filesystem::path& output);

}  // namespace mcsim::app
