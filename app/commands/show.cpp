// `show` prints a result's summary and lists its tallies, as text or as JSON.
#include <spdlog/fmt/fmt.h>

#include <functional>
#include <iostream>

#include "app/commands/commands.hpp"
#include "app/commands/result_text.hpp"
#include "app/json.hpp"
#include "app/text.hpp"
#include "app/warnings/warnings.hpp"
#include "core/io/result_file.hpp"

namespace mcsim::app {
namespace {

std::string describe(const AxisEntry& axis) {
  constexpr std::size_t most_labels = 12;
  std::vector<std::string> labels = axis.labels;
  if (labels.size() > most_labels) {
    labels.resize(most_labels);
    labels.back() = "...";
  }
  const std::string units = axis.units == "1" ? "" : " " + axis.units;
  const std::string span = labels.empty() ? fmt::format("{:g} to {:g}{}", axis.from, axis.to, units)
                                          : join(labels, ", ");
  return fmt::format("    {} ({}): {}\n", axis.name, axis.count, span);
}

std::string describe(const TallyEntry& tally) {
  std::vector<std::string> counts;
  std::string axes;
  for (const AxisEntry& axis : tally.axes) {
    counts.push_back(std::to_string(axis.count));
    axes += describe(axis);
  }
  return fmt::format("  {}: {} [{}], {}\n{}", tally.name, tally.quantity, tally.units,
                     counts.empty() ? "one value" : "shape " + join(counts, " x "), axes);
}

void print_text(const ResultOverview& overview) {
  const Provenance& run = overview.provenance;
  std::cout << format_throughput(run.histories, run.transport_seconds)
            << (run.complete ? "\n" : " (incomplete)\n")
            << fmt::format("mcsim {}, back end {} ({}), {} math, engine {}, seed {}\n",
                           run.mcsim_version, run.backend, run.device, run.math, run.engine,
                           run.seed)
            << (run.oldest_stream_version == run.stream_version
                    ? "\n"
                    : fmt::format("the bits are mixed, of stream versions {} to {}\n\n",
                                  run.oldest_stream_version, run.stream_version))
            << format_results(overview)
            << (overview.tallies.empty() ? "\ntallies: none\n" : "\ntallies:\n");
  for (const TallyEntry& tally : overview.tallies) std::cout << describe(tally);
  if (overview.parts > 0) {
    std::cout << fmt::format(
        "\nFinished cases and records lie in parts beside this file ({}); `mcsim merge` joins "
        "them.\n",
        overview.parts);
  }
}

Json to_json(const Provenance& run) {
  Json json;
  json["format_version"] = run.format_version;
  json["stream_version"] = run.stream_version;
  if (run.oldest_stream_version != run.stream_version)
    json["oldest_stream_version"] = run.oldest_stream_version;
  json["physics_version"] = run.physics_version;
  if (run.lost_records > 0) json["lost_records"] = run.lost_records;
  json["mcsim_version"] = run.mcsim_version;
  json["histories"] = run.histories;
  json["complete"] = run.complete ? 1 : 0;
  if (run.converged) json["converged"] = *run.converged ? 1 : 0;
  json["seed"] = run.seed;
  json["engine"] = run.engine;
  json["math"] = run.math;
  json["kernel"] = word_for(std::max(run.kernel, KernelKind::general));
  json["backend"] = run.backend;
  json["device"] = run.device;
  json["transport_seconds"] = run.transport_seconds;
  if (run.search_seconds > 0) json["search_seconds"] = run.search_seconds;
  return json;
}

Json to_json(const TallyEntry& tally) {
  Json json;
  json["score"] = tally.quantity;
  json["units"] = tally.units;
  for (const char* list : {"axes", "shape", "axis_units"}) json[list] = Json::array();
  for (const AxisEntry& axis : tally.axes) {
    json["axes"].push_back(axis.name);
    json["shape"].push_back(axis.count);
    json["axis_units"].push_back(axis.units);
  }
  return json;
}

Json to_json(const AxisEntry& axis) {
  if (!axis.labels.empty()) return {{"names", axis.labels}};
  Json json{{"units", axis.units}, {"values", axis.values}};
  for (const auto& [name, units, values] : axis.columns) {
    json["columns"][name] = {{"units", units}, {"values", values}};
  }
  return json;
}

/// Returns what `pick` takes from each case, in arrays that nest as the cases' axes do. NaN becomes
/// null.
Json over_cases(const ResultOverview& overview, const std::function<Json(const CaseEntry&)>& pick,
                std::size_t axis = 0, std::uint64_t number = 0) {
  if (axis == overview.case_axes.size()) return pick(overview.cases[number]);
  const std::uint64_t count = overview.case_axes[axis].count;
  Json array = Json::array();
  for (std::uint64_t index = 0; index < count; ++index) {
    array.push_back(over_cases(overview, pick, axis + 1, number * count + index));
  }
  return array;
}

Json cases_json(const ResultOverview& overview) {
  Json json{{"axes", Json::array()}, {"shape", Json::array()}, {"coordinates", Json::object()}};
  for (const AxisEntry& axis : overview.case_axes) {
    json["axes"].push_back(axis.name);
    json["shape"].push_back(axis.count);
    json["coordinates"][axis.name] = to_json(axis);
  }
  json["histories"] = over_cases(overview, [](auto& entry) { return entry.histories; });
  json["converged"] = over_cases(overview, [](auto& entry) { return entry.converged ? 1 : 0; });
  return json;
}

Json estimates_json(const ResultOverview& overview,
                    const std::function<Estimate(const CaseEntry&)>& pick) {
  Json json;
  json["value"] = over_cases(overview, [&](auto& entry) { return pick(entry).value; });
  json["error"] = over_cases(overview, [&](auto& entry) { return pick(entry).error; });
  for (const AxisEntry& axis : overview.case_axes) json["axes"].push_back(axis.name);
  return json;
}

void print_json(const ResultOverview& overview) {
  Json json = to_json(overview.provenance);
  if (!overview.case_axes.empty()) json["cases"] = cases_json(overview);
  json["summary"] = Json::object();
  for (std::size_t index = 0; index < overview.summary.size(); ++index) {
    json["summary"][overview.summary[index].name] =
        estimates_json(overview, [&](auto& entry) { return entry.summary[index]; });
  }
  for (std::size_t index = 0; index < overview.detector_names.size(); ++index) {
    Json& detector = json["detectors"][overview.detector_names[index]];
    detector =
        estimates_json(overview, [&](auto& entry) { return entry.detectors[index].reading; });
    detector["mean_path"] =
        over_cases(overview, [&](auto& entry) { return entry.detectors[index].mean_path; });
  }
  if (overview.generations && overview.case_axes.empty()) {
    json["generations"]["k"] = overview.generations->k;
    json["generations"]["entropy"] = overview.generations->entropy;
  }
  if (overview.records) json["records"] = *overview.records;
  if (overview.parts > 0) json["parts"] = overview.parts;
  json["tallies"] = Json::object();
  for (const TallyEntry& tally : overview.tallies) json["tallies"][tally.name] = to_json(tally);
  std::cout << json.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace

void execute(const ShowCommand& command) {
  const ResultOverview overview = read_overview(command.file);
  warn_of_flaws(command.file, overview);
  if (command.scenario) {
    std::cout << overview.scenario;
  } else if (command.json) {
    print_json(overview);
  } else {
    print_text(overview);
    try {
      warn_of_result(parse_outline(overview.scenario), command.file);
    } catch (const InputError&) {
      return;  // Its scenario is one that this version refuses, which has been said.
    }
  }
}

}  // namespace mcsim::app
