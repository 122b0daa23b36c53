#include "core/io/yaml/files.hpp"

#include <algorithm>

#include "core/io/yaml/maps.hpp"
#include "core/scenario/words.hpp"

namespace mcsim::scenario_io {
namespace {

using volume_io::Format;

bool has_order(Format format) { return format == Format::npy || format == Format::hdf5; }

bool has_affine(Format format) {
  return format == Format::nifti || format == Format::mgh || format == Format::metaimage;
}

std::filesystem::path header_or_itself(const Node& node, const std::filesystem::path& path) {
  return reading_file(node, [&] { return volume_io::pair_header(path).value_or(path); });
}

const std::string& read_text(const Node& node, const std::string& expected) {
  const std::string& text = node.scalar(expected);
  if (text.empty()) node.fail_expecting(expected);
  if (std::ranges::any_of(text, is_control)) {
    node.fail(node.label() +
              " holds a control character; a backslash needs single quotes, not double");
  }
  return text;
}

}  // namespace

std::filesystem::path read_path(const Node& node, const std::filesystem::path& folder) {
  std::filesystem::path path;
  // ".." stays, because it may follow a link.
  for (const auto& part :
       std::filesystem::absolute(folder / read_text(node, "the path of a file"))) {
    if (part != ".") path /= part;
  }
  return path;
}

volume_io::VolumeFile read_volume_file(const Node& node, const std::filesystem::path& folder) {
  volume_io::VolumeFile file;
  if (node.kind != Node::Kind::map) {
    file.path = header_or_itself(node, read_path(node, folder));
    return file;
  }
  const Fields fields(node, {"path", "dataset", "type", "order", "resample"});
  file.path = read_path(fields.require("path"), folder);
  if (const Node* dataset = fields.find("dataset"))
    file.dataset = read_text(*dataset, "the name of an HDF5 dataset");
  if (const Node* type = fields.find("type")) {
    if (file.format() != Format::raw)
      type->fail("'type' is only for raw files; this one states its own");
    file.type = read_enum<volume_io::ElementType>(*type);
  } else if (file.dataset.empty()) {
    file.path = header_or_itself(node, file.path);
  }
  if (const Node* resample = fields.find("resample")) {
    if (!has_affine(file.format()))
      resample->fail("'resample' is only for NIfTI, MGH and MetaImage files, which can be sheared");
    file.resample = read_flag(*resample);
  }
  if (const Node* order = fields.find("order")) {
    if (!has_order(file.format())) {
      order->fail(
          "'order' is only for .npy and HDF5 files; a raw file has x fastest, and the others state "
          "their own");
    }
    file.order = read_enum<volume_io::AxisOrder>(*order);
  }
  return file;
}

std::string volume_file_text(const volume_io::VolumeFile& file) {
  std::string text = "{path: " + yaml_string(file.path.string());
  if (!file.dataset.empty()) text += ", dataset: " + yaml_string(file.dataset);
  if (file.format() == Format::raw)
    text.append(", type: ").append(word_for(file.type.value_or(volume_io::ElementType::uint8)));
  if (has_order(file.format()))
    text.append(", order: ").append(word_for(file.order.value_or(volume_io::AxisOrder::xyz)));
  if (file.resample) text.append(", resample: ").append(*file.resample ? "true" : "false");
  return text + "}";
}

}  // namespace mcsim::scenario_io
