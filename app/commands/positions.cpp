// `positions` prints where the standard places of electrodes and optodes lie on a head.
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <iostream>

#include "app/commands/commands.hpp"
#include "core/scenario/errors.hpp"
#include "core/scenario/probe.hpp"
#include "core/scenario/surface.hpp"

namespace mcsim::app {
namespace {

/// Returns the head's own landmarks, followed by the positions that they give.
std::vector<Landmark> positions_on(const Scenario& head, const std::string& file) {
  if (!head.probe || !has_fiducials(head.probe->landmarks))
    throw InputError(file, "the positions need the 'landmarks' Nz, Iz, LPA and RPA");
  std::vector<Landmark> positions = head.probe->landmarks;
  try {
    for (const Landmark& found :
         scalp_positions(head.geometry, Surface(head.geometry), head.probe->landmarks))
      positions.push_back(found);
  } catch (const InputError& error) {
    throw InputError(file, error.what());
  }
  return positions;
}

}  // namespace

void execute(const PositionsCommand& command) {
  const std::vector<NamedScenario> runs = read_runs(command.input);
  const Scenario& head = runs.front().scenario;
  const std::vector<Landmark> positions = positions_on(head, command.input.file.string());
  std::vector<std::string> names(fiducial_names.begin(), fiducial_names.end());
  for (const std::string& name : scalp_names(command.system)) {
    if (std::ranges::count(fiducial_names, name) == 0) names.push_back(name);
  }
  std::cout << "name\tx\ty\tz\tunit\n";
  for (const std::string& name : names) {
    const auto [x, y, z] = *find_landmark(positions, name);
    std::cout << fmt::format("{}\t{:.9g}\t{:.9g}\t{:.9g}\t{}\n", name, x, y, z,
                             head.length_unit.name);
  }
}

}  // namespace mcsim::app
