// Where the runs of an input file are written.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/io/hdf5/output_claim.hpp"
#include "core/io/hdf5/output_file.hpp"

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

/// Throws InputError if a living process is writing that output.
std::shared_ptr<OutputClaim> claim_or_refuse(const OutputFile& output);

/// Warns if an output that is about to be replaced has other names, since they will not follow.
void warn_of_hard_links(const OutputFile& output);

/// Lists where a result goes if its own folder fails: the current, the home and the temporary
/// folder.
std::vector<std::filesystem::path> fallback_folders();

}  // namespace mcsim::app
