// `check` prints a scenario with every default, and gives the warnings that come before a run.
#include <algorithm>
#include <iostream>

#include "app/commands/commands.hpp"
#include "app/progress.hpp"
#include "app/text.hpp"
#include "app/warnings/announcement.hpp"
#include "app/warnings/warnings.hpp"
#include "core/scenario/sparse.hpp"
#include "core/scenario/study.hpp"
#include "core/setup/footprint.hpp"

namespace mcsim::app {
namespace {

/// These are YAML comments, so that the whole output is a scenario that runs.
void print_remarks(const Scenario& study) {
  const Footprint footprint = estimate_footprint(study);
  const std::string proviso = std::ranges::any_of(study.tallies, is_sparse)
                                  ? ", if the light of a pair reaches at most " +
                                        format_count(static_cast<std::uint64_t>(usual_pair_bins)) +
                                        " bins"
                                  : "";
  std::cout << "# cases: " << case_count(study) << '\n'
            << "# memory: about " << format_bytes(footprint.memory_bytes) << proviso << '\n'
            << "# file size: at most " << format_bytes(footprint.file_bytes) << proviso
            << (study.records ? ", and the records" : "") << '\n';
  for (const std::string& note : setup_notes(study)) std::cout << "# " << note << '\n';
}

}  // namespace

void execute(const CheckCommand& command) {
  const std::vector<NamedScenario> runs = with_activity("reading " + command.input.file.string(),
                                                        [&] { return read_runs(command.input); });
  for (const auto& [name, study] : runs) {
    if (runs.size() > 1) std::cout << "--- # " << name << '\n';
    warn_of_setup(study);
    std::cout << scenario_text(study) << '\n';
    print_remarks(study);
  }
}

}  // namespace mcsim::app
