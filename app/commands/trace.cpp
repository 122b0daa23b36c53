// `trace` prints the events of one history.
#include <spdlog/fmt/fmt.h>
#include <spdlog/fmt/ranges.h>

#include <algorithm>
#include <iostream>

#include "app/commands/commands.hpp"
#include "app/log.hpp"
#include "core/backend/cpu/trace.hpp"
#include "core/importance/search.hpp"
#include "core/io/result_file.hpp"
#include "core/run/emission.hpp"
#include "core/scenario/errors.hpp"
#include "core/scenario/study.hpp"

namespace mcsim::app {
namespace {

void warn_of_other_bits(const Provenance& run) {
  const std::string effect = ", so the traced path may part from the one that it scored";
  if (run.oldest_stream_version != stream_version || run.stream_version != stream_version) {
    log_warning("a version of mcsim with other bits ran this result" + effect);
  } else if (run.math != "portable") {
    log_warning("this result used fast math" + effect);
  }
}

Scenario read_traced_study(const ScenarioInput& input) {
  if (is_result_file(input.file)) {
    const ResultOverview result = read_overview(input.file);
    warn_of_other_bits(result.provenance);
    return parse_scenario(result.scenario, input.file, input.overrides);
  }
  auto runs = read_input(input.file, input.overrides).runs;
  if (runs.size() > 1)
    throw InputError(input.file.string(), "holds several runs; trace the result of one of them");
  if (runs[0].scenario.seed_was_drawn) {
    throw InputError(input.file.string(), "its seed is random; give --seed, or trace its result");
  }
  return std::move(runs[0].scenario);
}

std::uint64_t source_number(const Scenario& study, const std::optional<std::string>& name) {
  if (!name) return 0;
  const auto found = std::ranges::find(study.sources, *name, &NamedSource::name);
  if (found != study.sources.end()) return found - study.sources.begin();
  throw InputError("--source", "the scenario has no source named '" + *name + "'");
}

/// The heading of a trace's column for what kind of particle it is; empty if all are alike.
std::string kind_heading(const Scenario& scenario) {
  if (has_energies(scenario)) return "keV";
  if (scenario.particle == Particle::neutron) return "group";
  return is_fluorescent(scenario) ? "band" : "";
}

/// An entry of that column. Emitted light goes by the middle of its bin of wavelengths.
std::string kind_of(const Scenario& scenario, const TraceEvent& event) {
  if (scenario.particle != Particle::optical) return fmt::format("{:.7g}", event.energy);
  if (!is_fluorescent(scenario)) return "";
  const auto band = static_cast<std::uint64_t>(event.energy);
  if (band == 0) return "excitation";
  if (emitted_bands(scenario) == 1) return "emission";
  const Axis& bins = scenario.emission_wavelengths.value();
  return fmt::format("{:.6g} nm", (bins.edge(band - 1) + bins.edge(band)) / 2);
}

std::string as_column(const std::string& text) {
  return text.empty() ? "" : fmt::format(" {:>10}", text);
}

/// `name` is that of the case, and is empty for a plain scenario.
void print_trace(const Scenario& scenario, std::uint64_t history, const std::string& name) {
  std::cout << fmt::format("# history {}, seed {}{}{}; lengths in {}, times in ns\n", history,
                           scenario.seed, name.empty() ? "" : ", ", name, scenario.length_unit.name)
            << fmt::format(
                   "# {:<9} {:>14} {:>14} {:>14} {:>10} {:>10} {:>10} {:>14} {:>14}{}  {}\n",
                   "event", "x", "y", "z", "ux", "uy", "uz", "time", "weight",
                   as_column(kind_heading(scenario)), "in");
  trace_history(scenario, history, [&](const TraceEvent& event) {
    std::cout << fmt::format("{:<11} {:14.8g} {:10.7f} {:14.8g} {:14.8g}{}  {}\n", event.kind,
                             fmt::join(event.position, " "), fmt::join(event.direction, " "),
                             event.time, event.weight, as_column(kind_of(scenario, event)),
                             event.name);
  });
}

}  // namespace

void execute(const TraceCommand& command) {
  const Scenario study = read_traced_study(command.input);
  if (command.point >= point_count(study)) {
    throw InputError("--point",
                     fmt::format("the points are numbered from 0 to {}", point_count(study) - 1));
  }
  const std::uint64_t number =
      command.point * source_count(study) + source_number(study, command.source);
  Scenario scenario = case_of(study, number);
  if (scenario.eigenvalue) {
    throw InputError(command.input.file.string(),
                     "a history of a criticality run depends on all the generations before it, so "
                     "it cannot be traced alone");
  }
  resolve_splitting(scenario);
  resolve_emission(scenario);
  if (command.history >= scenario.histories) {
    log_note(fmt::format("a run of this scenario ends with history {}", scenario.histories - 1));
  }
  print_trace(scenario, command.history, case_name(study, number));
}

}  // namespace mcsim::app
