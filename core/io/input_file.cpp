#include "core/io/input_file.hpp"

#include <utility>

#include "core/io/common/text.hpp"
#include "core/io/mcml/mcml_input.hpp"
#include "core/io/mcx/mcx_input.hpp"
#include "core/model/errors.hpp"

namespace mcsim {
namespace {

namespace fs = std::filesystem;

enum class Format { scenario, mcml, mcx };

Format format_of(const fs::path& file) {
  const std::string extension = lower_case(file.extension().string());
  if (extension == ".mci") return Format::mcml;
  return extension == ".json" ? Format::mcx : Format::scenario;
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
  } else {
    input.runs.push_back({file.stem().string(), read_scenario(file, overrides)});
  }
  for (const auto& [name, scenario] : input.runs)
    input.warnings.insert(input.warnings.end(), scenario.warnings.begin(), scenario.warnings.end());
  return input;
}

InputFile<ConvertedRun> convert_input(const fs::path& file, const std::string& volume_file) {
  const Format format = format_of(file);
  if (format == Format::scenario) {
    throw InputError(file.string(),
                     "only an MCML input (.mci) or an MCX input (.json) can be converted");
  }
  // Reading it as a run does is what validates it.
  InputFile<ConvertedRun> input{{}, read_input(file).warnings};
  if (format == Format::mcx) {
    McxInput mcx = read_mcx_input(file, volume_file);
    input.runs.push_back({file.stem().string(), mcx.translation.text(), std::move(mcx.volume)});
  } else {
    const McmlInput mcml = read_named_runs(file);
    for (const auto& [name, translation] : mcml.runs) {
      input.runs.push_back({name, translation.text(), std::nullopt});
    }
  }
  return input;
}

}  // namespace mcsim
