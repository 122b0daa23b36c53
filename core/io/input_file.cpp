#include "core/io/input_file.hpp"

#include <utility>

#include "core/io/common/reading.hpp"
#include "core/io/hdf5/hdf5.hpp"
#include "core/io/import/mcml/mcml_input.hpp"
#include "core/io/import/mcx/mcx_input.hpp"
#include "core/io/import/openmc/openmc_input.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim {
namespace {

namespace fs = std::filesystem;

enum class Format { scenario, mcml, mcx, openmc };

enum class Hdf5Kind { none, result, part, cross_sections, foreign };

Hdf5Kind hdf5_kind_of(const fs::path& file) {
  // Looking into a pipe would use up its first bytes.
  if (std::error_code error; !fs::is_regular_file(file, error)) return Hdf5Kind::none;
  if (!h5::is_hdf5(file)) return Hdf5Kind::none;
  try {
    const h5::Handle root = h5::open_file(file);
    if (h5::has_attribute(root, "mcsim_version"))
      return h5::has_child(root, "scenario") ? Hdf5Kind::result : Hdf5Kind::part;
    return h5::has_attribute(root, "energy_groups") ? Hdf5Kind::cross_sections : Hdf5Kind::foreign;
  } catch (const h5::Error&) {
    return Hdf5Kind::foreign;
  }
}

void refuse_hdf5(const fs::path& file) {
  const std::string name = file.string();
  switch (hdf5_kind_of(file)) {
    case Hdf5Kind::none: return;
    case Hdf5Kind::result:
      throw InputError(name, "this is a result of mcsim, not a scenario. `mcsim show " + name +
                                 "` prints it, and with --scenario the scenario that it ran. To go "
                                 "on with it, use `mcsim run SCENARIO --resume -o " +
                                 name + "`");
    case Hdf5Kind::part:
      throw InputError(name,
                       "this is a part of a checkpoint, not a scenario. To go on with the "
                       "checkpoint beside its folder, use `mcsim run SCENARIO --resume -o "
                       "CHECKPOINT`");
    case Hdf5Kind::cross_sections:
      throw InputError(name,
                       "this is an HDF5 library of cross sections, not a scenario. Name it in a "
                       "material of a neutron scenario, and run that");
    case Hdf5Kind::foreign:
      throw InputError(name,
                       "this is an HDF5 file, but not a result of mcsim that can be read, nor a "
                       "scenario. Give a scenario (.yaml), an MCML input (.mci) or an MCX input "
                       "(.json); `mcsim example` lists scenarios to start from");
  }
}

void refuse_volume(const fs::path& file) {
  const std::string name = lower_case(file.filename().string());
  for (const char* ending : {".nii", ".nii.gz", ".npy", ".mgz", ".mha", ".mhd", ".dcm", ".raw"}) {
    if (!name.ends_with(ending)) continue;
    throw InputError(file.string(),
                     "this is a volume, not a scenario. Name it in a scenario, as "
                     "`geometry.voxels.file`, or as `geometry.voxels.ct` if it is a CT scan");
  }
}

Format format_of(const fs::path& file) {
  refuse_hdf5(file);
  refuse_volume(file);
  const std::string extension = lower_case(file.extension().string());
  if (std::error_code error; extension == ".xml" || fs::is_directory(file, error))
    return Format::openmc;
  if (extension == ".mci") return Format::mcml;
  return extension == ".json" || extension == ".inp" ? Format::mcx : Format::scenario;
}

McmlInput read_named_runs(const fs::path& file) {
  McmlInput input = read_mcml_input(file);
  if (input.runs.size() == 1) input.runs[0].name = file.stem().string();
  return input;
}

}  // namespace

InputFile<NamedScenario> read_input(const fs::path& file, const std::vector<Override>& overrides) {
  const Format format = format_of(file);
  InputFile<NamedScenario> input;
  if (format == Format::mcml) {
    McmlInput mcml = read_named_runs(file);
    for (const auto& [name, translation] : mcml.runs) {
      input.runs.push_back({name, translation.parse(file, overrides)});
    }
    input.warnings = std::move(mcml.warnings);
  } else if (format == Format::mcx) {
    McxInput mcx = read_mcx_input(file, file.filename().string());
    mcx.volume.reset();  // The scenario reads its own.
    input.runs.push_back({file.stem().string(), mcx.translation.parse(file, overrides)});
    input.warnings = std::move(mcx.warnings);
  } else if (format == Format::openmc) {
    OpenmcInput openmc = read_openmc_input(file);
    input.runs.push_back({openmc.name, openmc.parse(file, overrides)});
    input.warnings = std::move(openmc.warnings);
  } else {
    input.runs.push_back({file.stem().string(), read_scenario(file, overrides)});
  }
  for (const auto& [name, scenario] : input.runs)
    input.warnings.insert(input.warnings.end(), scenario.warnings.begin(), scenario.warnings.end());
  return input;
}

bool is_result_file(const fs::path& file) { return hdf5_kind_of(file) == Hdf5Kind::result; }

InputFile<ConvertedRun> convert_input(const fs::path& file, const std::string& volume_file) {
  const Format format = format_of(file);
  if (format == Format::scenario) {
    throw InputError(file.string(),
                     "only an MCML input (.mci), an MCX input (.json or .inp), one of MMC, or a "
                     "model of OpenMC can be converted");
  }
  // Reading it as a run does is what validates it.
  InputFile<ConvertedRun> input{{}, read_input(file).warnings};
  if (format == Format::mcx) {
    McxInput mcx = read_mcx_input(file, volume_file);
    input.runs.push_back({file.stem().string(), mcx.translation.text(), std::move(mcx.volume),
                          std::move(mcx.arrays)});
  } else if (format == Format::openmc) {
    const OpenmcInput openmc = read_openmc_input(file);
    input.runs.push_back({openmc.name, openmc.translation.text(), std::nullopt});
  } else {
    const McmlInput mcml = read_named_runs(file);
    for (const auto& [name, translation] : mcml.runs) {
      input.runs.push_back({name, translation.text(), std::nullopt});
    }
  }
  return input;
}

}  // namespace mcsim
