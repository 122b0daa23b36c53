#include "app/commands/output_paths.hpp"

#include <cstdlib>

#include "app/log.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim::app {

namespace fs = std::filesystem;

std::vector<fs::path> output_paths(const std::vector<std::string>& names,
                                   const std::string& extension,
                                   const std::optional<fs::path>& chosen) {
  if (chosen && names.size() == 1) return {*chosen};
  if (chosen) {
    const std::string why =
        "the input has " + std::to_string(names.size()) + " runs, so -o names a folder";
    std::error_code error;
    if (extension.ends_with(chosen->extension().string()) && chosen->has_extension() &&
        !fs::is_directory(*chosen, error)) {
      throw InputError(chosen->string(), why + ", not a file");
    }
    fs::create_directory(*chosen, error);
    if (error)
      throw InputError(chosen->string(), why + ", which cannot be made: " + error.message());
  }
  std::vector<fs::path> paths;
  paths.reserve(names.size());
  for (const std::string& name : names) paths.push_back(chosen.value_or("") / (name + extension));
  return paths;
}

void refuse_input_as_output(const fs::path& input, const fs::path& output) {
  std::error_code absent;
  if (fs::equivalent(output, input, absent)) {
    throw InputError(output.string(), "the output is the input file; choose another with -o");
  }
}

std::shared_ptr<OutputClaim> claim_or_refuse(const OutputFile& output) {
  auto claim = std::make_shared<OutputClaim>(output.path());
  if (claim->hold()) return claim;
  throw InputError(output.path().string(), "another run (" + claim->rival() +
                                               ") is writing this file; wait for it to end, stop "
                                               "it, or choose another output with -o");
}

void warn_of_hard_links(const OutputFile& output) {
  std::error_code absent;
  if (fs::hard_link_count(output.path(), absent) < 2 || absent) return;
  log_warning(output.path().string() +
              " has other names (hard links), which will keep its earlier contents; give -o a "
              "symbolic link to have them follow");
}

std::vector<fs::path> fallback_folders() {
  // A cluster clears a node's temporary folder when the job ends, so that comes last.
  std::error_code absent;
  const char* const home = std::getenv("HOME");
  std::vector<fs::path> folders{fs::current_path(absent), home != nullptr ? home : "",
                                fs::temp_directory_path(absent)};
  std::erase(folders, fs::path());
  return folders;
}

}  // namespace mcsim::app
