// `locate`: how the Python package asks about a geometry. It stays running, since a volume can take
// seconds to read and a picture asks several times.
//
// The first line that it prints is JSON that describes the input. Each line that it then reads is a
// request in JSON, with the `run` of the input, the `point` of the sweep, and what it asks `for`:
//
//   scene    a line of JSON with the sources, detectors, panels and tallies;
//   amounts  a line of JSON with the volumes and masses;
//   media    `count` points follow the request, as three doubles each, and each gets a `Found`.
#include <nlohmann/json.hpp>

#include <iostream>

#include "app/commands.hpp"
#include "app/log.hpp"
#include "app/warnings.hpp"
#include "core/io/input_file.hpp"
#include "core/io/result_file.hpp"
#include "core/scenario/parallel.hpp"
#include "core/scenario/study.hpp"
#include "core/setup/anatomy.hpp"
#include "core/setup/locator.hpp"
#include "core/setup/masses.hpp"
#include "core/setup/source_rays.hpp"

namespace mcsim::app {
namespace {

using Reply = nlohmann::json;

/// The names and densities of materials and regions come apart, in the scene.
struct Found {
  std::int32_t material = -1, region = -1;
  float mua = 0, mus = 0, g = 0, n = 0, density = 0;
};

Reply describe_study(const NamedScenario& run) {
  const Scenario& study = run.scenario;
  Reply axes = Reply::array();
  for (std::size_t i = 0; study.sweep && i < study.sweep->axes.size(); ++i) {
    const SweepAxis& axis = study.sweep->axes[i];
    const auto own = std::ranges::find(axis.columns, axis.name, &SweepColumn::name);
    Reply entry{{"name", axis.name}, {"size", axis.size()}};
    if (own != axis.columns.end()) entry["values"] = own->values;
    axes.push_back(entry);
  }
  std::vector<std::string> sources;
  for (const NamedSource& source : study.sources) sources.push_back(source.name);
  return {{"name", run.name},
          {"particle", word_for(study.particle)},
          {"unit", study.length_unit.name},
          {"axes", axes},
          {"sources", sources},
          {"whole", is_whole(study.geometry)},
          {"sweeps_geometry", sweeps_key(study, "geometry.")}};
}

/// The corners of a box in the coordinates of `bounds_of`, with x fastest, in the world.
std::vector<Point> world_corners(const Box& box, const VoxelGrid* grid) {
  std::vector<Point> corners;
  for (unsigned number = 0; number < 8; ++number) {
    Point corner{};
    for (unsigned axis = 0; axis < 3; ++axis)
      corner[axis] = ((number >> axis) & 1U) != 0 ? box.max[axis] : box.min[axis];
    corners.push_back(grid ? grid->to_world(corner) : corner);
  }
  return corners;
}

Reply describe_geometry(const Scenario& scenario) {
  const Geometry& geometry = scenario.geometry;
  const auto* grid = std::get_if<VoxelGrid>(&geometry.shape);
  constexpr std::array kinds{"layers", "voxels", "solids", "tetrahedra"};
  static_assert(kinds.size() == std::variant_size_v<decltype(geometry.shape)>);
  Reply reply{
      {"kind", kinds[geometry.shape.index()]},
      {"corners", world_corners(bounds_of(geometry), grid)},
      {"regions", geometry.regions.names},
      {"has_maps", grid && (grid->maps.are_given() || !grid->ct.empty())},
      {"is_cut", grid && (grid->surface == VoxelSurface::smooth || !grid->given_cuts.empty())},
      {"layers", Reply::array()}};
  if (grid) reply["spacing"] = grid->spacing;
  if (const auto* stack = std::get_if<LayerStack>(&geometry.shape)) {
    for (const auto& [material, thickness] : stack->layers)
      reply["layers"].push_back({material, thickness});
  }
  if (geometry.outside) reply["outside"] = scenario.materials[*geometry.outside].name;
  for (const Material& material : scenario.materials) {
    const auto [mua, mus, g, n] = material.optical;
    reply["materials"].push_back(material.name);
    reply["properties"].push_back({mua, mus, g, n, material.xray.density});
  }
  return reply;
}

/// Views that are summed are drawn as the first.
Pose motion_of(const Scenario& scenario, const Source& source) {
  return source.orbit ? source.orbit->motion_to(scenario.view) : Pose{};
}

Reply describe_beams(const Scenario& scenario) {
  constexpr std::uint64_t most_views = 2000;
  const std::vector<ListedBeam> beams = list_beams(scenario);
  const std::size_t rays = std::clamp<std::size_t>(4096 / beams.size(), 16, 1024);
  Reply all;
  for (const auto& [source, name, whole, beam] : beams) {
    const Pose motion = motion_of(scenario, *whole);
    Reply entry{{"name", name},
                {"source", source},
                {"position", motion.outer_point(centre_of(*beam))},
                {"direction", motion.outer_vector(normalised(beam->direction))}};
    for (const auto& [start, direction] : sample_rays(scenario, *beam, rays)) {
      entry["starts"].push_back(motion.outer_point(start));
      entry["directions"].push_back(motion.outer_vector(direction));
    }
    const std::uint64_t views = whole->orbit ? whole->orbit->views : 0;
    for (std::uint64_t view = 0; view < views; view += 1 + views / most_views)
      entry["orbit"].push_back(whole->orbit->motion_to(view).outer_point(centre_of(*beam)));
    all.push_back(std::move(entry));
  }
  return all;
}

Reply describe_detector(const Detector& detector) {
  Reply entry{{"name", detector.name},
              {"position", detector.position},
              {"radius", detector.radius},
              {"inner_radius", detector.inner_radius},
              {"size", detector.size}};
  if (detector.direction) entry["direction"] = normalised(*detector.direction);
  return entry;
}

/// A panel that follows the source has a place for each source.
Reply describe_panel(const Scenario& scenario, const Tally& tally, const Panel& panel) {
  Reply entry{{"name", tally.name}};
  const auto add = [&](const Source& source) {
    const Pose pose = pose_of(panel, source, motion_of(scenario, source));
    const double u = panel.size[0] / 2, v = panel.size[1] / 2;
    entry["corners"].push_back(std::array{pose.outer_point({-u, -v, 0}),
                                          pose.outer_point({u, -v, 0}), pose.outer_point({u, v, 0}),
                                          pose.outer_point({-u, v, 0})});
  };
  if (scenario.sources.empty()) add(scenario.source);
  for (const NamedSource& named : scenario.sources) add(named.source);
  return entry;
}

/// Along an axis that has no bins, a tally reaches as far as the geometry.
Reply describe_tally(const Geometry& geometry, const Tally& tally) {
  Reply entry{{"name", tally.name}};
  if (!tally.at.empty()) entry["points"] = tally.at;
  if (std::ranges::none_of(tally.axes, is_spatial, &Axis::kind)) return entry;
  const auto* grid = std::get_if<VoxelGrid>(&geometry.shape);
  Box box = bounds_of(geometry);
  if (grid && !tally.on_grid)
    box = Pose{grid->origin, grid->axes}.outer_box({{}, box.max - box.min});
  for (const Axis& axis : tally.axes) {
    const double low = axis.edge(0), high = axis.edge(axis.count);
    if (const auto along = coordinate_of(axis.kind)) {
      box.min[*along] = low;
      box.max[*along] = high;
    } else if (axis.kind == AxisKind::r) {
      box.min[0] = box.min[1] = -high;
      box.max[0] = box.max[1] = high;
    }
  }
  if (std::holds_alternative<LayerStack>(geometry.shape)) {
    if (tally.score == Score::reflectance) box.max[2] = box.min[2];
    if (tally.score == Score::transmittance) box.min[2] = box.max[2];
  }
  entry["corners"] = world_corners(box, tally.on_grid ? grid : nullptr);
  return entry;
}

Reply describe_scene(const Scenario& scenario) {
  Reply scene = describe_geometry(scenario);
  scene["beams"] = describe_beams(scenario);
  scene["detectors"] = scene["panels"] = scene["tallies"] = Reply::array();
  for (const Detector& detector : scenario.detectors)
    scene["detectors"].push_back(describe_detector(detector));
  for (const Tally& tally : scenario.tallies) {
    if (tally.panel) {
      scene["panels"].push_back(describe_panel(scenario, tally, *tally.panel));
    } else {
      scene["tallies"].push_back(describe_tally(scenario.geometry, tally));
    }
  }
  return scene;
}

Reply describe_amounts(const Scenario& scenario) {
  Reply reply;
  for (const AxisKind kind : {AxisKind::material, AxisKind::region}) {
    const auto [volumes, masses] = amounts_by(scenario, kind);
    reply[std::string(word_for(kind))] = {{"volumes", volumes}, {"masses", masses}};
  }
  return reply;
}

void send(const Reply& reply) {
  std::cout << reply.dump(-1, ' ', false, Reply::error_handler_t::replace) << '\n';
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
      const auto& [material, mua, mus, g, n, density, region] = *medium;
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

/// The scenario of a result, with the files that it names, which must not have changed.
Scenario read_again(const std::filesystem::path& result) {
  const Identity was = read_resume_point(result).identity;
  Scenario study = parse_scenario(was.text, result);
  if (const auto change = difference(was, identity_of(study)))
    throw InputError(result.string(), "its files have changed since it ran: " + *change);
  return study;
}

std::vector<NamedScenario> read_runs(const LocateCommand& command) {
  const auto& [file, overrides] = command.input;
  if (command.outline) {
    std::string line;
    std::getline(std::cin, line);
    return {{"", parse_outline(Reply::parse(line).get<std::string>())}};
  }
  if (is_result_file(file)) return {{"", read_again(file)}};
  auto [runs, warnings] = read_input(file, overrides);
  for (const std::string& warning : warnings) log_warning(warning);
  for (const NamedScenario& run : runs) warn_of_setup(run.scenario);
  return std::move(runs);
}

}  // namespace

void execute(const LocateCommand& command) {
  const std::vector<NamedScenario> runs = read_runs(command);
  Reply studies;
  for (const NamedScenario& run : runs) studies.push_back(describe_study(run));
  send(studies);

  std::optional<std::pair<std::size_t, std::uint64_t>> current;
  Scenario scenario;
  std::optional<Locator> locator;
  for (std::string line; std::cout.flush() && std::getline(std::cin, line);) {
    const Reply request = Reply::parse(line);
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
