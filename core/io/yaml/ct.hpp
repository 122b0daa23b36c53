// A CT scan as a grid of voxels: its numbers, and the tissues and densities that they stand for.
#pragma once

#include "core/io/yaml/grid_files.hpp"
#include "core/io/yaml/materials.hpp"

namespace mcsim::scenario_io {

/// Whether the geometry is a CT scan whose calibration names no tissues.
bool needs_ct_tissues(const Node& geometry);

/// Adds those of Schneider's tissues whose names are not taken.
void add_ct_tissues(std::vector<Material>& materials);

/// Sets the grid's `calibration` and `labels`. `fields` are the grid's.
void read_calibration(const Fields& fields, const MaterialNames& materials, Context& context,
                      VoxelGrid& grid);

std::string calibration_text(const VoxelGrid& grid, const Scenario& scenario);

/// Returns the cells before any paint, and sets the grid's densities.
std::vector<std::uint16_t> load_ct(const GridFile& input, Context& context, VoxelGrid& grid);

/// Gives painted voxels the densities of their own materials. The grid was read from `node`.
void paint_densities(const Node& node, const std::vector<Material>& materials, Context& context,
                     VoxelGrid& grid);

}  // namespace mcsim::scenario_io
