#include "core/io/yaml/grid_files.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/io/arrays/voxel_values.hpp"
#include "core/io/yaml/geometry.hpp"
#include "core/scenario/key_binding.hpp"
#include "core/setup/footprint.hpp"

namespace mcsim::scenario_io {
namespace {

using volume_io::Format;
using volume_io::VolumeFile;

keys::Type dataset_name() {
  keys::Type type = keys::path();
  type.noun = "the name of an HDF5 dataset";
  return type;
}

/// These rows of the table of keys are here because core/scenario cannot see VolumeFile.
const keys::Section& volume_file_keys() {
  using keys::key;
  static const keys::Section rows(
      "volume_file", "Volume file",
      {keys::custom("path", keys::path(),
                    "The volume file. It can be NIfTI, Analyze, MGH, MetaImage, a folder of DICOM "
                    "slices, `.npy`, HDF5, an MCX input, or raw values.")
           .required(),
       key<&VolumeFile::dataset>("dataset", dataset_name(), "The array to read from an HDF5 file.")
           .by_default("the file's only array of three axes"),
       key<&VolumeFile::series>("series", keys::text("a number, description or UID"),
                                "The series to read from a folder of DICOM slices.")
           .by_default("`only`, which stands for the folder's only series"),
       key<&VolumeFile::array>("array", keys::text("the name of an array"),
                               "The array to read from an MCX input. It can be `mua`, `mus`, `g` "
                               "or `n` of a continuous medium, `cut_labels`, `cut_x`, `cut_y`, "
                               "`cut_z`, or a pattern such as `pattern_1`.")
           .by_default("the input's labels"),
       key<&VolumeFile::type>("type", keys::word<volume_io::ElementType>(),
                              "The type of the values in a raw file.")
           .first_by_default(),
       key<&VolumeFile::order>("order", keys::word<volume_io::AxisOrder>(),
                               "The order of the axes of an array in a `.npy` or HDF5 file. "
                               "mcsim's own results are `zyx`.")
           .first_by_default(),
       key<&VolumeFile::resample>("resample", keys::flag(),
                                  "Whether a sheared volume, such as a CT scan with a tilted "
                                  "gantry, is resampled onto a grid with right angles.")
           .by_default("`true`, unless the grid has an `origin`")});
  return rows;
}

bool has_order(Format format) { return format == Format::npy || format == Format::hdf5; }

bool has_affine(Format format) {
  return format == Format::nifti || format == Format::mgh || format == Format::metaimage ||
         format == Format::dicom;
}

std::filesystem::path header_or_itself(const Node& node, const std::filesystem::path& path) {
  return reading_file(node, [&] { return volume_io::pair_header(path).value_or(path); });
}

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

/// How far a value may be from its label. A program that saves floats as scaled integers misses by
/// up to half a step, and arithmetic in floats by a little.
double label_tolerance(const volume_io::StoredArray& array) {
  const bool is_scaled = array.slope != 1 || array.intercept != 0;
  const bool has_steps = is_scaled && array.type < volume_io::ElementType::float32;
  return 1e-4 + (has_steps ? std::min(0.51 * std::abs(array.slope), 0.25) : 0);
}

}  // namespace

const keys::Type& volume_file_type() {
  static const keys::Type type =
      keys::shared("volume", keys::either({keys::path(), keys::section(volume_file_keys())}));
  return type;
}

VolumeFile read_volume_file(const Node& node, const Scenario& scenario,
                            const std::filesystem::path& folder) {
  VolumeFile file;
  if (node.kind != Node::Kind::map) {
    file.path = header_or_itself(node, read_path(node, folder));
    return file;
  }
  const Fields fields(node, volume_file_keys());
  file.path = read_path(fields.require("path"), folder);
  fields.read_first("dataset", file, scenario);
  fields.read_first("series", file, scenario);
  if (const Node* type = fields.find("type")) {
    if (file.format() != Format::raw)
      type->fail("'type' is only for raw files; this one states its own");
  } else if (file.dataset.empty()) {
    file.path = header_or_itself(node, file.path);
  }
  if (const Node* array = fields.find("array"); array && file.format() != Format::mcx)
    array->fail("'array' is only for MCX inputs; an HDF5 file has a 'dataset'");
  if (const Node* resample = fields.find("resample"); resample && !has_affine(file.format()))
    resample->fail(
        "'resample' is only for NIfTI, MGH, MetaImage and DICOM files, which can be sheared");
  if (const Node* order = fields.find("order"); order && !has_order(file.format())) {
    order->fail(
        "'order' is only for .npy and HDF5 files; a raw file has x fastest, and the others state "
        "their own");
  }
  fields.read_plain(file, scenario);
  return file;
}

std::string volume_file_text(const VolumeFile& file, const Scenario& scenario) {
  MapWriter out(volume_file_keys(), file, scenario);
  out.put("path", yaml_string(file.path.string()));
  // A result must still open when the folder has gone.
  if (file.format() == Format::dicom && file.series.empty())
    out.put("series", std::string(volume_io::only_series));
  if (file.format() == Format::raw)
    out.put("type", std::string(word_for(file.type.value_or(volume_io::ElementType{}))));
  if (has_order(file.format()))
    out.put("order", std::string(word_for(file.order.value_or(volume_io::AxisOrder{}))));
  return out.flow();
}

std::string counts_text(const volume_io::GridShape& shape) {
  return volume_io::sizes_text(std::array<std::uint64_t, 3>{shape[0], shape[1], shape[2]});
}

std::string voxel_text(const std::array<std::int64_t, 3>& voxel) {
  return "voxel [" + std::to_string(voxel[0]) + ", " + std::to_string(voxel[1]) + ", " +
         std::to_string(voxel[2]) + "]";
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

std::vector<std::uint16_t> read_cells(const GridFile& input, const Labels& labels,
                                      const std::function<std::uint16_t(std::int64_t)>& cell_for) {
  // A table for the usual labels, since a search for each voxel would take most of the time.
  constexpr int unnamed = -1, table_size = 65'536;
  std::vector<int> table(table_size, unnamed);
  table[0] = 0;
  for (const auto& [label, material] : labels) {
    if (label >= 0 && label < table_size) table[label] = cell_of(material);
  }
  const double tolerance = label_tolerance(input.volume.array);
  const auto search = [&](double value, const std::array<std::int64_t, 3>& voxel) {
    if (std::abs(value) > largest_label || std::abs(value - std::round(value)) > tolerance) {
      throw InputError(input.file.path.string(),
                       voxel_text(voxel) + " holds " + number_text(value) +
                           ", but labels are whole numbers; values of a property go under 'maps'");
    }
    const auto label = static_cast<std::int64_t>(std::round(value));
    const auto found = labels.find(label);
    if (found != labels.end()) return cell_of(found->second);
    if (cell_for) {
      if (label >= 0 && label < table_size) table[label] = cell_for(label);
      return cell_for(label);
    }
    throw InputError(input.file.path.string(), "the label " + std::to_string(label) + " of " +
                                                   voxel_text(voxel) +
                                                   " has no material; add it to 'labels'");
  };
  auto cells = volume_io::read_voxels<std::uint16_t>(
      input.volume, [&](double value, auto where) -> std::uint16_t {
        if (const double above = value + tolerance; above >= 0 && above < table_size) {
          const int label = static_cast<int>(above);
          if (value - label <= tolerance && table[label] != unnamed) return table[label];
        }
        return std::isnan(value) ? 0 : search(value, where());
      });
  return input.resampling() ? input.resampling()->apply<std::uint16_t>(cells, 0) : std::move(cells);
}

std::vector<float> read_values(const GridFile& input, std::string_view name, const Range& range,
                               std::optional<float> around) {
  // A file of floats cannot hold the ends exactly.
  const double least = std::min<double>(range.least, static_cast<float>(range.least));
  auto values = volume_io::read_voxels<float>(input.volume, [&](double value, auto where) {
    if ((value >= least && value <= range.most) || std::isnan(value))
      return static_cast<float>(value);
    throw InputError(input.file.path.string(),
                     voxel_text(where()) + " holds " + number_text(value) + ", but " +
                         std::string(name) + " must be from " + number_text(range.least) + " to " +
                         number_text(range.most));
  });
  return input.resampling() ? input.resampling()->apply<float>(values, around) : std::move(values);
}

MapValues read_map(const GridFile& input) {
  const auto particle = static_cast<Particle>(std::countr_zero(input.property->particles));
  const std::string_view name = input.property->name;
  const std::string_view like =
      name == "blood" ? "saturation" : (name == "fluorophore" ? "mua" : name);
  const keys::Type& type = keys::material(particle)[like].type;
  const Range range = (type.parts.empty() ? type : type.parts.front()).range;
  MapValues map{read_values(input, name, range, std::nullopt), {}};
  if (std::ranges::none_of(map.values, [](float value) { return std::isnan(value); })) return map;
  const float stand_in = input.property->name == "n" ? 1 : 0;
  map.is_missing.reserve(map.values.size());
  for (float& value : map.values) {
    map.is_missing.push_back(std::isnan(value));
    if (std::isnan(value)) value = stand_in;
  }
  return map;
}

void check_map_covers(const GridFile& input, const MapValues& map, const VoxelGrid& grid) {
  const std::int64_t row = grid.shape[0], plane = row * grid.shape[1];
  for (std::int64_t voxel = 0; voxel < std::ssize(map.is_missing); ++voxel) {
    if (!map.is_missing[voxel] || (*grid.cells.values)[voxel] == 0) continue;
    input.fail(voxel_text({voxel % row, voxel % plane / row, voxel / plane}) +
               " holds nan, which only a voxel of the surroundings may");
  }
}

}  // namespace mcsim::scenario_io
