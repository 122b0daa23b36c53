// What each command is asked to do. A command reports failure by throwing.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "core/backend/devices.hpp"
#include "core/io/scenario_file.hpp"

namespace mcsim::app {

struct ScenarioInput {
  std::filesystem::path file;
  std::vector<Override> overrides;
};

struct RunCommand {
  ScenarioInput input;
  std::optional<std::filesystem::path> output;
  RunOptions options;
  bool force = false;
  bool quiet = false;
};

struct CheckCommand {
  ScenarioInput input;
};

struct ShowCommand {
  std::filesystem::path file;
  bool json = false;
};

struct DevicesCommand {};

void execute(const RunCommand& command);
void execute(const CheckCommand& command);
void execute(const ShowCommand& command);
void execute(const DevicesCommand& command);

}  // namespace mcsim::app
