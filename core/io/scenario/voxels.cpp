#include "core/io/scenario/voxels.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "core/io/common/memory.hpp"
#include "core/io/scenario/files.hpp"
#include "core/io/scenario/maps.hpp"
#include "core/io/scenario/paint.hpp"
#include "core/io/scenario/particle.hpp"
#include "core/io/scenario/solids.hpp"
#include "core/io/volume/voxel_values.hpp"
#include "core/model/footprint.hpp"

namespace mcsim::scenario_io {
namespace {

using volume_io::GridShape;
using Labels = decltype(VoxelGrid::labels);

constexpr std::int64_t largest_label = std::int64_t{1} << 53;  // Exact in a double.

constexpr auto grid_keys = std::to_array<std::string_view>(
    {"shape", "spacing", "origin", "fill", "file", "labels", "paint", "maps"});
constexpr auto map_keys = std::to_array<std::string_view>({"mua", "mus", "g", "n", "density"});

struct Header {
  GridShape shape{};
  std::optional<volume_io::Placement> placement;
};

/// One of a grid's files.
struct Input {
  const Node* node;
  const MappedProperty* property;  ///< Null for the labels.
  volume_io::VolumeFile file;
  Header header{};
  volume_io::Volume volume{};  ///< Open only the first time, when its values are read.

  [[noreturn]] void fail(const std::string& cause) const {
    node->fail(file.path.string() + ": " + cause);
  }
};

std::string shape_text(const GridShape& shape) {
  return volume_io::sizes_text(std::array<std::uint64_t, 3>{shape[0], shape[1], shape[2]});
}

std::string voxel_text(const std::array<std::int64_t, 3>& voxel) {
  return "voxel [" + std::to_string(voxel[0]) + ", " + std::to_string(voxel[1]) + ", " +
         std::to_string(voxel[2]) + "]";
}

GridShape read_grid_shape(const Node& node) {
  if (node.kind != Node::Kind::list || node.children.size() != 3)
    node.fail_expecting("three counts, [nx, ny, nz]");
  GridShape shape{};
  double count = 1;
  for (int axis = 0; axis < 3; ++axis) {
    shape[axis] = static_cast<std::uint32_t>(read_count(node.children[axis], 1, max_voxels));
    count *= shape[axis];
  }
  if (count > max_voxels) {
    node.fail(shape_text(shape) + " voxels would need " +
              format_bytes(count * memory_bytes_per_voxel) + " of memory; the limit is " +
              std::to_string(max_voxels) + " voxels");
  }
  return shape;
}

Point read_spacing(const Node& node, const LengthUnit& unit) {
  if (node.kind == Node::Kind::list) return read_point(node, Dimension::length, unit, positive);
  const double spacing = read_quantity(node, Dimension::length, unit, positive);
  return {spacing, spacing, spacing};
}

Labels read_labels(const Node& node, const MaterialNames& materials) {
  Labels labels;
  std::map<std::int64_t, int> merge_ranks;
  for (const Node& entry : node.entries()) {
    std::int64_t label = 0;
    const char* const last = entry.key.data() + entry.key.size();
    const auto [end, error] = std::from_chars(entry.key.data(), last, label);
    if (error != std::errc{} || end != last || label < -largest_label || label > largest_label) {
      entry.fail(entry.label() +
                 " is not a label; write whole numbers and materials, as in {1: scalp, 2: skull}");
    }
    const auto [earlier, is_new] = merge_ranks.emplace(label, entry.merge_rank);
    if (is_new) {
      labels[label] = materials.read_or_null(&entry);
    } else if (std::exchange(earlier->second, entry.merge_rank) == entry.merge_rank) {
      entry.fail("the label " + std::to_string(label) + " is repeated");
    }
  }
  return labels;
}

void refuse_maps_outside_maps(const Node& grid) {
  for (const Node& entry : grid.entries()) {
    for (const MappedProperty& property : mapped_properties) {
      if (!same_in_any_case(entry.key, property.key)) continue;
      entry.fail(entry.label() +
                 " is not a key of the grid; for a value in each voxel, write maps: {" +
                 std::string(property.key) + ": FILE}");
    }
  }
}

/// The labels come first, if there are any.
std::vector<Input> list_inputs(const Fields& fields, Particle particle,
                               const std::filesystem::path& folder) {
  std::vector<Input> inputs;
  if (const Node* file = fields.find("file"))
    inputs.push_back({file, nullptr, read_volume_file(*file, folder)});
  const Node* maps = fields.find("maps");
  if (!maps) return inputs;
  const Fields properties(*maps, map_keys);
  for (const MappedProperty& property : mapped_properties) {
    if (const Node* file = properties.find(property.key)) {
      require_particle(property.particle, particle, *file, "a map of " + file->label());
      inputs.push_back({file, &property, read_volume_file(*file, folder)});
    }
  }
  return inputs;
}

/// Returns the shape that they all have.
GridShape open_inputs(std::vector<Input>& inputs, const Fields& fields, Context& context) {
  std::optional<GridShape> shape;
  if (inputs.empty() || fields.find("shape")) shape = read_grid_shape(fields.require("shape"));
  for (const bool raw : {false, true}) {  // A raw file can take its shape from any other.
    for (Input& input : inputs) {
      if ((input.file.format() == volume_io::Format::raw) != raw) continue;
      input.header = context.remembered(*input.node, [&] {
        input.volume = reading_file(*input.node, [&] { return open_volume(input.file, shape); });
        return Header{input.volume.shape(), input.volume.placement};
      });
      const GridShape own = input.header.shape;
      if (shape && own != *shape) {
        const bool mirrored = own == GridShape{(*shape)[2], (*shape)[1], (*shape)[0]};
        input.fail("it has " + shape_text(own) + " voxels along x, y and z, but the grid has " +
                   shape_text(*shape) + (mirrored ? "; check its 'order'" : ""));
      }
      shape = own;
    }
  }
  return *shape;
}

/// Sets the spacing and origin, from the scenario or else from files in world coordinates.
void place_grid(VoxelGrid& grid, const Fields& fields, const std::vector<Input>& inputs,
                const LengthUnit& unit) {
  const Node* spacing = fields.find("spacing");
  const Node* origin = fields.find("origin");
  if (spacing) grid.spacing = read_spacing(*spacing, unit);
  if (origin) grid.origin = read_point(*origin, Dimension::length, unit);
  const Input* first = nullptr;
  for (const Input& input : inputs) {
    const auto& placement = input.header.placement;
    if (!placement) continue;
    if (!origin && !placement->low_corner) {
      input.fail(
          "its affine is rotated or sheared; resample it onto the world's axes, or give 'origin' "
          "to use the array's own axes");
    }
    for (int axis = 0; axis < 3; ++axis) {
      const double width = spacing ? grid.spacing[axis] : placement->spacing[axis] / unit.in_mm;
      const double corner =
          origin ? grid.origin[axis] : (*placement->low_corner)[axis] / unit.in_mm;
      if (!(width >= smallest_size)) input.fail("its voxels have no size; give 'spacing'");
      constexpr double tolerance = 0.01;  // Of a voxel.
      if (!first) {
        grid.spacing[axis] = width;
        grid.origin[axis] = corner;
      } else if (std::abs(corner - grid.origin[axis]) +
                     std::abs(width - grid.spacing[axis]) * grid.shape[axis] >
                 tolerance * width) {
        input.fail("it does not lie where " + first->file.path.string() +
                   " does; resample it, or give 'spacing' and 'origin' for both");
      }
    }
    if (!first) first = &input;
  }
}

void check_resolution(const Node& node, const VoxelGrid& grid) {
  for (int axis = 0; axis < 3; ++axis) {
    const double farthest =
        std::max(std::abs(grid.origin[axis]), std::abs(grid.bounds().max[axis]));
    if (!(farthest <= largest_magnitude))
      node.fail("the grid reaches past " + number_text(largest_magnitude));
    if (grid.spacing[axis] < finest_voxel * farthest) {
      node.fail("voxels of " + number_text(grid.spacing[axis]) +
                " are too small to resolve in single precision at " + "xyz"[axis] + " = " +
                number_text(farthest) +
                "; use larger ones, or move 'origin' to centre the grid on 0");
    }
  }
}

void check_memory(const Node& node, const VoxelGrid& grid, const std::vector<Input>& inputs) {
  double bytes_per_voxel = sizeof(std::uint16_t);
  double reordering = 0;
  for (const Input& input : inputs) {
    if (input.property) bytes_per_voxel += sizeof(float);
    reordering = input.property ? sizeof(float) : sizeof(std::uint16_t);
  }
  const double needed = static_cast<double>(grid.count()) * (bytes_per_voxel + reordering);
  if (const auto lack = lack_of_memory(needed))
    node.fail("loading " + shape_text(grid.shape) + " voxels " + *lack);
}

std::vector<std::uint16_t> read_cells(const Input& input, const Labels& labels) {
  // A table for the usual labels, since a search for each voxel would take most of the time.
  constexpr int unnamed = -1, table_size = 65'536;
  std::vector<int> table(table_size, unnamed);
  table[0] = 0;
  for (const auto& [label, material] : labels) {
    if (label >= 0 && label < table_size) table[label] = cell_of(material);
  }
  const auto search = [&](double value, const std::array<std::int64_t, 3>& voxel) {
    if (value != std::trunc(value) || std::abs(value) > largest_label) {
      throw InputError(input.file.path.string(),
                       voxel_text(voxel) + " holds " + number_text(value) +
                           ", but labels are whole numbers; values of a property go under 'maps'");
    }
    const auto label = static_cast<std::int64_t>(value);
    const auto found = labels.find(label);
    if (found != labels.end()) return cell_of(found->second);
    throw InputError(input.file.path.string(), "the label " + std::to_string(label) + " of " +
                                                   voxel_text(voxel) +
                                                   " has no material; add it to 'labels'");
  };
  return volume_io::read_voxels<std::uint16_t>(input.volume, [&](double value, auto where) {
    if (value >= 0 && value < table_size) {
      const int label = static_cast<int>(value);
      if (label == value && table[label] != unnamed)
        return static_cast<std::uint16_t>(table[label]);
    }
    return search(value, where());
  });
}

std::vector<float> read_map(const Input& input) {
  const Range range = input.property->range;
  // A file of floats cannot hold the ends exactly.
  const double least = std::min<double>(range.least, static_cast<float>(range.least));
  return volume_io::read_voxels<float>(input.volume, [&](double value, auto where) {
    if (value >= least && value <= range.most) return static_cast<float>(value);
    throw InputError(input.file.path.string(),
                     voxel_text(where()) + " holds " + number_text(value) + ", but " +
                         std::string(input.property->key) + " must be from " +
                         number_text(range.least) + " to " + number_text(range.most));
  });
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
std::shared_ptr<const std::vector<T>> shared(std::vector<T> values) {
  return std::make_shared<const std::vector<T>>(std::move(values));
}

/// A file is read once, even if a sweep moves its grid or paints over it.
template <class Read>
auto read_once(const Input& input, Context& context, Read read) {
  return context.remembered(*input.node, [&] { return shared(reading_file(*input.node, read)); });
}

std::shared_ptr<const std::vector<std::uint16_t>> make_cells(const VoxelGrid& grid,
                                                             const Input* labels,
                                                             Context& context) {
  std::vector<std::uint16_t> cells;
  if (labels) {
    auto unpainted = read_once(*labels, context, [&] { return read_cells(*labels, grid.labels); });
    if (grid.paint.empty()) return unpainted;
    cells = *unpainted;
  } else {
    cells.assign(grid.count(), cell_of(grid.fill));
  }
  for (const Solid& solid : grid.paint) paint(solid, grid, cells);
  return shared(std::move(cells));
}

VoxelGrid make_voxel_grid(const Node& node, const Scenario& scenario,
                          const MaterialNames& materials, Context& context) {
  refuse_maps_outside_maps(node);
  const Fields fields(node, grid_keys);
  const bool has_file = fields.find("file") != nullptr;
  VoxelGrid grid;
  grid.fill = materials.read_or_null(fields.find("fill"));
  if (grid.fill) fields.refuse_both("fill", "file");
  if (const Node* labels = fields.find("labels")) {
    if (!has_file) labels->fail("'labels' needs a 'file' that holds them");
    grid.labels = read_labels(*labels, materials);
  }
  if (const Node* solids = fields.find("paint"))
    grid.paint = read_solids(*solids, scenario.length_unit, materials);

  std::vector<Input> inputs = list_inputs(fields, scenario.particle, context.folder());
  if (!inputs.empty() && !has_file && !grid.fill && grid.paint.empty()) {
    fields.require("maps").fail(
        "maps replace the values of a voxel's material, so the grid needs one: add 'fill: "
        "MATERIAL'");
  }
  grid.shape = context.is_outline() ? read_grid_shape(fields.require("shape"))
                                    : open_inputs(inputs, fields, context);
  place_grid(grid, fields, inputs, scenario.length_unit);
  check_resolution(node, grid);
  for (const Input& input : inputs) {
    (input.property ? (grid.maps.*input.property->map).origin : grid.cells.origin) =
        volume_file_text(input.file);
  }
  if (context.is_outline()) return grid;

  check_memory(node, grid, inputs);
  grid.cells.values = make_cells(grid, has_file ? &inputs.front() : nullptr, context);
  for (const Input& input : inputs) {
    if (!input.property) continue;
    if (input.property->map == &PropertyMaps::g)
      check_g_map_suits(*input.node, *grid.cells.values, scenario.materials);
    (grid.maps.*input.property->map).values =
        read_once(input, context, [&] { return read_map(input); });
  }
  return grid;
}

}  // namespace

VoxelGrid read_voxel_grid(const Node& node, const Scenario& scenario,
                          const MaterialNames& materials, Context& context) {
  VoxelGrid grid =
      context.remembered(node, [&] { return make_voxel_grid(node, scenario, materials, context); });
  // Not remembered, because a sweep can make a material a void and leave the grid as it is.
  if (grid.maps.density.values) {
    const Fields maps(Fields(node, grid_keys).require("maps"), map_keys);
    check_density_map_suits(maps.require("density"), grid, scenario.materials);
  }
  return grid;
}

}  // namespace mcsim::scenario_io
