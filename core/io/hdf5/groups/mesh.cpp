// Writes /mesh, the tetrahedra that bins of elements stand for.
#include "core/io/hdf5/arrays.hpp"
#include "core/io/hdf5/groups/scenario_groups.hpp"
#include "core/scenario/spatial/element_mesh.hpp"
#include "core/scenario/surface.hpp"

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

}  // namespace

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
