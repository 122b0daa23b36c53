#include "core/io/scenario/files.hpp"

#include <algorithm>

#include "core/io/scenario/maps.hpp"
#include "core/model/words.hpp"

namespace mcsim::scenario_io {
namespace {

using volume_io::Format;

bool has_order(Format format) { return format == Format::npy || format == Format::hdf5; }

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
    file.path = read_path(node, folder);
    return file;
  }
  const Fields fields(node, {"path", "dataset", "type", "order"});
  file.path = read_path(fields.require("path"), folder);
  if (const Node* dataset = fields.find("dataset"))
    file.dataset = read_text(*dataset, "the name of an HDF5 dataset");
  if (const Node* type = fields.find("type")) {
    if (file.format() != Format::raw)
      type->fail("'type' is only for raw files; this one states its own");
    file.type = read_enum<volume_io::ElementType>(*type);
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
  if (file.format() == Format::raw) text.append(", type: ").append(word_for(file.type));
  if (has_order(file.format())) text.append(", order: ").append(word_for(file.order));
  return text + "}";
}

}  // namespace mcsim::scenario_io
