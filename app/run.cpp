#include <spdlog/fmt/fmt.h>

#include <cmath>
#include <iostream>

#include "app/commands.hpp"
#include "app/log.hpp"
#include "app/output_paths.hpp"
#include "app/progress.hpp"
#include "app/signals.hpp"
#include "app/text.hpp"
#include "core/io/input_file.hpp"
#include "core/io/result_file.hpp"
#include "core/run/simulate.hpp"
#include "core/run/statistics.hpp"

namespace mcsim::app {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t min_reliable_batches = 10;

void announce(const Scenario& scenario, const Hardware& hardware) {
  log_note(fmt::format("back end {} ({}), {} math", word_for(hardware.backend), hardware.device,
                       word_for(hardware.math)));
  log_note(fmt::format("histories {}, engine {}, seed {}", format_count(scenario.histories),
                       scenario.engine, scenario.seed));
  if (scenario.histories / scenario.batch_size < min_reliable_batches) {
    log_warning(fmt::format(
        "with fewer than {} batches the standard errors are unreliable; run more histories, or "
        "set a smaller batch_size (it is {})",
        min_reliable_batches, scenario.batch_size));
  }
}

Result simulate_with_progress(const Scenario& scenario, const RunCommand& command) {
  ProgressDisplay display;
  RunObserver observer;
  observer.on_start = [&](const Hardware& hardware) { announce(scenario, hardware); };
  if (!command.quiet) {
    observer.on_progress = [&](const Progress& progress) { display.update(progress); };
  }
  return simulate(scenario, command.options, observer);
}

void warn_of_unfinished_histories(const Result& result) {
  const Cutoff& cutoff = result.scenario.cutoff;
  const double cut_off = summary_value(result, "cut_off").value;
  if (cut_off > 0 && std::isinf(cutoff.time)) {
    log_warning(fmt::format(
        "{:.3g} of the weight is in cut_off: histories reached cutoff.collisions ({}) or "
        "cutoff.reflections ({}). Raise these limits, unless the light is trapped for good",
        cut_off, cutoff.collisions, cutoff.reflections));
  }
  if (result.lost_histories.empty()) return;
  std::vector<std::string> numbers;
  numbers.reserve(result.lost_histories.size());
  for (const std::uint64_t number : result.lost_histories) {
    numbers.push_back(std::to_string(number));
  }
  log_warning(fmt::format("{:.3g} of the weight was lost, in histories that include {}",
                          summary_value(result, "lost").value, join(numbers, ", ")));
}

void print_summary(const Result& result) {
  std::vector<SummaryEntry> summary;
  summary.reserve(result.outputs.summary.size());
  for (const Output& output : result.outputs.summary) {
    summary.push_back({output.name, estimate_bin(result.sums, output)});
  }
  std::cout << format_summary(summary)
            << format_throughput(result.sums.histories(), result.transport_seconds) << '\n'
            << std::flush;
}

void save(const Result& result, const OutputFile& output, const RunOptions& options) {
  const int threads = options.threads > 0 ? options.threads : usable_cores();
  if (const auto moved_to = write_result(result, output, threads)) {
    log_note("moved the earlier " + output.path().string() + " to " + moved_to->string());
  }
  log_note("wrote " + output.path().string());
}

}  // namespace

void execute(const RunCommand& command) {
  if (command.quiet) quieten_log();
  const auto [runs, warnings] = read_input(command.input.file, command.input.overrides);
  for (const std::string& warning : warnings) log_warning(warning);

  std::vector<OutputFile> outputs;
  for (const fs::path& path : output_paths(names_of(runs), ".h5", command.output)) {
    refuse_input_as_output(command.input.file, path);
    outputs.emplace_back(path, command.force ? IfExists::replace : IfExists::move_aside);
    const RemoveOnSignal clean_up(outputs.back().temporary());
    outputs.back().check_writable();
  }

  for (std::size_t index = 0; index < runs.size(); ++index) {
    const RemoveOnSignal clean_up(outputs[index].temporary());
    const Result result = simulate_with_progress(runs[index].scenario, command);
    warn_of_unfinished_histories(result);
    if (runs.size() > 1) std::cout << (index > 0 ? "\n" : "") << runs[index].name << ":\n";
    print_summary(result);  // First, so that a full disk does not cost these numbers too.
    save(result, outputs[index], command.options);
  }
}

}  // namespace mcsim::app
