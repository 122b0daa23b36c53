#include "app/output_paths.hpp"

#include "core/model/errors.hpp"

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

}  // namespace mcsim::app
