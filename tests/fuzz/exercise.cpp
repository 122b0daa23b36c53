#include "tests/fuzz/exercise.hpp"

#include <stdexcept>

#include "core/io/scenario_file.hpp"
#include "core/scenario/errors.hpp"
#include "core/scenario/study.hpp"
#include "core/setup/footprint.hpp"
#include "core/setup/views.hpp"

namespace mcsim::fuzz {
namespace {

/// Larger scenarios take longer, and reach no other code.
constexpr double most_bytes = 2e6;

void check_round_trip(const Scenario& scenario) {
  const std::string text = identity_of(scenario).text;
  try {
    for (const Scenario& again : {parse_scenario(text), parse_outline(text)}) {
      const std::string changed = scenario_text(again);
      if (changed != text) throw std::logic_error(text + "reads back as\n" + changed);
    }
  } catch (const InputError& error) {
    throw std::logic_error(text + "does not read back: " + error.what());
  }
}

}  // namespace

void exercise(const Scenario& scenario) {
  static const double program_bytes = estimate_footprint(Scenario{}).memory_bytes;
  if (estimate_footprint(scenario).memory_bytes > program_bytes + most_bytes) return;
  check_round_trip(scenario);
  case_axes(scenario);
  const Scenario last = case_of(scenario, case_count(scenario) - 1);
  HostTables tables;
  make_problem(last, describe_outputs(last), tables);
}

}  // namespace mcsim::fuzz
