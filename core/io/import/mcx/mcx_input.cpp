// The top level of an MCX input.
#include "core/io/import/mcx/mcx_input.hpp"

#include "core/io/common/reading.hpp"
#include "core/io/import/mcx/domain.hpp"
#include "core/io/import/mcx/session.hpp"
#include "core/io/import/mcx/source.hpp"
#include "core/io/import/mmc/mmc_input.hpp"

namespace mcsim::mcx {
namespace {

struct Settings {
  std::string score = "fluence";
  bool saves_volume = true;
};

Settings read_settings(const Value& session) {
  // These choose MCX's files, logs and hardware. Its roulette changes no mean, and ours stays on.
  session.ignore({"ID", "RootPath", "OutputFormat", "DebugFlag", "Debug", "DoAutoThread",
                  "ThreadNum", "BlockSize", "DeviceID", "DoPartialPath", "DoSaveExit", "DoSaveSeed",
                  "DoDCS", "SaveDataMask", "SaveDetFlag", "MaxDetPhoton", "MinEnergy"});
  if (!session.flag("DoNormalize", true)) {
    session.require("DoNormalize").warn("results are always per launched photon");
  }
  if (session.flag("DoSaveRef", false)) {
    session.require("DoSaveRef").warn("this is left out; add a reflectance tally with --set");
  }
  Settings settings;
  settings.saves_volume = session.flag("DoSaveVolume", true);
  settings.score = score_of(session);
  return settings;
}

}  // namespace
}  // namespace mcsim::mcx

namespace mcsim {

McxInput read_mcx_input(const std::filesystem::path& file, const std::string& volume_file) {
  using namespace mcx;
  if (lower_case(file.extension().string()) == ".inp") return read_mmc_text(file);
  Document document(file, file.string());
  const Value root = document.root();
  if (is_mmc_input(root)) return translate_mmc_input(document, file);
  if (!root.find("Domain")) root.fail("this is not an MCX input, since it has no 'Domain'");
  root.ignore({"Help", "MCX_Shape_Command_Help", "_DataInfo_", "$schema"});
  const std::optional<Value> session = root.find("Session");
  const Settings settings = session ? read_settings(*session) : Settings();

  McxInput input;
  translate_photons(root, input.translation);
  const Value forward = root.require("Forward");
  const Gates gates = translate_gates(forward, input.translation);
  Domain domain = read_domain(root);
  translate_domain(root, domain, volume_file, input.translation);
  translate_source(root, domain, input.translation);
  if (settings.saves_volume) {
    const std::string bins =
        gates.is_whole_time ? "voxels" : "{voxels: all, t: " + gates.bins + "}";
    input.translation.add(forward.where(), "tallies:");
    input.translation.add(forward.where(), "  " + settings.score + ": {score: " + settings.score +
                                               ", bins: " + bins + "}");
  }
  if (const std::optional<Value> detectors = root.require("Optode").find("Detector")) {
    translate_detectors(*detectors, first_corner(root), domain.voxel_size, input.translation);
    input.translation.add(forward.where(), "detector_times: " + gates.bins);
  }

  if (!domain.is_uniform()) input.volume = std::move(domain.volume);
  input.warnings = document.take_warnings();
  return input;
}

}  // namespace mcsim
