#include "core/io/import/mcx/volume.hpp"

#include <cmath>

#include "core/io/import/mcx/array.hpp"
#include "core/io/import/mcx/shapes.hpp"

namespace mcsim::mcx {
namespace {

std::optional<Value> find_in_domain(const Value& root, std::string_view key) {
  const std::optional<Value> domain = root.find("Domain");
  return domain ? domain->find(key) : std::nullopt;
}

const ElementType& label_type(const Value& root) {
  const std::optional<Value> format = find_in_domain(root, "MediaFormat");
  const std::string name = format ? format->word() : "byte";
  if (name == "byte") return element_type("uint8", root);
  if (name == "short") return element_type("uint16", root);
  if (name == "integer") return element_type("uint32", root);
  format->fail("the format '" + name + "' is not supported; byte, short and integer labels are");
}

std::uint16_t to_label(double value, const Value& where) {
  if (!(value >= 0 && value <= max_label) || value != std::floor(value)) {
    where.fail("the volume holds " + std::to_string(value) +
               ", and labels are whole numbers from 0 to " + std::to_string(max_label));
  }
  return static_cast<std::uint16_t>(value);
}

/// The file has x fastest.
VolumeData read_raw_volume(const Value& file_name, const Value& sizes, const ElementType& type) {
  VolumeData volume = blank_volume(sizes);
  const Array array = read_raw_array(file_name, type, volume.labels.size());
  for (std::size_t voxel = 0; voxel < volume.labels.size(); ++voxel) {
    volume.labels[voxel] = to_label(array[voxel], file_name);
  }
  return volume;
}

/// The array has z fastest.
VolumeData read_embedded_volume(const Value& object) {
  VolumeData volume = blank_volume(object.require("_ArraySize_"));
  const Array array = read_embedded_array(object, volume.labels.size());
  const auto [nx, ny, nz] = volume.shape;
  for (std::size_t y = 0; y < ny; ++y) {
    for (std::size_t z = 0; z < nz; ++z) {
      for (std::size_t x = 0; x < nx; ++x) {
        volume.labels[(z * ny + y) * nx + x] = to_label(array[(x * ny + y) * nz + z], object);
      }
    }
  }
  return volume;
}

VolumeData read_shapes(const Value& shapes, const Value& root) {
  const std::optional<Value> sizes = find_in_domain(root, "Dim");
  return shapes.is_list() ? paint_shapes(shapes, sizes, first_corner(root))
                          : read_embedded_volume(shapes);
}

}  // namespace

double first_corner(const Value& root) {
  const std::optional<Value> domain = root.find("Domain");
  return domain && domain->flag("OriginType", false) ? 0 : 1;
}

VolumeData read_volume(const Value& root) {
  const ElementType& type = label_type(root);
  const std::optional<Value> shapes = root.find("Shapes");
  const std::optional<Value> file_name = find_in_domain(root, "VolumeFile");
  if (shapes && file_name) file_name->fail("give either this or Shapes, not both");
  if (shapes) return read_shapes(*shapes, root);
  if (!file_name) root.fail("there is no volume: give Shapes or Domain.VolumeFile");
  if (file_name->word().find(".json") == std::string::npos) {
    return read_raw_volume(*file_name, root.require("Domain").require("Dim"), type);
  }
  Document other(file_name->file(), file_name->where());
  return read_shapes(other.root().require("Shapes"), root);
}

}  // namespace mcsim::mcx

namespace mcsim {

VolumeData read_mcx_volume(const std::filesystem::path& file) {
  mcx::Document document(file, file.string());
  VolumeData volume = mcx::read_volume(document.root());
  const std::optional<mcx::Value> unit = mcx::find_in_domain(document.root(), "LengthUnit");
  const std::optional<mcx::Value> step = mcx::find_in_domain(document.root(), "Step");
  volume.states_spacing = (unit && unit->number() != 1) || (step && step->triple()[0] != 1);
  return volume;
}

}  // namespace mcsim
