#include "core/io/hdf5/groups/importance.hpp"

#include "core/io/hdf5/groups/axes.hpp"

namespace mcsim {
namespace {

constexpr std::uint64_t most_stored_maps = 64;
constexpr std::array coordinate_names{"x", "y", "z"};

OutputAxis axis_between(std::string name, std::string units, const std::vector<double>& edges) {
  OutputAxis axis;
  axis.name = std::move(name);
  axis.units = std::move(units);
  axis.edges = edges;
  for (std::size_t i = 1; i < edges.size(); ++i)
    axis.centres.push_back((edges[i - 1] + edges[i]) / 2);
  return axis;
}

std::vector<OutputAxis> axes_of_map(const ImportanceMap& map, const Scenario& study) {
  std::vector<OutputAxis> axes;
  if (!map.time_edges.empty()) axes.push_back(axis_between("t", "ns", map.time_edges));
  if (!map.energy_edges.empty() && study.particle == Particle::optical) {
    axes.push_back({"band", "1", {0, 1}, {}, {"excitation", "emission"}, {}, {}});
  } else if (!map.energy_edges.empty()) {
    const bool is_by_energy = !has_groups(study);
    OutputAxis& axis = axes.emplace_back(axis_between(
        is_by_energy ? "energy" : "group", is_by_energy ? "keV" : "1", map.energy_edges));
    // As in a tally, a group goes by its number: here, the first of those that were joined.
    if (!is_by_energy) axis.centres.assign(axis.edges.begin(), axis.edges.end() - 1);
  }
  for (const int along : {2, 1, 0})
    axes.push_back(axis_between(coordinate_names[along], study.length_unit.name, map.edges[along]));
  return axes;
}

/// Returns none if the group has no such axis.
std::vector<double> read_edges(hid_t group, const std::string& name) {
  if (!h5::has_child(group, name)) return {};
  const std::vector<double> bounds = h5::read_numbers<double>(h5::open(group, name + "_bounds"));
  if (bounds.size() < 2) throw h5::Error("an axis of /importance is empty");
  std::vector<double> edges{bounds[0]};
  for (std::size_t i = 1; i < bounds.size(); i += 2) edges.push_back(bounds[i]);
  return edges;
}

ImportanceMap read_map(hid_t group) {
  ImportanceMap map;
  map.time_edges = read_edges(group, "t");
  map.energy_edges = read_edges(group, h5::has_child(group, "group") ? "group" : "energy");
  if (h5::has_child(group, "band")) map.energy_edges = {0, 1, 2};
  double cells = static_cast<double>(map.groups()) * static_cast<double>(map.slices());
  for (int along = 0; along < 3; ++along) {
    map.edges[along] = read_edges(group, coordinate_names[along]);
    if (map.edges[along].empty()) throw h5::Error("/importance lacks an axis");
    cells *= static_cast<double>(map.edges[along].size() - 1);
  }
  map.importance = h5::read_numbers<float>(h5::open(group, "value"));
  if (static_cast<double>(map.importance.size()) != cells)
    throw h5::Error("/importance has the wrong shape");
  return map;
}

}  // namespace

void note_importance(Importances& all, std::uint64_t number, const Scenario& scenario) {
  if (number < most_stored_maps && scenario.splitting && scenario.splitting->map)
    all[number] = scenario.splitting->map;
}

void write_importances(hid_t root, const Importances& all, const Scenario& study,
                       h5::ChunkWriter& chunks) {
  if (all.empty()) return;
  const h5::Handle maps = h5::create_nexus_group(root, "importance", "NXcollection");
  for (const auto& [number, map] : all) {
    const h5::Handle group = h5::create_nexus_group(maps, std::to_string(number), "NXdata");
    const GroupAxes axes(group, {}, axes_of_map(*map, study), {"value"}, chunks);
    h5::set_text(group, "signal", "value");
    h5::set_texts(group, "axes", axes.names());
    if (case_count(study) > 1) h5::set_text(group, "case", case_name(study, number));
    const auto* grid = std::get_if<VoxelGrid>(&study.geometry.shape);
    if (grid != nullptr && grid->is_oblique()) h5::set_text(group, "frame", "the voxel grid's own");
    const h5::Handle values =
        h5::ArrayWriter(group, chunks)
            .array("value", h5::dimensionless, axes.dimensions(), h5::copy_from(map->importance));
    h5::set_text(values, "long_name", "importance");
  }
}

void read_importances(hid_t root, Importances& all) {
  if (!h5::has_child(root, "importance")) return;
  const h5::Handle maps = h5::open(root, "importance");
  for (std::uint64_t number = 0; number < most_stored_maps; ++number) {
    const std::string name = std::to_string(number);
    if (!all.contains(number) && h5::has_child(maps, name))
      all[number] = std::make_shared<const ImportanceMap>(read_map(h5::open(maps, name)));
  }
}

}  // namespace mcsim
