// `locate` answers the Python package's questions about a geometry. It stays running, since a
// volume can take seconds to read and a picture asks several times.
//
// The first line that it prints is JSON that describes the input. Each line that it then reads is a
// request in JSON, with the `run` of the input, the `point` of the sweep, and what it asks `for`:
//
//   scene    a line of JSON with the sources, detectors, panels and tallies;
//   amounts  a line of JSON with the volumes and masses;
//   media    `count` points follow the request, as three doubles each, and each gets a `Found`.
#include <iostream>

#include "app/commands/commands.hpp"
#include "app/commands/scene.hpp"
#include "app/warnings/warnings.hpp"
#include "core/io/result_file.hpp"
#include "core/scenario/parallel.hpp"
#include "core/scenario/study.hpp"
#include "core/setup/anatomy.hpp"
#include "core/setup/locator.hpp"

namespace mcsim::app {
namespace {

/// What lies at one point. Materials and regions count from 0, in the order that the scene has.
struct Found {
  std::int32_t material = -1, region = -1;
  float mua = 0, mus = 0, g = 0, n = 0, density = 0;
};

void send(const Json& reply) {
  std::cout << reply.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
}

void send_media(const Locator& locator, std::size_t count) {
  std::vector<Point> points(count);
  std::vector<Found> found(count);
  std::cin.read(reinterpret_cast<char*>(points.data()),
                static_cast<std::streamsize>(count * sizeof(Point)));
  constexpr std::size_t block = 4096;
  parallel_for((count + block - 1) / block, usable_cores(), [&](std::uint64_t number) {
    for (std::size_t i = number * block; i < std::min(count, (number + 1) * block); ++i) {
      const HostMedium* const medium = locator.in_world(points[i]);
      if (medium == nullptr) continue;
      const auto& [material, mua, mus, g, n, density, region, voxel] = *medium;
      found[i] = {static_cast<std::int32_t>(material),
                  static_cast<std::int32_t>(region) - 1,
                  mua,
                  mus,
                  g,
                  n,
                  density};
    }
  });
  std::cout.write(reinterpret_cast<const char*>(found.data()),
                  static_cast<std::streamsize>(count * sizeof(Found)));
}

/// Reads the scenario of a result with the files that it names, which must not have changed.
Scenario read_again(const std::filesystem::path& result) {
  const Identity was = read_resume_point(result).identity;
  Scenario study = parse_scenario(was.text, result);
  if (const auto change = difference(was, identity_of(study)))
    throw InputError(result.string(), "its files have changed since it ran: " + *change);
  return study;
}

std::vector<NamedScenario> read_located_runs(const LocateCommand& command) {
  if (command.outline) {
    std::string line;
    std::getline(std::cin, line);
    return {{"", parse_outline(Json::parse(line).get<std::string>())}};
  }
  if (is_result_file(command.input.file)) return {{"", read_again(command.input.file)}};
  std::vector<NamedScenario> runs = read_runs(command.input);
  for (const NamedScenario& run : runs) warn_of_setup(run.scenario);
  return runs;
}

}  // namespace

void execute(const LocateCommand& command) {
  const std::vector<NamedScenario> runs = read_located_runs(command);
  Json studies;
  for (const NamedScenario& run : runs) studies.push_back(describe_study(run));
  send(studies);

  std::optional<std::pair<std::size_t, std::uint64_t>> current;
  Scenario scenario;
  std::optional<Locator> locator;
  for (std::string line; std::cout.flush() && std::getline(std::cin, line);) {
    const Json request = Json::parse(line);
    const std::pair<std::size_t, std::uint64_t> wanted{request.at("run"), request.at("point")};
    if (wanted != current) {
      const Scenario& study = runs.at(wanted.first).scenario;
      scenario = case_of(study, wanted.second % point_count(study) * source_count(study));
      locator.reset();
      current = wanted;
    }
    if (request.at("for") == "scene") {
      send(describe_scene(scenario));
    } else if (!is_whole(scenario.geometry)) {
      throw InputError("an outline does not have this geometry");
    } else if (request.at("for") == "amounts") {
      send(describe_amounts(scenario));
    } else {
      send_media(locator ? *locator : locator.emplace(scenario), request.at("count"));
    }
  }
}

}  // namespace mcsim::app
