// A grid of voxels: its materials, from a fill, a file of labels and paint, and its property maps.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "core/io/common/reading.hpp"
#include "core/io/yaml/ct.hpp"
#include "core/io/yaml/geometry.hpp"
#include "core/io/yaml/grid_files.hpp"
#include "core/scenario/paint.hpp"
#include "core/scenario/smoothing.hpp"

namespace mcsim::scenario_io {
namespace {

using volume_io::GridShape;

VoxelArray<float>& map_to_fill(const keys::Key& property, VoxelGrid& grid) {
  return *static_cast<VoxelArray<float>*>(property.member_of(keys::Object(grid.maps)));
}

void refuse_maps_outside_maps(const Node& grid) {
  for (const Node& entry : grid.entries()) {
    for (const keys::Key& property : keys::maps().rows()) {
      if (!same_in_any_case(entry.key, property.name)) continue;
      entry.fail(entry.label() +
                 " is not a key of the grid; for a value in each voxel, write maps: {" +
                 std::string(property.name) + ": FILE}");
    }
  }
}

/// The labels or the CT numbers come first, if there are any.
std::vector<GridFile> list_inputs(const Fields& fields, const Scenario& scenario,
                                  const std::filesystem::path& folder) {
  std::vector<GridFile> inputs;
  for (const char* key : {"file", "ct"}) {
    if (const Node* file = fields.find(key))
      inputs.push_back({file, nullptr, read_volume_file(*file, scenario, folder)});
  }
  const Node* maps = fields.find("maps");
  if (!maps) return inputs;
  const Fields properties(*maps, keys::maps());
  for (const keys::Key& property : keys::maps().rows()) {
    if (const Node* file = properties.find(property.name)) {
      require_particles(property.particles, scenario.particle, *file, "a map of " + file->label());
      inputs.push_back({file, &property, read_volume_file(*file, scenario, folder)});
    }
  }
  return inputs;
}

void check_resolution(const Node& node, const VoxelGrid& grid) {
  for (int axis = 0; axis < 3; ++axis) {
    const double farthest =
        std::max(std::abs(grid.origin[axis]), std::abs(grid.bounds().max[axis]));
    if (!(farthest <= largest_magnitude))
      node.fail("the grid reaches past " + number_text(largest_magnitude));
    // A run works about the grid's own centre, where only its size counts.
    if (grid.shape[axis] * finest_voxel > 2 || grid.spacing[axis] < 0x1p-40 * farthest) {
      node.fail("voxels of " + number_text(grid.spacing[axis]) +
                " are too small to resolve in a grid of " + std::to_string(grid.shape[axis]) +
                " that reaches " + "xyz"[axis] + " = " + number_text(farthest) +
                "; use larger ones");
    }
  }
}

void check_memory(const Node& node, const VoxelGrid& grid, const std::vector<GridFile>& inputs) {
  double bytes_per_voxel = sizeof(std::uint16_t) + (grid.ct.empty() ? 0 : sizeof(float));
  double reordering = 0;
  for (const GridFile& input : inputs) {
    if (input.property) bytes_per_voxel += sizeof(float);
    reordering = input.property ? sizeof(float) : sizeof(std::uint16_t);
  }
  const double needed = static_cast<double>(grid.count()) * (bytes_per_voxel + reordering);
  if (const auto lack = lack_of_memory(needed))
    node.fail("loading " + counts_text(grid.shape) + " voxels " + *lack);
}

void check_g_map_suits(const Node& node, const std::vector<std::uint16_t>& cells,
                       const std::vector<Material>& materials) {
  for (const std::uint16_t cell : cells) {
    if (cell == 0 || std::holds_alternative<HenyeyGreenstein>(materials[cell - 1].phase)) continue;
    node.fail("a map of g needs the Henyey-Greenstein phase function, but " +
              in_quotes(materials[cell - 1].name) + " has another");
  }
}

void check_density_map_suits(const Node& node, const VoxelGrid& grid,
                             const std::vector<Material>& materials) {
  const auto is_void = [](const Material& material) { return material.xray.density == 0; };
  if (std::ranges::none_of(materials, is_void)) return;
  const std::vector<std::uint16_t>& cells = *grid.cells.values;
  for (std::size_t voxel = 0; voxel < cells.size(); ++voxel) {
    if (cells[voxel] == 0 || (*grid.maps.density.values)[voxel] == 0) continue;
    const Material& material = materials[cells[voxel] - 1];
    if (!is_void(material)) continue;
    node.fail("the map gives a density to voxels of " + in_quotes(material.name) +
              ", which is a void; give it a composition and any density above 0");
  }
}

template <class T>
std::shared_ptr<const T> shared(T values) {
  return std::make_shared<const T>(std::move(values));
}

/// A file is read once, even if a sweep moves its grid or paints over it.
template <class Read>
auto read_once(const GridFile& input, Context& context, Read read) {
  return context.remembered(*input.node, [&] { return shared(reading_file(*input.node, read)); });
}

/// Whether a solid is so much thinner than a voxel that any voxel which it takes overstates it.
bool is_thinner_than_voxels(const Solid& solid, const VoxelGrid& grid) {
  constexpr double least_share = 0.7;
  if (solid.placement) return false;
  const auto* box = std::get_if<Box>(&solid.shape);
  if (box == nullptr || grid.is_oblique())
    return thinnest_width(solid) < least_share * std::ranges::min(grid.spacing);
  return std::ranges::any_of(std::array{0, 1, 2}, [&](int axis) {
    return box->max[axis] - box->min[axis] < least_share * grid.spacing[axis];
  });
}

void warn_of_thin_paint(const Node& solids, const VoxelGrid& grid,
                        const std::vector<PaintOutcome>& outcomes, Context& context) {
  for (std::size_t number = 0; number < outcomes.size(); ++number) {
    if (outcomes[number] != PaintOutcome::shows ||
        !is_thinner_than_voxels(grid.paint[number], grid))
      continue;
    return context.warn(
        solids.children[number].location,
        "'paint." + std::to_string(number) +
            "' is thinner than a voxel but fills whole ones, so there is more of it than you "
            "drew. Make it one voxel thick, and scale its density or coefficients down to match");
  }
}

/// `solids` is the list that `grid.paint` was read from.
void warn_of_lost_paint(const Node& solids, const std::vector<PaintOutcome>& outcomes,
                        Context& context) {
  const auto warn = [&](PaintOutcome outcome, const std::string& cause) {
    const auto first = std::ranges::find(outcomes, outcome) - outcomes.begin();
    const auto count = std::ranges::count(outcomes, outcome);
    if (count == 0) return;
    context.warn(solids.children[first].location,
                 "'paint." + std::to_string(first) + "'" +
                     (count > 1 ? ", like " + std::to_string(count - 1) + " more," : "") + cause);
  };
  warn(PaintOutcome::missed,
       " takes no voxel, because it holds no voxel's centre; check its place and size, or use a "
       "smaller 'spacing'");
  warn(PaintOutcome::hidden,
       " is wholly painted over by later entries; list inner solids after the outer ones");
}

/// What resampling adds around a sheared file is the surroundings, even with a `fill`.
std::vector<std::uint16_t> filled_cells(const VoxelGrid& grid,
                                        const std::vector<GridFile>& inputs) {
  const auto* resampling = inputs.empty() ? nullptr : inputs.front().resampling();
  std::vector<std::uint16_t> cells(resampling ? resampling->stored_count() : grid.count(),
                                   cell_of(grid.fill));
  return resampling ? resampling->apply<std::uint16_t>(cells, 0) : std::move(cells);
}

std::shared_ptr<const std::vector<std::uint16_t>> make_cells(VoxelGrid& grid, const Fields& fields,
                                                             const std::vector<GridFile>& inputs,
                                                             Context& context) {
  std::vector<std::uint16_t> cells;
  if (fields.find("file")) {
    const GridFile& labels = inputs.front();
    auto unpainted = read_once(labels, context, [&] { return read_cells(labels, grid.labels); });
    if (grid.paint.empty()) return unpainted;
    cells = *unpainted;
  } else if (fields.find("ct")) {
    cells = load_ct(inputs.front(), context, grid);
  } else {
    cells = filled_cells(grid, inputs);
  }
  const auto by_material = [](FoundSolid found) { return cell_of(found.solid->material); };
  if (!grid.paint.empty()) {
    const std::vector<PaintOutcome> outcomes = paint(grid, by_material, cells);
    warn_of_lost_paint(fields.require("paint"), outcomes, context);
    warn_of_thin_paint(fields.require("paint"), grid, outcomes, context);
  }
  return shared(std::move(cells));
}

void load_maps(VoxelGrid& grid, const std::vector<GridFile>& inputs,
               const std::vector<Material>& materials, Context& context) {
  for (const GridFile& input : inputs) {
    if (!input.property) continue;
    if (input.property->name == "g") check_g_map_suits(*input.node, *grid.cells.values, materials);
    const auto map = read_once(input, context, [&] { return read_map(input); });
    check_map_covers(input, *map, grid);
    map_to_fill(*input.property, grid).values = {map, &map->values};
  }
}

/// Reads the keys that give the voxels their materials, but opens no volume.
void read_grid_materials(const Fields& fields, const MaterialNames& materials, Parts& parts,
                         Context& context, VoxelGrid& grid) {
  if (fields.find("ct")) {
    read_calibration(fields, materials, context, grid);
  } else if (const Node* calibration = fields.find("calibration")) {
    calibration->fail("'calibration' needs a 'ct'");
  }
  grid.fill = materials.read_or_null(fields.find("fill"));
  if (grid.fill) fields.refuse_both("fill", "file");
  if (const Node* labels = fields.find("labels")) {
    if (!fields.find("file")) labels->fail("'labels' needs a 'file' that holds them");
    grid.labels = read_labels(*labels, materials);
  }
  if (const Node* solids = fields.find("paint")) grid.paint = parts.read_list(*solids).solids;
}

/// Settles the grid's shape and place, from its keys and the headers of its files.
void lay_out_grid(const Node& node, const Fields& fields, std::vector<GridFile>& inputs,
                  const Scenario& scenario, Context& context, VoxelGrid& grid) {
  std::optional<GridShape> shape;
  if (inputs.empty() || context.is_outline() || fields.find("shape"))
    shape = read_grid_shape(fields.require("shape"));
  grid.shape = context.is_outline() ? *shape : open_grid_files(inputs, fields, shape, context);
  place_grid(grid, fields, inputs, scenario.length_unit, context);
  if (fields.find("ct") && !context.is_outline() && !inputs.front().placement &&
      !fields.find("spacing")) {
    context.warn(node.location,
                 "the scan's file does not say how large its voxels are, so they are taken as 1 " +
                     scenario.length_unit.name + "; give 'spacing'");
  }
  check_resolution(node, grid);
}

VoxelGrid make_voxel_grid(const Node& node, const Scenario& scenario,
                          const MaterialNames& materials, Parts& parts, Context& context) {
  refuse_maps_outside_maps(node);
  const Fields fields(node, keys::voxels());
  const bool has_file = fields.find("file") != nullptr, has_ct = fields.find("ct") != nullptr;
  fields.refuse_other_particles(scenario.particle);
  fields.refuse_conflicts();
  VoxelGrid grid;
  read_grid_materials(fields, materials, parts, context, grid);
  std::vector<GridFile> inputs = list_inputs(fields, scenario, context.folder());
  if (!inputs.empty() && !has_file && !has_ct && !grid.fill && grid.paint.empty()) {
    fields.require("maps").fail(
        "maps replace the values of a voxel's material, so the grid needs one: add 'fill: "
        "MATERIAL'");
  }
  fields.read_plain(grid, scenario);
  lay_out_grid(node, fields, inputs, scenario, context, grid);
  std::string& origin_of_cells = has_ct ? grid.ct : grid.cells.origin;
  for (const GridFile& input : inputs) {
    (input.property ? map_to_fill(*input.property, grid).origin : origin_of_cells) =
        volume_file_text(input.file, scenario);
  }
  if (!context.is_outline()) {
    check_memory(node, grid, inputs);
    grid.cells.values = make_cells(grid, fields, inputs, context);
    load_maps(grid, inputs, scenario.materials, context);
  }
  if (const Node* cuts = fields.find("cuts")) {
    if (!has_file) cuts->fail("'cuts' needs a 'file' of labels");
    read_cuts(fields, scenario, context, grid);
  }
  return grid;
}

}  // namespace

VoxelGrid read_voxel_grid(const Node& node, const Scenario& scenario,
                          const MaterialNames& materials, Parts& parts, const Node* parts_node,
                          Context& context) {
  VoxelGrid grid = context.remembered(
      node, [&] { return make_voxel_grid(node, scenario, materials, parts, context); }, parts_node);
  // What follows is not remembered, because a sweep can make a material a void and leave the grid
  // as it is.
  if (!grid.ct.empty()) {
    if (grid.cells.values && !grid.paint.empty())
      paint_densities(node, scenario.materials, context, grid);
  } else if (grid.maps.density.values) {
    const Fields maps(Fields(node, keys::voxels()).require("maps"), keys::maps());
    check_density_map_suits(maps.require("density"), grid, scenario.materials);
  }
  return grid;
}

std::string voxel_grid_text(const VoxelGrid& grid, const Scenario& scenario) {
  MapWriter out(keys::voxels(), grid, scenario);
  out.put("shape", shape_text(grid.shape));
  out.put("spacing", list_text(grid.spacing));
  if (grid.is_oblique()) out.put("axes", axes_text(grid.axes));
  if (!grid.ct.empty()) {
    out.put("ct", grid.ct);
    out.put("calibration", calibration_text(grid, scenario));
  } else if (grid.cells.origin.empty()) {
    out.put("fill", material_name_text(grid.fill, scenario));
  } else {
    out.put("file", grid.cells.origin);
    out.put("labels", labels_text(grid.labels, scenario));
  }
  out.put("cuts", grid.given_cuts);
  out.put("paint", solids_text(grid.paint, scenario));
  MapWriter maps(keys::maps(), grid.maps, scenario);
  for (const keys::Key& property : keys::maps().rows())
    maps.put(property.name, map_of(property, grid).origin);
  if (!maps.is_empty()) out.put("maps", maps.block());
  return out.block();
}

std::map<std::int64_t, const Node*> entries_by_label(const Node& node, const std::string& example) {
  std::map<std::int64_t, const Node*> entries;
  for (const Node& entry : node.entries()) {
    std::int64_t label = 0;
    const char* const last = entry.key.data() + entry.key.size();
    const auto [end, error] = std::from_chars(entry.key.data(), last, label);
    if (error != std::errc{} || end != last || label < -largest_label || label > largest_label)
      entry.fail(entry.label() + " is not a label; write whole numbers and " + example);
    const auto [earlier, is_new] = entries.emplace(label, &entry);
    if (!is_new && earlier->second->merge_rank == entry.merge_rank)
      entry.fail("the label " + std::to_string(label) + " is repeated");
  }
  return entries;
}

Labels read_labels(const Node& node, const MaterialNames& materials) {
  Labels labels;
  for (const auto& [label, entry] : entries_by_label(node, "materials, as in {1: scalp, 2: skull}"))
    labels[label] = materials.read_or_null(entry);
  return labels;
}

std::string labels_text(const Labels& labels, const Scenario& scenario) {
  std::string text;
  for (const auto& [label, material] : labels)
    text += entry_text(std::to_string(label), material_name_text(material, scenario));
  return text.empty() ? "{}" : text;
}

void smooth_voxels(const Node& node, const Scenario& scenario, Geometry& geometry,
                   Context& context) {
  auto& grid = std::get<VoxelGrid>(geometry.shape);
  if (grid.surface != VoxelSurface::smooth || context.is_outline()) return;
  // Only a change of refractive index makes a surface, so materials with the same are of one kind.
  std::vector<std::uint16_t> kinds{0};
  std::map<std::vector<double>, std::uint16_t> by_index;
  for (const Material& material : scenario.materials) {
    std::vector<double> indices{material.optical.n};
    for (const BandOptics& band : material.emitted) indices.push_back(band.optical.n);
    if (!geometry.fresnel) indices.clear();
    kinds.push_back(by_index.try_emplace(indices, by_index.size() + 1).first->second);
  }
  const SetupCache cache = context.remembered(node, [] { return SetupCache{}; });
  grid.cuts =
      cache.remembered(std::tuple(grid.cells, kinds), [&] { return smooth_surfaces(grid, kinds); });
  if (grid.cuts->empty()) grid.cuts = nullptr;
}

const Node& maps_node(const Node& geometry) {
  return Fields(Fields(geometry, keys::geometry()).require("voxels"), keys::voxels())
      .require("maps");
}

const VoxelArray<float>& map_of(const keys::Key& property, const VoxelGrid& grid) {
  return *static_cast<const VoxelArray<float>*>(property.member_of(keys::Object(grid.maps)));
}

}  // namespace mcsim::scenario_io
