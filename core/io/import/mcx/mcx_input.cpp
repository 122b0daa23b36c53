// The top level of an MCX input.
#include "core/io/import/mcx/mcx_input.hpp"

#include "core/io/common/reading.hpp"
#include "core/io/import/mcx/outputs.hpp"
#include "core/io/import/mcx/source.hpp"
#include "core/io/import/mcx/text_input.hpp"
#include "core/io/import/mmc/mmc_input.hpp"

namespace mcsim::mcx {
namespace {

void read_settings(const Value& session) {
  // These choose MCX's files, logs and hardware. Its roulette changes no mean, and ours stays on.
  session.ignore({"ID", "RootPath", "OutputFormat", "DebugFlag", "Debug", "DoAutoThread",
                  "ThreadNum", "BlockSize", "DeviceID", "DoPartialPath", "DoSaveExit", "DoSaveSeed",
                  "DoDCS", "SaveDataMask", "SaveDetFlag", "MaxDetPhoton", "MinEnergy"});
  if (!session.flag("DoNormalize", true)) {
    session.require("DoNormalize").warn("results are always per launched photon");
  }
}

}  // namespace
}  // namespace mcsim::mcx

namespace mcsim {

McxInput read_mcx_input(const std::filesystem::path& file, const std::string& volume_file) {
  using namespace mcx;
  if (lower_case(file.extension().string()) == ".inp" && !is_mcx_text(file))
    return read_mmc_text(file);
  Document document = open_input(file);
  const Value root = document.root();
  if (is_mmc_input(root)) return translate_mmc_input(document, file);
  if (!root.find("Domain")) root.fail("this is not an MCX input, since it has no 'Domain'");
  root.ignore({"Help", "MCX_Shape_Command_Help", "_DataInfo_", "$schema"});
  if (const std::optional<Value> session = root.find("Session")) read_settings(*session);

  McxInput input;
  translate_photons(root, input.translation, true);
  const Gates gates = translate_gates(root.require("Forward"), input.translation);
  Domain domain = read_domain(root);
  ArrayFiles files(file, volume_file);
  translate_domain(root, domain, files, input.translation);
  translate_sources(root, domain, is_adjoint(root), files, input.translation);
  translate_outputs(root, domain, gates, input.translation);

  domain.volume.arrays.clear();
  input.arrays = files.take();
  if (!domain.is_uniform()) input.volume = std::move(domain.volume);
  input.warnings = document.take_warnings();
  return input;
}

}  // namespace mcsim
