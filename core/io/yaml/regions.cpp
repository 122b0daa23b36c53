// Regions: the names of solids, and maps of labels over voxels or elements.
#include <algorithm>
#include <cmath>

#include "core/io/meshes/element_file.hpp"
#include "core/io/yaml/geometry.hpp"
#include "core/io/yaml/grid_files.hpp"
#include "core/scenario/paint.hpp"

namespace mcsim::scenario_io {
namespace {

/// The label of each voxel or element, as 1 + its place in `labels`, or 0 for the label 0.
struct LabelMap {
  std::vector<std::uint16_t> cells;
  std::map<std::int64_t, std::uint16_t> places;

  std::uint16_t place_of(std::int64_t label) {
    if (places.size() == max_regions && !places.contains(label))
      throw InputError("a map of regions can have at most " + std::to_string(max_regions) +
                       " labels");
    return label == 0 ? 0 : places.try_emplace(label, places.size() + 1).first->second;
  }
};

/// Opens a volume that must lie on the grid.
GridFile open_on_grid(const Node& node, const Node& voxels, const VoxelGrid& grid,
                      const Scenario& scenario, const Context& context) {
  const Fields fields(voxels, keys::voxels());
  std::vector<GridFile> files{{&node, nullptr, read_volume_file(node, scenario, context.folder())}};
  // A header that was read for the grid, or for an earlier point of a sweep, has no values left.
  Context own(context.folder(), Detail::whole);
  open_grid_files(files, fields, grid.shape, own);
  VoxelGrid placed = grid;
  place_grid(placed, fields, files, scenario.length_unit, own);
  const auto far_corner = [](const VoxelGrid& one) { return one.to_world(one.bounds().max); };
  const double shift = std::max(length_of(placed.origin - grid.origin),
                                length_of(far_corner(placed) - far_corner(grid)));
  if (shift > 0.1 * std::ranges::min(grid.spacing))
    files.front().fail("its header puts it " + rough_text(shift, 3) + " " +
                       scenario.length_unit.name + " from the grid; resample it onto the grid");
  return std::move(files.front());
}

LabelMap read_voxel_labels(const GridFile& input) {
  LabelMap map;
  map.cells = reading_file(*input.node, [&] {
    return read_cells(input, {}, [&](std::int64_t label) { return map.place_of(label); });
  });
  return map;
}

/// Returns the number of each voxel's region.
std::vector<std::uint16_t> read_masks(const Node& node, const Node& voxels, const VoxelGrid& grid,
                                      const Scenario& scenario, Context& context,
                                      Regions& regions) {
  std::vector<std::uint16_t> cells(context.is_outline() ? 0 : grid.count());
  for (const Node* entry : named_entries(node, max_regions)) {
    regions.add(entry->key);
    regions.masks.emplace_back(
        entry->key,
        volume_file_text(read_volume_file(*entry, scenario, context.folder()), scenario));
    if (context.is_outline()) continue;
    const LabelMap mask = read_voxel_labels(open_on_grid(*entry, voxels, grid, scenario, context));
    if (mask.places.empty())
      context.warn(entry->location, "the mask of " + entry->label() + " is empty");
    const std::uint16_t number = regions.number_of(entry->key);
    for (std::size_t voxel = 0; voxel < cells.size(); ++voxel)
      cells[voxel] = mask.cells[voxel] != 0 ? number : cells[voxel];
  }
  if (regions.masks.empty()) node.fail("'masks' needs at least one region");
  return cells;
}

LabelMap read_element_labels(const Node* node, const TetrahedralMesh& mesh,
                             const Context& context) {
  LabelMap map;
  if (node == nullptr) {
    for (const std::int32_t label : mesh.elements->labels())
      map.cells.push_back(map.place_of(label));
    return map;
  }
  const mesh_io::NumberTable table = mesh_io::read_table(read_path(*node, context.folder()));
  if (table.values.size() != mesh.count)
    throw InputError(table.where, "it has " + std::to_string(table.values.size()) +
                                      " labels, but the mesh has " + std::to_string(mesh.count) +
                                      " elements");
  for (const double label : table.values) {
    if (!(std::abs(label) <= largest_label && label == std::floor(label)))
      throw InputError(table.where, "labels are whole numbers, but it holds " + number_text(label));
    map.cells.push_back(map.place_of(static_cast<std::int64_t>(label)));
  }
  return map;
}

/// Returns the number of each voxel's or element's region.
std::vector<std::uint16_t> read_map(const Node& node, const Node& shape, const Geometry& geometry,
                                    const Scenario& scenario, Context& context, Regions& regions) {
  const Fields fields(node, keys::regions());
  const auto* grid = std::get_if<VoxelGrid>(&geometry.shape);
  const auto* mesh = std::get_if<TetrahedralMesh>(&geometry.shape);
  if (!grid && !mesh)
    node.fail("'regions' is for voxels and tetrahedra; give solids a 'name' instead");
  fields.refuse_conflicts();
  if (const Node* masks = fields.find("masks")) {
    if (!grid) masks->fail("'masks' is only for voxels");
    return read_masks(*masks, shape, *grid, scenario, context, regions);
  }
  const Node* file = fields.find("file");
  if (file) {
    regions.file =
        grid ? volume_file_text(read_volume_file(*file, scenario, context.folder()), scenario)
             : yaml_string(read_path(*file, context.folder()).string());
  } else if (grid) {
    file = Fields(shape, keys::voxels()).find("file");
    if (!file)
      node.fail("'regions' needs a 'file', since the grid has none; or give its paint a 'name'");
  }
  LabelMap map;
  if (!context.is_outline()) {
    map = grid ? read_voxel_labels(open_on_grid(*file, shape, *grid, scenario, context))
               : reading_file(file ? *file : node,
                              [&] { return read_element_labels(file, *mesh, context); });
  }
  if (const Node* labels = fields.find("labels")) {
    for (const auto& [label, entry] :
         entries_by_label(*labels, "names, as in {1: liver, 2: lung}")) {
      check_name(regions.labels[label] = read_text(*entry, "the name of a region"),
                 entry->location);
      if (!context.is_outline() && label != 0 && !map.places.contains(label))
        context.warn(entry->location, "the map of regions has no label " + std::to_string(label) +
                                          ", so " + in_quotes(entry->text) +
                                          " gets nothing from it");
    }
  } else {
    for (const auto& [label, place] : map.places) regions.labels[label] = std::to_string(label);
  }
  if (regions.labels.empty() || regions.labels.size() > max_regions)
    node.fail("'regions' needs 1 to " + std::to_string(max_regions) + " labels");
  std::vector<std::uint16_t> numbers(map.places.size() + 1);
  for (const auto& [label, name] : regions.labels) {
    regions.add(name);
    if (label == 0 || map.places.contains(label))
      numbers[map.place_of(label)] = regions.number_of(name);
  }
  for (std::uint16_t& cell : map.cells) cell = numbers[cell];
  return std::move(map.cells);
}

Regions make_regions(const Node* node, const Node& shape, const Geometry& geometry,
                     const Scenario& scenario, Context& context) {
  Regions regions;
  std::vector<std::uint16_t> cells;
  if (node) cells = read_map(*node, shape, geometry, scenario, context, regions);
  const auto* grid = std::get_if<VoxelGrid>(&geometry.shape);
  const auto* set = std::get_if<SolidSet>(&geometry.shape);
  bool has_names = false;
  const auto add = [&](std::string_view name) {
    has_names = has_names || !name.empty();
    regions.add(name);
    if (regions.names.size() > max_regions)
      shape.fail("a geometry can have at most " + std::to_string(max_regions) + " regions");
  };
  if (grid || set)
    for_each_solid(grid ? grid->paint : set->solids, [&](FoundSolid found) { add(found.name); });
  if (const auto* model = std::get_if<CellSet>(&geometry.shape))
    csg::for_each_cell(*model->model,
                       [&](const csg::Cell& /*cell*/, std::string_view name) { add(name); });
  if (grid && has_names && !context.is_outline()) {
    // Paint that has no name hides earlier paint, but not the map.
    std::vector<std::uint16_t> painted(grid->count());
    paint(
        *grid, [&](FoundSolid found) { return regions.number_of(found.name); }, painted);
    for (std::size_t voxel = 0; voxel < cells.size(); ++voxel)
      painted[voxel] = painted[voxel] != 0 ? painted[voxel] : cells[voxel];
    cells = std::move(painted);
  }
  if (!cells.empty())
    regions.cells = std::make_shared<const std::vector<std::uint16_t>>(std::move(cells));
  return regions;
}

}  // namespace

Regions read_regions(const Node* node, const Node& shape, const Geometry& geometry,
                     const Scenario& scenario, Context& context) {
  const SetupCache cache = context.remembered(shape, [] { return SetupCache{}; });
  return *cache.remembered(std::pair(geometry.parts, node ? node->revision : 0),
                           [&] { return make_regions(node, shape, geometry, scenario, context); });
}

std::string regions_text(const Regions& regions, const Scenario& scenario) {
  if (regions.labels.empty() && regions.masks.empty()) return "";
  MapWriter out(keys::regions(), regions, scenario);
  out.put("file", regions.file);
  std::string masks;
  for (const auto& [name, file] : regions.masks) masks += entry_text(yaml_string(name), file);
  out.put("masks", masks);
  std::string labels;
  for (const auto& [label, name] : regions.labels)
    labels += entry_text(std::to_string(label), yaml_string(name));
  out.put("labels", labels);
  return out.block();
}

}  // namespace mcsim::scenario_io
