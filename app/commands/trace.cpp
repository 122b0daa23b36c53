// The commands that look into a scenario and write no result: `check`, `positions` and `trace`.
#include <spdlog/fmt/fmt.h>
#include <spdlog/fmt/ranges.h>

#include <algorithm>
#include <iostream>

#include "app/commands/commands.hpp"
#include "app/log.hpp"
#include "app/progress.hpp"
#include "app/text.hpp"
#include "app/warnings/warnings.hpp"
#include "core/backend/cpu/trace.hpp"
#include "core/importance/search.hpp"
#include "core/io/input_file.hpp"
#include "core/io/result_file.hpp"
#include "core/run/emission.hpp"
#include "core/scenario/errors.hpp"
#include "core/scenario/sparse.hpp"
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
    const std::string proviso =
        std::ranges::any_of(scenario.tallies, is_sparse)
            ? ", if the light of a pair reaches at most " +
                  format_count(static_cast<std::uint64_t>(usual_pair_bins)) + " bins"
            : "";
    // As comments, so that the whole output is a scenario that runs.
    std::cout << scenario_text(scenario) << '\n'
              << "# cases: " << case_count(scenario) << '\n'
              << "# memory: about " << format_bytes(footprint.memory_bytes) << proviso << '\n'
              << "# file size: at most " << format_bytes(footprint.file_bytes) << proviso
              << (scenario.records ? ", and the records" : "") << '\n';
    for (const std::string& line : describe_probe(scenario)) std::cout << "# " << line << '\n';
    for (const std::string& line : describe_light(scenario)) std::cout << "# " << line << '\n';
  }
}

void execute(const PositionsCommand& command) {
  const auto [runs, warnings] = read_input(command.input.file, command.input.overrides);
  for (const std::string& warning : warnings) log_warning(warning);
  const Scenario& head = runs.front().scenario;
  const std::string file = command.input.file.string();
  if (!head.probe || !has_fiducials(head.probe->landmarks))
    throw InputError(file, "the positions need the 'landmarks' Nz, Iz, LPA and RPA");
  std::vector<Landmark> positions = head.probe->landmarks;
  try {
    std::ranges::copy(scalp_positions(head.geometry, Surface(head.geometry), head.probe->landmarks),
                      std::back_inserter(positions));
  } catch (const InputError& error) {
    throw InputError(file, error.what());
  }
  std::vector<std::string> names = scalp_names(command.system);
  std::erase_if(
      names, [](const std::string& name) { return std::ranges::count(fiducial_names, name) > 0; });
  names.insert(names.begin(), fiducial_names.begin(), fiducial_names.end());
  std::cout << "name\tx\ty\tz\tunit\n";
  for (const std::string& name : names) {
    std::cout << fmt::format("{}\t{:.9g}\t{}\n", name,
                             fmt::join(*find_landmark(positions, name), "\t"),
                             head.length_unit.name);
  }
}

namespace {

Scenario read_study(const ScenarioInput& input) {
  if (is_result_file(input.file)) {
    const ResultOverview result = read_overview(input.file);
    if (const Provenance& run = result.provenance;
        run.oldest_stream_version != stream_version || run.stream_version != stream_version) {
      log_warning(
          "a version of mcsim with other bits ran this result, so the traced path may part from "
          "the one that it scored");
    } else if (run.math != "portable") {
      log_warning(
          "this result used fast math, so the traced path may part from the one that it scored");
    }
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

}  // namespace

void execute(const TraceCommand& command) {
  const Scenario study = read_study(command.input);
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
  const std::string name = case_name(study, number);
  std::cout << fmt::format("# history {}, seed {}{}{}; lengths in {}, times in ns\n",
                           command.history, scenario.seed, name.empty() ? "" : ", ", name,
                           scenario.length_unit.name)
            << fmt::format(
                   "# {:<9} {:>14} {:>14} {:>14} {:>10} {:>10} {:>10} {:>14} {:>14}{}  {}\n",
                   "event", "x", "y", "z", "ux", "uy", "uz", "time", "weight",
                   as_column(kind_heading(scenario)), "in");
  trace_history(scenario, command.history, [&](const TraceEvent& event) {
    std::cout << fmt::format("{:<11} {:14.8g} {:10.7f} {:14.8g} {:14.8g}{}  {}\n", event.kind,
                             fmt::join(event.position, " "), fmt::join(event.direction, " "),
                             event.time, event.weight, as_column(kind_of(scenario, event)),
                             event.name);
  });
}

}  // namespace mcsim::app
