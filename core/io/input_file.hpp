// Any file that mcsim runs: by its extension an input of MCML, MCX or OpenMC, or else a scenario. A
// folder is a model of OpenMC.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/io/import/mcx/volume.hpp"
#include "core/io/scenario_file.hpp"

namespace mcsim {

/// The runs that one input file asks for, and the reader's warnings. Only an MCML input has more
/// than one. A run's name is the file's stem if it is the only one, and else the stem of its output
/// name.
template <class Run>
struct InputFile {
  std::vector<Run> runs;  ///< At least one, and all valid.
  std::vector<std::string> warnings;
};

struct NamedScenario {
  std::string name;
  Scenario scenario;
};

/// The overrides apply to every run. Throws InputError, as "FILE:LINE: cause", on any mistake.
InputFile<NamedScenario> read_input(const std::filesystem::path& file,
                                    const std::vector<Override>& overrides = {});

/// Whether it is a result or a checkpoint of mcsim, whatever its name.
bool is_result_file(const std::filesystem::path& file);

struct ConvertedRun {
  std::string name;
  std::string text;                  ///< A scenario that needs nothing of the original.
  std::optional<VolumeData> volume;  ///< To be saved beside the scenario, as `volume_file`.
  std::vector<SavedArray> arrays{};  ///< These too, each under its own name.
};

/// Translates another program's input into the text of scenarios.
InputFile<ConvertedRun> convert_input(const std::filesystem::path& file,
                                      const std::string& volume_file);

}  // namespace mcsim
