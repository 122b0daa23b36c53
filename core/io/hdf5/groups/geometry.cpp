// Writes /geometry, from which pictures are drawn when the scenario's files have gone.
#include <algorithm>

#include "core/io/hdf5/arrays.hpp"
#include "core/io/hdf5/groups/scenario_groups.hpp"
#include "core/setup/anatomy.hpp"
#include "core/setup/cameras.hpp"
#include "core/setup/source_rays.hpp"

namespace mcsim {
namespace {

/// Where the beams, or the detectors, lie and point once they have snapped to the surface.
struct Placements {
  std::vector<double> positions, directions;

  void add(const Point& position, const Point& direction) {
    positions.insert(positions.end(), position.begin(), position.end());
    directions.insert(directions.end(), direction.begin(), direction.end());
  }
};

/// All that /geometry holds.
struct KeptGeometry {
  Anatomy anatomy;
  Placements beams, detectors;
  std::vector<double> detector_widths;  ///< The direction of the first side of each.
  std::vector<double> camera_foci;      ///< From each lens to the plane that is in focus.
};

KeptGeometry kept_geometry(const Scenario& study, int threads) {
  KeptGeometry kept{anatomy_of(study, threads), {}, {}, {}, {}};
  for (const ListedBeam& listed : list_beams(study))
    kept.beams.add(centre_of(*listed.beam), normalised(listed.beam->direction));
  for (const Detector& detector : study.detectors) {
    kept.detectors.add(detector.position,
                       detector.direction ? normalised(*detector.direction) : Point{});
    const Point width = across(detector.direction.value_or(world_axes[2]))[0];
    kept.detector_widths.insert(kept.detector_widths.end(), width.begin(), width.end());
  }
  for (const Tally& tally : study.tallies) {
    if (tally.camera) kept.camera_foci.push_back(camera_scene(study, *tally.camera).focus);
  }
  return kept;
}

/// Returns an empty array if the group lacks it.
template <class T>
std::vector<T> read_if_there(hid_t group, const std::string& name, std::uint64_t count) {
  return h5::has_child(group, name) ? h5::read_sized<T>(group, name, count) : std::vector<T>{};
}

std::optional<KeptGeometry> read_geometry(hid_t root, const Scenario& study) {
  if (!h5::has_child(root, "geometry")) return std::nullopt;
  const h5::Handle group = h5::open(root, "geometry");
  const Extents shape = h5::shape_of(h5::open(group, "material"));
  const auto origin = h5::get_numbers(group, "origin"), spacing = h5::get_numbers(group, "spacing"),
             axes = h5::get_numbers(group, "directions");
  if (shape.size() != 3 || origin.size() != 3 || spacing.size() != 3 || axes.size() != 9)
    throw h5::Error("/geometry has the wrong shape");
  KeptGeometry kept;
  Anatomy& anatomy = kept.anatomy;
  anatomy.shape = {shape[2], shape[1], shape[0]};
  std::ranges::copy(origin, anatomy.corner.origin.begin());
  std::ranges::copy(spacing, anatomy.spacing.begin());
  for (std::size_t i = 0; i < axes.size(); ++i) anatomy.corner.axes[i / 3][i % 3] = axes[i];
  anatomy.is_exact = h5::get_number<int>(group, "exact") != 0;
  anatomy.materials = h5::read_numbers<std::uint16_t>(h5::open(group, "material"));
  anatomy.regions = read_if_there<std::uint16_t>(group, "region", anatomy.cells());
  anatomy.densities = read_if_there<float>(group, "density", anatomy.cells());
  const auto placements = [&](const std::string& kind, std::size_t count) {
    return Placements{read_if_there<double>(group, kind + "_positions", 3 * count),
                      read_if_there<double>(group, kind + "_directions", 3 * count)};
  };
  kept.beams = placements("beam", list_beams(study).size());
  kept.detectors = placements("detector", study.detectors.size());
  kept.detector_widths =
      read_if_there<double>(group, "detector_widths", 3 * study.detectors.size());
  const auto cameras = std::ranges::count(study.tallies, Score::image, &Tally::score);
  kept.camera_foci =
      read_if_there<double>(group, "camera_foci", static_cast<std::uint64_t>(cameras));
  return kept;
}

void write_cells(hid_t group, const Anatomy& anatomy, h5::ChunkWriter& chunks) {
  std::vector<double> axes;
  for (const Point& axis : anatomy.corner.axes) axes.insert(axes.end(), axis.begin(), axis.end());
  h5::set_numbers(group, "origin", anatomy.corner.origin);
  h5::set_numbers(group, "spacing", anatomy.spacing);
  h5::set_numbers(group, "directions", axes);
  h5::set_number(group, "exact", anatomy.is_exact ? 1 : 0);

  const h5::ArrayWriter writer(group, chunks);
  const h5::Dimension z = writer.dimension("z", anatomy.shape[2]),
                      y = writer.dimension("y", anatomy.shape[1]),
                      x = writer.dimension("x", anatomy.shape[0]);
  const auto write = [&](const char* name, const char* units, const auto& cells) {
    if (!cells.empty()) writer.array(name, units, {&z, &y, &x}, h5::copy_from(cells));
  };
  write("material", h5::dimensionless, anatomy.materials);
  write("region", h5::dimensionless, anatomy.regions);
  write("density", "g/cm3", anatomy.densities);
}

void write_placements(hid_t group, const KeptGeometry& kept, const std::string& unit,
                      h5::ChunkWriter& chunks) {
  const h5::ArrayWriter writer(group, chunks);
  const h5::Dimension xyz = writer.dimension("xyz", 3);
  const auto write = [&](const std::string& kind, const Placements& placed,
                         const std::vector<double>& widths) {
    if (placed.positions.empty() || placed.directions.empty()) return;
    const h5::Dimension own = writer.dimension(kind, placed.positions.size() / 3);
    writer.array(kind + "_positions", unit, {&own, &xyz}, h5::copy_from(placed.positions));
    writer.array(kind + "_directions", h5::dimensionless, {&own, &xyz},
                 h5::copy_from(placed.directions));
    if (!widths.empty())
      writer.array(kind + "_widths", h5::dimensionless, {&own, &xyz}, h5::copy_from(widths));
  };
  write("beam", kept.beams, {});
  write("detector", kept.detectors, kept.detector_widths);
  if (kept.camera_foci.empty()) return;
  const h5::Dimension camera = writer.dimension("camera", kept.camera_foci.size());
  writer.array("camera_foci", unit, {&camera}, h5::copy_from(kept.camera_foci));
}

}  // namespace

void write_geometry(hid_t root, const Scenario& study, const std::vector<IndexedFile>& files,
                    h5::ChunkWriter& chunks) {
  if (!needs_anatomy(study.geometry)) return;
  std::optional<KeptGeometry> kept;
  if (is_whole(study.geometry)) kept = kept_geometry(study, chunks.threads());
  for (auto from = files.begin(); !kept && from != files.end(); ++from)
    kept = from->file.read([&](hid_t old) { return read_geometry(old, study); });
  if (!kept) return;
  const h5::Handle group = h5::create_nexus_group(root, "geometry", "NXcollection");
  write_cells(group, kept->anatomy, chunks);
  write_placements(group, *kept, study.length_unit.name, chunks);
}

}  // namespace mcsim
