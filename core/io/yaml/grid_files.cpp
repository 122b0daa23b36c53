// The headers of the files of a grid, which give it its shape and its place.
#include "core/io/yaml/grid_files.hpp"

#include <algorithm>
#include <cmath>

#include "core/setup/footprint.hpp"

namespace mcsim::scenario_io {
namespace {

using volume_io::Format;
using volume_io::GridShape;

struct GridHeader {
  GridShape shape{};
  std::optional<volume_io::Placement> placement;
  std::vector<volume_io::Doubt> doubts;
};

std::string degrees_text(double angle) { return rough_text(angle, 3) + " degrees"; }

GridHeader open_grid_file(GridFile& input, const Fields& fields,
                          const std::optional<GridShape>& shape) {
  volume_io::VolumeFile file = input.file;
  // `origin` says where the stored array lies, so by default the array then stays as it is.
  file.resample = file.resample.value_or(fields.find("origin") == nullptr);
  input.volume = reading_file(*input.node, [&] { return open_volume(file, shape); });
  GridHeader header{input.volume.shape(), input.volume.placement, input.volume.doubts};
  if (header.placement && header.placement->resampling)
    header.shape = grid_shape(header.placement->resampling->sizes(), input.volume.axes);
  return header;
}

void warn_of_shear(const GridFile& input, const GridShape& shape, Context& context) {
  if (!input.placement || input.placement->shear == 0 || input.file.resample) return;
  input.warn(
      context,
      (input.file.format() == Format::dicom ? "its gantry is tilted by "
                                            : "its affine is sheared by ") +
          degrees_text(input.placement->shear) +
          (input.resampling()
               ? ", so it was resampled by nearest voxel onto " + counts_text(shape) +
                     " voxels with right angles; give the file 'resample: true' to accept that"
               : ", which is dropped because 'origin' is given; leave 'origin' out, or give "
                 "the file 'resample: true' or 'resample: false'"));
}

/// An array that was made from an image usually has that image's order of voxels.
void warn_of_bare_arrays(const std::vector<GridFile>& files, Context& context) {
  const auto reordered = std::ranges::find_if(files, [](const GridFile& input) {
    for (int index = 0; input.placement && index < 3; ++index) {
      const auto [axis, reversed] = input.placement->index_axes[index];
      if (axis != index || reversed) return true;
    }
    return false;
  });
  if (reordered == files.end()) return;
  for (const GridFile& input : files) {
    if (input.placement || input.file.order || input.file.type) continue;
    input.warn(context, "it has no orientation, so its axes are taken as x, y and z, rising, but " +
                            reordered->file.path.filename().string() +
                            " had to be flipped or reordered; save it with that file's header, or "
                            "confirm it with 'order' ('type' for a raw file)");
  }
}

Point read_spacing(const Node& node, const LengthUnit& unit) {
  const keys::Type& size = keys::voxels()["spacing"].type.parts.back();
  if (node.kind == Node::Kind::list) return read_point(node, size.dimension, unit, size.range);
  const double spacing = read_quantity(node, size.dimension, unit, size.range);
  return {spacing, spacing, spacing};
}

Axes read_grid_axes(const Node& node) {
  if (node.kind != Node::Kind::list || node.children.size() != 3)
    node.fail_expecting("three directions, as in [[1, 0, 0], [0, 1, 0], [0, 0, 1]]");
  if (is_swept(node)) node.fail("'axes' cannot be swept; turn the source instead");
  Axes given{};
  for (int axis = 0; axis < 3; ++axis)
    given[axis] = read_point(node.children[axis], Dimension::none, {});
  Axes axes = volume_io::orthonormalised(given);
  bool is_exact = true;
  for (int axis = 0; axis < 3; ++axis) {
    constexpr double typing_error = 2e-3;
    if (!(length_of(normalised(given[axis]) - axes[axis]) < typing_error))
      node.fail("'axes' must be three directions at right angles to each other");
    is_exact = is_exact && length_of(given[axis] - axes[axis]) < 1e-11;
    axes[axis] = axes[axis] + Point{};  // Turns -0 into the 0 that it reads back as.
  }
  if (dot(cross(axes[0], axes[1]), axes[2]) < 0)
    node.fail("'axes' must be right-handed, as x, y and z are; reverse one, and flip the array");
  // A resolved scenario must give the same bits again.
  return is_exact ? given : axes;
}

/// Takes from a file whatever the scenario does not give.
void place_as(const GridFile& input, const Fields& fields, const LengthUnit& unit,
              VoxelGrid& grid) {
  const volume_io::Placement& placement = *input.placement;
  const bool has_origin = fields.find("origin") != nullptr;
  if (!has_origin && !placement.low_corner)
    input.fail("its affine is singular; give 'spacing' and 'origin' to use the array's own axes");
  for (int axis = 0; axis < 3; ++axis) {
    if (!fields.find("spacing")) grid.spacing[axis] = placement.spacing[axis] / unit.in_mm;
    if (!has_origin) grid.origin[axis] = (*placement.low_corner)[axis] / unit.in_mm;
    if (!(grid.spacing[axis] >= smallest_size))
      input.fail("its voxels have no size; give 'spacing'");
  }
  if (!has_origin && !fields.find("axes")) grid.axes = placement.axes;
}

void check_coincide(const GridFile& input, const VoxelGrid& own, const GridFile& first,
                    const VoxelGrid& grid) {
  constexpr double tolerance = 0.01;  // Of a voxel.
  for (int axis = 0; axis < 3; ++axis) {
    const double count = grid.shape[axis];
    if (length_of(own.axes[axis] - grid.axes[axis]) * count > tolerance) {
      input.fail("its axes are not those of " + first.file.path.string() +
                 "; resample it onto that file's grid");
    }
    if (std::abs(own.origin[axis] - grid.origin[axis]) +
            std::abs(own.spacing[axis] - grid.spacing[axis]) * count >
        tolerance * own.spacing[axis]) {
      input.fail("it does not lie where " + first.file.path.string() +
                 " does; resample it, or give 'spacing' and 'origin' for both");
    }
  }
}

}  // namespace

std::string counts_text(const volume_io::GridShape& shape) {
  return volume_io::sizes_text(std::array<std::uint64_t, 3>{shape[0], shape[1], shape[2]});
}

GridShape read_grid_shape(const Node& node) {
  if (node.kind != Node::Kind::list || node.children.size() != 3)
    node.fail_expecting("three counts, [nx, ny, nz]");
  const keys::Type& type = keys::voxels()["shape"].type.item();
  GridShape shape{};
  double count = 1;
  for (int axis = 0; axis < 3; ++axis) {
    shape[axis] =
        static_cast<std::uint32_t>(read_count(node.children[axis], type.least, type.most));
    count *= shape[axis];
  }
  if (count > max_voxels) {
    node.fail(counts_text(shape) + " voxels would need " +
              format_bytes(count * memory_bytes_per_voxel) + " of memory; the limit is " +
              std::to_string(max_voxels) + " voxels");
  }
  return shape;
}

std::string shape_text(const GridShape& shape) {
  return "[" + std::to_string(shape[0]) + ", " + std::to_string(shape[1]) + ", " +
         std::to_string(shape[2]) + "]";
}

std::string axes_text(const Axes& axes) {
  return "[" + list_text(axes[0]) + ", " + list_text(axes[1]) + ", " + list_text(axes[2]) + "]";
}

GridShape open_grid_files(std::vector<GridFile>& files, const Fields& fields,
                          std::optional<GridShape> shape, Context& context) {
  for (const bool raw : {false, true}) {  // A raw file can take its shape from any other.
    for (GridFile& input : files) {
      if ((input.file.format() == volume_io::Format::raw) != raw) continue;
      const auto [own, placement, doubts] =
          context.remembered(*input.node, [&] { return open_grid_file(input, fields, shape); });
      input.placement = placement;
      if (shape && own != *shape) {
        const bool mirrored = own == GridShape{(*shape)[2], (*shape)[1], (*shape)[0]};
        input.fail("it has " + counts_text(own) + " voxels along x, y and z" +
                   (input.resampling() ? " once its shear is resampled" : "") +
                   ", but the grid has " + counts_text(*shape) +
                   (mirrored ? "; check its 'order'" : ""));
      }
      shape = own;
      for (const auto& [cause, settled_by] : doubts) {
        if (settled_by.empty() || !fields.find(settled_by)) input.warn(context, cause);
      }
      warn_of_shear(input, own, context);
      if (input.resampling()) input.file.resample = true;  // A resolved scenario has an `origin`.
    }
  }
  warn_of_bare_arrays(files, context);
  return *shape;
}

void place_grid(VoxelGrid& grid, const Fields& fields, const std::vector<GridFile>& files,
                const LengthUnit& unit, Context& context) {
  const Node* origin = fields.find("origin");
  const Node* axes = fields.find("axes");
  if (const Node* spacing = fields.find("spacing")) grid.spacing = read_spacing(*spacing, unit);
  if (axes) grid.axes = read_grid_axes(*axes);
  const GridFile* first = nullptr;
  for (const GridFile& input : files) {
    if (!input.placement) continue;
    if (first) {
      VoxelGrid own = grid;
      place_as(input, fields, unit, own);
      check_coincide(input, own, *first, grid);
    } else {
      place_as(input, fields, unit, grid);
      first = &input;
    }
    if (origin && !axes && input.placement->axes != world_axes) {
      input.warn(context, "its tilt of " + degrees_text(volume_io::tilt_of(input.placement->axes)) +
                              " is dropped because 'origin' is given; leave 'origin' out to keep "
                              "its place in the world, or give 'axes'");
    }
  }
}

}  // namespace mcsim::scenario_io
