#include "core/io/hdf5/mesh.hpp"

#include "core/io/hdf5/arrays.hpp"
#include "core/scenario/spatial/element_mesh.hpp"
#include "core/scenario/surface.hpp"
#include "core/setup/region_maps.hpp"

namespace mcsim {
namespace {

struct MeshArrays {
  std::vector<double> nodes;
  std::vector<int> corners, labels;
};

MeshArrays arrays_of(const ElementMesh& mesh) {
  MeshArrays arrays{{}, {}, mesh.labels()};
  for (const Point& node : mesh.nodes())
    arrays.nodes.insert(arrays.nodes.end(), node.begin(), node.end());
  for (const auto& corners : mesh.corners())
    arrays.corners.insert(arrays.corners.end(), corners.begin(), corners.end());
  return arrays;
}

std::optional<MeshArrays> read_arrays(hid_t root) {
  if (!h5::has_child(root, "mesh")) return std::nullopt;
  MeshArrays arrays{h5::read_numbers<double>(h5::open(root, "mesh/nodes")),
                    h5::read_numbers<int>(h5::open(root, "mesh/elements")),
                    h5::read_numbers<int>(h5::open(root, "mesh/labels"))};
  if (arrays.nodes.size() % 3 != 0 || arrays.corners.size() != 4 * arrays.labels.size())
    throw h5::Error("/mesh has the wrong shape");
  return arrays;
}

bool sweeps_geometry(const Scenario& study) {
  return study.sweep && std::ranges::any_of(study.sweep->axes, [](const SweepAxis& axis) {
           return std::ranges::any_of(axis.columns, [](const SweepColumn& column) {
             return column.name.starts_with("geometry.");
           });
         });
}

}  // namespace

void write_region_maps(hid_t root, const Scenario& study, const std::vector<IndexedFile>& files,
                       h5::ChunkWriter& chunks) {
  std::optional<h5::Handle> maps;
  for (const Tally& tally : study.tallies) {
    const std::vector<Axis> axes = mapped_axes(study, tally);
    if (axes.empty() || sweeps_geometry(study)) continue;
    std::vector<int> regions;
    for (auto from = files.begin(); regions.empty() && from != files.end(); ++from) {
      regions = from->file.read([&](hid_t old) {
        if (!h5::has_child(old, "region_maps")) return std::vector<int>{};
        return h5::read_numbers<int>(h5::open(old, "region_maps/" + tally.name + "/region"));
      });
    }
    if (regions.empty() && has_known_surface(study.geometry)) regions = region_map(study, tally);
    if (static_cast<double>(regions.size()) != Tally{"", tally.score, axes}.bins()) continue;
    if (!maps) maps.emplace(h5::create_nexus_group(root, "region_maps", "NXcollection"));
    const h5::Handle group = h5::create_nexus_group(*maps, tally.name, "NXcollection");
    const h5::ArrayWriter writer(group, chunks);
    std::deque<h5::Dimension> own;
    h5::Dimensions dimensions;
    for (const Axis& axis : axes)
      dimensions.push_back(
          &own.emplace_back(writer.dimension(info_of(axis.kind).name, axis.count)));
    writer.array("region", h5::dimensionless, dimensions, h5::copy_from(regions));
  }
}

void write_mesh(hid_t root, const Scenario& study, const std::vector<IndexedFile>& files,
                h5::ChunkWriter& chunks) {
  if (std::ranges::none_of(study.tallies,
                           [](const Tally& tally) { return has_axis(tally, AxisKind::element); }))
    return;
  std::optional<MeshArrays> arrays;
  if (const auto& mesh = std::get<TetrahedralMesh>(study.geometry.shape).elements)
    arrays = arrays_of(*mesh);
  for (auto from = files.begin(); !arrays && from != files.end(); ++from)
    arrays = from->file.read(read_arrays);
  if (!arrays) return;
  const h5::Handle group = h5::create_nexus_group(root, "mesh", "NXcollection");
  const h5::ArrayWriter writer(group, chunks);
  const h5::Dimension node = writer.dimension("node", arrays->nodes.size() / 3),
                      axis = writer.dimension("axis", 3),
                      element = writer.dimension("element", arrays->labels.size()),
                      corner = writer.dimension("corner", 4);
  writer.array("nodes", study.length_unit.name, {&node, &axis}, h5::copy_from(arrays->nodes));
  writer.array("elements", h5::dimensionless, {&element, &corner}, h5::copy_from(arrays->corners));
  writer.array("labels", h5::dimensionless, {&element}, h5::copy_from(arrays->labels));
}

}  // namespace mcsim
