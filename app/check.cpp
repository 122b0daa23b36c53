#include <iostream>

#include "app/commands.hpp"
#include "app/log.hpp"
#include "app/progress.hpp"
#include "app/setup_warnings.hpp"
#include "core/io/input_file.hpp"
#include "core/scenario/study.hpp"
#include "core/setup/footprint.hpp"

namespace mcsim::app {

void execute(const CheckCommand& command) {
  const auto [runs, warnings] = with_activity("reading " + command.input.file.string(), [&] {
    return read_input(command.input.file, command.input.overrides);
  });
  for (const std::string& warning : warnings) log_warning(warning);
  for (const auto& [name, scenario] : runs) {
    if (runs.size() > 1) std::cout << "--- # " << name << '\n';
    warn_of_setup(scenario);
    const Footprint footprint = estimate_footprint(scenario);
    // As comments, so that the whole output is a scenario that runs.
    std::cout << scenario_text(scenario) << '\n'
              << "# cases: " << case_count(scenario) << '\n'
              << "# memory: about " << format_bytes(footprint.memory_bytes) << '\n'
              << "# file size: at most " << format_bytes(footprint.file_bytes)
              << (scenario.records ? ", and the records" : "") << '\n';
  }
}

}  // namespace mcsim::app
