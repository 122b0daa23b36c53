#include <spdlog/fmt/fmt.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "app/commands.hpp"
#include "app/text.hpp"
#include "core/io/result_file.hpp"

namespace mcsim::app {
namespace {

using Json = nlohmann::ordered_json;

std::string describe(const AxisEntry& axis) {
  const std::string span = axis.labels.empty()
                               ? fmt::format("{:g} to {:g} {}", axis.from, axis.to, axis.units)
                               : join(axis.labels, ", ");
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
            << fmt::format("mcsim {}, back end {} ({}), {} math, engine {}, seed {}\n\n",
                           run.mcsim_version, run.backend, run.device, run.math, run.engine,
                           run.seed)
            << format_summary(overview.summary)
            << (overview.tallies.empty() ? "\ntallies: none\n" : "\ntallies:\n");
  for (const TallyEntry& tally : overview.tallies) std::cout << describe(tally);
}

Json to_json(const Provenance& run) {
  Json json;
  json["format_version"] = run.format_version;
  json["stream_version"] = run.stream_version;
  json["mcsim_version"] = run.mcsim_version;
  json["histories"] = run.histories;
  json["complete"] = run.complete ? 1 : 0;
  json["seed"] = run.seed;
  json["engine"] = run.engine;
  json["math"] = run.math;
  json["backend"] = run.backend;
  json["device"] = run.device;
  json["transport_seconds"] = run.transport_seconds;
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

void print_json(const ResultOverview& overview) {
  Json json = to_json(overview.provenance);
  json["summary"] = Json::object();
  for (const auto& [name, estimate] : overview.summary) {
    json["summary"][name] = {{"value", estimate.value}, {"error", estimate.error}};  // NaN is null.
  }
  json["tallies"] = Json::object();
  for (const TallyEntry& tally : overview.tallies) json["tallies"][tally.name] = to_json(tally);
  std::cout << json.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace

void execute(const ShowCommand& command) {
  const ResultOverview overview = read_overview(command.file);
  if (command.json) {
    print_json(overview);
  } else {
    print_text(overview);
  }
}

}  // namespace mcsim::app
