// A key that names a volume file, by its path alone or with keys that say how to read it.
#include "core/io/yaml/grid_files.hpp"
#include "core/scenario/key_binding.hpp"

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

}  // namespace mcsim::scenario_io
