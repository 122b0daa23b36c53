// `convert` rewrites another program's input as scenarios, with their arrays beside them.
#include <cerrno>
#include <fstream>
#include <functional>

#include "app/commands/commands.hpp"
#include "app/commands/output_paths.hpp"
#include "app/log.hpp"
#include "app/signals.hpp"
#include "core/io/arrays/formats.hpp"
#include "core/io/hdf5/output_file.hpp"
#include "core/io/input_file.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim::app {
namespace {

namespace fs = std::filesystem;

struct PlannedFile {
  OutputFile output;
  std::function<void(std::ostream&)> write;
};

/// An existing file is refused, not moved aside: a scenario that moved would name the new volume.
OutputFile checked_output(const fs::path& path, const ConvertCommand& command) {
  refuse_input_as_output(command.file, path);
  OutputFile output(path, IfExists::replace);
  output.check_writable();
  if (!command.force && fs::exists(fs::symlink_status(path))) {
    throw InputError(path.string(),
                     "this file exists; replace it with --force, or choose another with -o");
  }
  return output;
}

void save(const PlannedFile& file) {
  const RemoveOnSignal clean_up({file.output.temporary()});
  file.output.publish([&](const fs::path& temporary) {
    std::ofstream stream(temporary, std::ios::binary);
    file.write(stream);
    stream.close();
    if (!stream) throw std::system_error(errno, std::generic_category());
  });
  log_note("wrote " + file.output.path().string());
}

}  // namespace

void execute(const ConvertCommand& command) {
  const fs::path volume_file = command.output.value_or(command.file).stem() += ".npy";
  const auto [runs, warnings] = convert_input(command.file, volume_file.string());
  for (const std::string& warning : warnings) log_warning(warning);
  const std::vector<fs::path> paths = output_paths(names_of(runs), ".yaml", command.output);

  std::vector<PlannedFile> files;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const ConvertedRun& run = runs[index];
    const fs::path& path = paths[index];
    if (path.extension() != ".yaml" && path.extension() != ".yml") {
      throw InputError(path.string(), "the name of a scenario must end in .yaml or .yml");
    }
    if (run.volume) {
      files.push_back(
          {checked_output(path.parent_path() / volume_file, command), [&run](std::ostream& stream) {
             volume_io::write_npy(stream, run.volume->shape, run.volume->labels);
           }});
    }
    for (const SavedArray& array : run.arrays) {
      files.push_back({checked_output(path.parent_path() / array.file, command),
                       [&array](std::ostream& stream) {
                         volume_io::write_npy(stream, array.shape, array.values);
                       }});
    }
    files.push_back(
        {checked_output(path, command), [&run](std::ostream& stream) { stream << run.text; }});
  }
  for (const PlannedFile& file : files) save(file);
}

}  // namespace mcsim::app
