#include <iostream>

#include "app/commands.hpp"
#include "core/model/footprint.hpp"

namespace mcsim::app {

void execute(const CheckCommand& command) {
  const Scenario scenario = read_scenario(command.input.file, command.input.overrides);
  const Footprint footprint = estimate_footprint(scenario);
  // As comments, so that the whole output is a scenario that runs.
  std::cout << scenario_text(scenario) << '\n'
            << "# memory: about " << format_bytes(footprint.memory_bytes) << '\n'
            << "# file size: at most " << format_bytes(footprint.file_bytes) << '\n';
}

}  // namespace mcsim::app
