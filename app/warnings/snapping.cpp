#include "app/warnings/snapping.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>

#include "app/text.hpp"
#include "core/scenario/probe.hpp"
#include "core/setup/source_rays.hpp"

namespace mcsim::app {
namespace {

/// A source or a detector that has snapped, and the distance that it moved.
struct Snapped {
  std::string key;
  Point position;
  double moved;
  bool is_detector;
};

std::vector<Snapped> snapped_in(const Scenario& study) {
  std::vector<Snapped> all;
  if (has_channels(study)) return all;
  const auto add = [&](std::string key, const auto& optode, bool is_detector) {
    if (!optode.snapped_from) return;
    all.push_back({std::move(key), optode.position,
                   length_of(optode.position - *optode.snapped_from), is_detector});
  };
  for (const ListedBeam& listed : list_beams(study))
    add(study.sources.empty() ? "source" : "sources." + listed.name, *listed.beam, false);
  for (const Detector& detector : study.detectors)
    add("detectors." + detector.name, detector, true);
  return all;
}

std::string move_text(const Snapped& optode, const std::string& unit) {
  return fmt::format("{}: snapping moved it {:.3g} {} to {}", optode.key, optode.moved, unit,
                     format_point(optode.position));
}

/// Whether it is a volume from a file, or a mesh.
bool is_scanned(const Geometry& geometry) {
  if (const auto* grid = std::get_if<VoxelGrid>(&geometry.shape))
    return !grid->cells.origin.empty();
  return std::holds_alternative<TetrahedralMesh>(geometry.shape);
}

}  // namespace

std::vector<std::string> snapping_notes(const Scenario& study) {
  constexpr std::size_t most_described = 8;
  const std::string& unit = study.length_unit.name;
  const std::vector<Snapped> all = snapped_in(study);
  const bool has_one_source = list_beams(study).size() == 1;
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < std::min(all.size(), most_described); ++i) {
    lines.push_back(move_text(all[i], unit));
    if (all[i].is_detector && has_one_source) {
      lines.back() += fmt::format(", {:.3g} {} from the source",
                                  length_of(all[i].position - centre_of(study.source)), unit);
    }
  }
  if (all.size() > most_described)
    lines.push_back(fmt::format("{} more were snapped", all.size() - most_described));
  return lines;
}

std::vector<std::string> long_snaps(const Scenario& study) {
  // People aim at a block from afar on purpose, but they read a body's points off a viewer.
  if (!is_scanned(study.geometry)) return {};
  const std::vector<Snapped> all = snapped_in(study);
  const auto furthest = std::ranges::max_element(all, {}, &Snapped::moved);
  if (furthest == all.end() || furthest->moved < extent_of(study.geometry).whole / 3) return {};
  return {move_text(*furthest, study.length_unit.name) +
          ", which is far. A position is a point of the world, and not the indices of a voxel; "
          "`mcsim view` shows where it went"};
}

}  // namespace mcsim::app
