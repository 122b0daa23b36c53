// The files of a voxel grid: their shapes, where they put the grid, and their values.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/io/arrays/volume.hpp"
#include "core/io/yaml/fields.hpp"

namespace mcsim::scenario_io {

using Labels = decltype(VoxelGrid::labels);

inline constexpr std::int64_t largest_label = std::int64_t{1} << 53;  // Exact in a double.

// In volume_file.cpp.

/// Reads a path, or a map with more keys. An .img file gives way to its header, unless `type` says
/// that it is raw.
volume_io::VolumeFile read_volume_file(const Node& node, const Scenario& scenario,
                                       const std::filesystem::path& folder);

/// The YAML value that reads back as `file`.
std::string volume_file_text(const volume_io::VolumeFile& file, const Scenario& scenario);

// In grid_files.cpp.

/// One of the files that a grid names, which holds its labels or a property map. All their headers
/// are read first, so that the grid's shape and place are settled before any values are.
struct GridFile {
  const Node* node;
  const keys::Key* property;  ///< A row of `keys::maps()`, or null for the labels.
  volume_io::VolumeFile file;
  std::optional<volume_io::Placement> placement{};
  volume_io::Volume volume{};  ///< Open only the first time, when its values are read.

  [[nodiscard]] const volume_io::Resampling* resampling() const {
    return placement && placement->resampling ? &*placement->resampling : nullptr;
  }
  [[noreturn]] void fail(const std::string& cause) const {
    node->fail(file.path.string() + ": " + cause);
  }
  void warn(Context& context, const std::string& cause) const {
    context.warn(node->location, file.path.string() + ": " + cause);
  }
};

/// Reads their headers, warns of what had to be guessed, and returns the shape that they all have.
/// `fields` are the grid's, and `shape` is the one that it states, if any.
volume_io::GridShape open_grid_files(std::vector<GridFile>& files, const Fields& fields,
                                     std::optional<volume_io::GridShape> shape, Context& context);

/// Sets the spacing and axes from the scenario. What it does not give, the origin included, comes
/// from files in world coordinates.
void place_grid(VoxelGrid& grid, const Fields& fields, const std::vector<GridFile>& files,
                const LengthUnit& unit, Context& context);

volume_io::GridShape read_grid_shape(const Node& node);

/// A shape as messages give it.
std::string counts_text(const volume_io::GridShape& shape);

/// These two give YAML values.
std::string shape_text(const volume_io::GridShape& shape);
std::string axes_text(const Axes& axes);

// In grid_values.cpp. The functions that read throw InputError, as "FILE: cause".

/// A voxel as messages name it.
std::string voxel_text(const std::array<std::int64_t, 3>& voxel);

/// Turns labels into the values of VoxelGrid::cells. `cell_for` takes those that are not among
/// `labels`. Without it, such a label is refused.
std::vector<std::uint16_t> read_cells(
    const GridFile& input, const Labels& labels,
    const std::function<std::uint16_t(std::int64_t)>& cell_for = {});

/// Reads numbers within `range`, or NaN. `name` is for messages, and `around` fills what resampling
/// adds to a sheared file.
std::vector<float> read_values(const GridFile& input, std::string_view name, const Range& range,
                               std::optional<float> around);

struct MapValues {
  std::vector<float> values;
  /// Empty, or for each voxel whether the file holds NaN, which a valid value has replaced.
  std::vector<bool> is_missing;
};
MapValues read_map(const GridFile& input);

/// NaN is the usual background of a masked map, but no voxel with a material can have it.
void check_map_covers(const GridFile& input, const MapValues& map, const VoxelGrid& grid);

// In voxel_cuts.cpp.

/// Reads the key `cuts` of a grid that has its cells already.
void read_cuts(const Fields& fields, const Scenario& scenario, Context& context, VoxelGrid& grid);

}  // namespace mcsim::scenario_io
