#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>
#include <unordered_map>

#include "core/scenario/spatial/uniform_reach.hpp"
#include "core/setup/property_maps.hpp"
#include "core/setup/uniform_boxes.hpp"
#include "core/setup/views.hpp"

namespace mcsim {
namespace {

/// All that two voxels must have in common to be alike in every band.
struct MediumTraits {
  HostMedium medium;
  float dye_mua, blood, saturation, own_mua;
};

/// Gives each voxel a medium with its mapped values and its region. Voxels that are alike share
/// one, so that maps of a few values are as fast as labels.
std::vector<std::uint32_t> mapped_labels(const VoxelGrid& grid, const Regions& regions,
                                         const std::vector<MappedTissue>& tissues, Media& media) {
  // A CT scan has a few thousand numbers, any of which may be in any region.
  const std::size_t most_remembered = grid.ct.empty() ? 4096 + 16 * regions.names.size() : 1 << 24;
  using Key = std::array<std::uint32_t, sizeof(MediumTraits) / 4>;
  const auto hash = [](const Key& key) {
    std::uint64_t sum = 0;
    for (const std::uint32_t word : key) sum = (sum + word) * 0x9E3779B97F4A7C15U;
    return sum >> 32;
  };
  std::unordered_map<Key, std::uint32_t, decltype(hash)> known;
  Key last{~0U};
  std::uint32_t last_label = 0;

  const std::vector<std::uint16_t>& cells = *grid.cells.values;
  std::vector<std::uint32_t> labels(cells.size());
  for (std::size_t voxel = 0; voxel < cells.size(); ++voxel) {
    if (cells[voxel] == 0) continue;
    HostMedium medium = media[cells[voxel] - 1];
    const MappedTissue& tissue = tissues[medium.material];
    const float dye_mua = apply_maps(grid.maps, voxel, tissue, medium);
    if (regions.cells) medium.region = (*regions.cells)[voxel];

    MediumTraits traits{medium, dye_mua, 0, 0, 0};
    if (tissue.has_bands) {
      const auto value = [&](const VoxelArray<float>& map) {
        return map.values ? (*map.values)[voxel] : 0;
      };
      traits = {medium, dye_mua, value(grid.maps.blood), value(grid.maps.saturation),
                value(grid.maps.mua)};
    }
    medium.voxel = static_cast<std::uint32_t>(voxel + 1);
    if (const Key key = std::bit_cast<Key>(traits); key != last) {
      const auto found = known.find(key);
      if (found == known.end()) media.push_back(medium);
      last = key;
      last_label = found == known.end() ? static_cast<std::uint32_t>(media.size()) : found->second;
      if (found == known.end() && known.size() < most_remembered) known.emplace(key, last_label);
    }
    labels[voxel] = last_label;
  }
  return labels;
}

/// The part of a grid's view that takes a pass over its voxels, which cases share.
struct VoxelTables {
  std::vector<std::uint32_t> cells, fine_media;
  std::uint32_t pairs = 0, reach_bits = 0;
  std::vector<VoxelCut<float>> cuts;  ///< Their levels are not yet set.
  Media mapped_media;  ///< All the media, if maps have added to those of the materials.
};

/// Cells take 16 bits where the labels leave room, so that more of them stay in the caches. With
/// very many labels even 32 bits have no room for boxes, and only cubes are kept.
template <class Label>
void set_cells(VoxelTables& view, const VoxelGrid& grid, const std::vector<Label>& labels,
               std::size_t media) {
  const auto label_bits = static_cast<std::uint32_t>(std::bit_width(media));
  const std::uint32_t pairs = label_bits + Voxels::box_bits <= 16 ? 1 : 0;
  const std::uint32_t reach_bits = std::min((32 >> pairs) - label_bits, Voxels::box_bits);
  const bool has_boxes = reach_bits == Voxels::box_bits;
  const std::vector<std::uint8_t> cubes = uniform_reach(labels, grid.shape);
  const std::vector<std::uint16_t> boxes =
      has_boxes ? uniform_boxes(labels, grid.shape) : std::vector<std::uint16_t>{};
  const std::uint32_t largest_cube = (1U << reach_bits) - 1;
  view.pairs = pairs;
  view.reach_bits = reach_bits;
  view.cells.resize((labels.size() + pairs) >> pairs);
  for (std::size_t voxel = 0; voxel < labels.size(); ++voxel) {
    const std::uint32_t reach = has_boxes && cubes[voxel] < 3
                                    ? Voxels::box_flag | boxes[voxel]
                                    : std::min<std::uint32_t>(cubes[voxel], largest_cube);
    const std::uint32_t cell = std::uint32_t{labels[voxel]} << reach_bits | reach;
    view.cells[voxel >> pairs] |= cell << (16 * (voxel & pairs));
  }
}

/// Gives each voxel that is cut a label after those of the media.
void add_cuts(VoxelTables& tables, const VoxelGrid& grid, std::size_t media,
              std::vector<std::uint32_t>& labels) {
  for (const auto& [voxel, donor, normal, level] : *grid.cuts)
    tables.cuts.push_back({{narrow(normal), 0}, labels[voxel], labels[donor]});
  auto label = static_cast<std::uint32_t>(media);
  for (const SurfaceCut& cut : *grid.cuts) labels[cut.voxel] = ++label;
}

/// `origin` is the kernel's, in the grid's own coordinates. It may differ for each source, which is
/// why the shared tables do not depend on it.
std::vector<VoxelCut<float>> cuts_about(const Point& origin, const VoxelGrid& grid,
                                        std::vector<VoxelCut<float>> cuts) {
  for (std::size_t i = 0; i < cuts.size(); ++i) {
    const auto& [voxel, donor, normal, level] = (*grid.cuts)[i];
    cuts[i].plane = {narrow(normal), narrow(level - dot(normal, origin))};
  }
  return cuts;
}

VoxelTables voxel_tables(const VoxelGrid& grid, const Regions& regions,
                         const std::vector<MappedTissue>& tissues, Media media, bool by_woodcock) {
  const bool is_mapped = grid.maps.any() || regions.cells;
  VoxelTables tables;
  const std::vector<std::uint16_t>& cells = *grid.cells.values;
  const auto vacuum = static_cast<std::uint32_t>(media.size() - 1);
  if (by_woodcock) {
    std::vector<std::uint32_t>& fine = tables.fine_media;
    fine = is_mapped ? mapped_labels(grid, regions, tissues, media)
                     : std::vector<std::uint32_t>(cells.begin(), cells.end());
    std::vector<std::uint16_t> inside(cells.size());
    for (std::size_t voxel = 0; voxel < cells.size(); ++voxel) {
      inside[voxel] = cells[voxel] == 0 ? 0 : 1;
      fine[voxel] = cells[voxel] == 0 ? vacuum : fine[voxel] - 1;
    }
    set_cells(tables, grid, inside, 1);
  } else if (is_mapped || grid.cuts) {
    std::vector<std::uint32_t> labels =
        is_mapped ? mapped_labels(grid, regions, tissues, media)
                  : std::vector<std::uint32_t>(cells.begin(), cells.end());
    if (grid.cuts) add_cuts(tables, grid, media.size(), labels);
    set_cells(tables, grid, labels, media.size() + tables.cuts.size());
  } else {
    set_cells(tables, grid, cells, media.size());
  }
  if (is_mapped) tables.mapped_media = std::move(media);
  return tables;
}

GridAxis make_axis(const Geometry& geometry, const VoxelGrid& grid, const Point& origin, int axis,
                   std::uint32_t stride) {
  const double first = grid.origin[axis] - origin[axis];
  const auto [scale, offset] = cell_scale(first, grid.spacing[axis]);
  return {narrow(first),
          narrow(grid.spacing[axis]),
          static_cast<float>(grid.shape[axis]),
          scale,
          offset,
          narrow(grid_tolerance(grid, origin, axis)),
          stride,
          outer_faces(geometry, axis)};
}

}  // namespace

double grid_tolerance(const VoxelGrid& grid, const Point& origin, int axis) {
  return 0x1p-19 *
         std::max(origin[axis] - grid.origin[axis], grid.bounds().max[axis] - origin[axis]);
}

SmoothVoxels make_smooth_voxels(const Scenario& scenario, const Frame& frame, const VoxelGrid& grid,
                                Media& media, TableStore& store) {
  const Point origin = origin_in(scenario.geometry, frame);
  const bool by_woodcock = tracks_by_woodcock(scenario);
  const Regions& regions = scenario.geometry.regions;
  const bool is_mapped = grid.maps.any() || regions.cells;
  const std::vector<MappedTissue> tissues =
      is_mapped ? mapped_tissues(scenario, 0) : std::vector<MappedTissue>{};
  // Without maps the tables hold only the numbers of media, so a sweep of materials shares them.
  const auto tables = scenario.setup.remembered(
      std::tuple(grid.shape, grid.cells, grid.maps, regions.cells, by_woodcock, grid.cuts,
                 media.size(), is_mapped ? media : Media{}, tissues),
      [&] { return voxel_tables(grid, regions, tissues, media, by_woodcock); });
  if (is_mapped) media = tables->mapped_media;

  Voxels view{.x = make_axis(scenario.geometry, grid, origin, 0, 1),
              .y = make_axis(scenario.geometry, grid, origin, 1, grid.shape[0]),
              .z = make_axis(scenario.geometry, grid, origin, 2, grid.shape[0] * grid.shape[1]),
              .cells = store.share(tables->cells, tables),
              .pairs = tables->pairs,
              .reach_bits = tables->reach_bits,
              .outside_medium = surroundings(scenario),
              .beam_from_outside = false,
              .fine_media = store.share(tables->fine_media, tables)};
  if (const auto centre = flat_beam_centre(scenario, frame)) {
    const auto passage = view.passage<PortableMath>(centre->point, centre->direction);
    view.beam_from_outside = passage.before && !passage.past && passage.enter < passage.exit;
  }
  const auto cuts = scenario.setup.remembered(
      std::pair(tables, origin), [&] { return cuts_about(origin, grid, tables->cuts); });
  return {view, store.share(*cuts, cuts), static_cast<std::uint32_t>(media.size())};
}

Voxels make_geometry(const Scenario& scenario, const Frame& frame, const VoxelGrid& grid,
                     Media& media, TableStore& store) {
  return make_smooth_voxels(scenario, frame, grid, media, store).grid;
}

}  // namespace mcsim
