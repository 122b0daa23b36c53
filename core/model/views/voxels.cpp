#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "core/model/views/uniform_reach.hpp"
#include "core/model/views/views.hpp"

namespace mcsim {
namespace {

/// Gives each voxel a medium with its mapped values. Voxels that are alike share one, so that maps
/// of a few values are as fast as labels.
std::vector<std::uint32_t> mapped_labels(const VoxelGrid& grid, Media& media) {
  constexpr std::size_t most_remembered = 4096;
  using Key = std::array<std::uint32_t, sizeof(HostMedium) / 4>;
  std::map<Key, std::uint32_t> known;
  Key last{~0U};
  std::uint32_t last_label = 0;

  const std::vector<std::uint16_t>& cells = *grid.cells.values;
  std::vector<std::uint32_t> labels(cells.size());
  for (std::size_t voxel = 0; voxel < cells.size(); ++voxel) {
    if (cells[voxel] == 0) continue;
    HostMedium medium = media[cells[voxel] - 1];
    const auto replace = [&](float& value, const VoxelArray<float>& map) {
      if (map.values) value = (*map.values)[voxel];
    };
    replace(medium.mua, grid.maps.mua);
    replace(medium.mus, grid.maps.mus);
    replace(medium.g, grid.maps.g);
    replace(medium.n, grid.maps.n);
    replace(medium.density, grid.maps.density);

    if (const Key key = std::bit_cast<Key>(medium); key != last) {
      const auto found = known.find(key);
      if (found == known.end()) media.push_back(medium);
      last = key;
      last_label = found == known.end() ? static_cast<std::uint32_t>(media.size()) : found->second;
      if (known.size() < most_remembered) known.emplace(key, last_label);
    }
    labels[voxel] = last_label;
  }
  return labels;
}

/// Cells take 16 bits where that leaves a useful reach, so that more of them stay in the caches.
template <class Label>
void set_cells(Voxels& view, const VoxelGrid& grid, const std::vector<Label>& labels,
               std::size_t media, TableStore& store) {
  const auto label_bits = static_cast<std::uint32_t>(std::bit_width(media));
  view.pairs = label_bits <= 11 ? 1 : 0;
  view.reach_bits = std::min((32 >> view.pairs) - label_bits, 8U);
  std::vector<std::uint32_t> cells((labels.size() + view.pairs) >> view.pairs);
  {
    const std::vector<std::uint8_t> reach = uniform_reach(labels, grid.shape);
    const std::uint32_t largest_stored = (1U << view.reach_bits) - 1;
    for (std::size_t voxel = 0; voxel < labels.size(); ++voxel) {
      const std::uint32_t cell = std::uint32_t{labels[voxel]} << view.reach_bits |
                                 std::min<std::uint32_t>(reach[voxel], largest_stored);
      cells[voxel >> view.pairs] |= cell << (16 * (voxel & view.pairs));
    }
  }
  view.cells = store.keep(cells);
}

GridAxis make_axis(const Geometry& geometry, const VoxelGrid& grid, int axis,
                   std::uint32_t stride) {
  const auto [scale, offset] = cell_scale(grid.origin[axis], grid.spacing[axis]);
  const double farthest = std::max(std::abs(grid.origin[axis]), std::abs(grid.bounds().max[axis]));
  return {narrow(grid.origin[axis]),
          narrow(grid.spacing[axis]),
          static_cast<float>(grid.shape[axis]),
          scale,
          offset,
          narrow(farthest * 0x1p-19),
          stride,
          outer_faces(geometry, axis)};
}

}  // namespace

Voxels make_geometry(const Scenario& scenario, const VoxelGrid& grid, Media& media,
                     TableStore& store) {
  Voxels view{};
  view.x = make_axis(scenario.geometry, grid, 0, 1);
  view.y = make_axis(scenario.geometry, grid, 1, grid.shape[0]);
  view.z = make_axis(scenario.geometry, grid, 2, grid.shape[0] * grid.shape[1]);
  view.outside_medium = surroundings(scenario);
  if (tracks_by_woodcock(scenario, grid)) {
    const std::vector<std::uint16_t>& cells = *grid.cells.values;
    std::vector<std::uint32_t> fine = grid.maps.any()
                                          ? mapped_labels(grid, media)
                                          : std::vector<std::uint32_t>(cells.begin(), cells.end());
    std::vector<std::uint16_t> inside(cells.size());
    for (std::size_t voxel = 0; voxel < cells.size(); ++voxel) {
      inside[voxel] = cells[voxel] == 0 ? 0 : 1;
      fine[voxel] = cells[voxel] == 0 ? static_cast<std::uint32_t>(scenario.materials.size())
                                      : fine[voxel] - 1;
    }
    set_cells(view, grid, inside, 1, store);
    view.fine_media = store.keep(fine);
  } else if (grid.maps.any()) {
    const std::vector<std::uint32_t> labels = mapped_labels(grid, media);
    set_cells(view, grid, labels, media.size(), store);
  } else {
    set_cells(view, grid, *grid.cells.values, media.size(), store);
  }
  const auto centre = view.passage<PortableMath>(narrow(scenario.source.position),
                                                 narrow(normalised(scenario.source.direction)));
  view.beam_from_outside =
      is_flat_beam(scenario.source) && centre.before && !centre.past && centre.enter < centre.exit;
  return view;
}

}  // namespace mcsim
