#include "core/io/import/mcx/volume.hpp"

#include "core/io/import/mcx/media.hpp"
#include "core/io/import/mcx/patterns.hpp"
#include "core/io/import/mcx/shapes.hpp"
#include "core/io/import/mcx/text_input.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim::mcx {
namespace {

/// The file has x fastest.
VolumeData read_raw_volume(const Value& file_name, const Value& root) {
  const MediaFormat& format = media_format(root);
  VolumeData volume = blank_volume(root.require("Domain").require("Dim"));
  const Array array = read_raw_array(file_name, element_type(format.type, root),
                                     volume.labels.size() * format.count);
  decode_voxels(root, array, false, file_name, volume);
  return volume;
}

/// The array has z fastest. A voxel's numbers lie along a fourth axis, or are packed into wider
/// ones.
VolumeData read_embedded_volume(const Value& object, const Value& root) {
  const MediaFormat& format = media_format(root);
  const Value sizes = object.require("_ArraySize_");
  const bool has_fourth = sizes.is_list() && sizes.items().size() == 4;
  const std::uint64_t count = has_fourth ? sizes.items()[3].whole_number(1, 16) : 1;
  VolumeData volume = blank_volume(sizes, has_fourth);
  Array array = read_embedded_array(object, volume.labels.size() * count);
  if (count != format.count) {
    const ElementType& type = element_type(format.type, root);
    const std::optional<Value> plain = object.find("_ArrayData_");
    if (count * array.type.bytes != format.count * type.bytes || (plain && !plain->is_text())) {
      sizes.fail("each voxel of the MediaFormat '" + std::string(format.name) + "' has " +
                 std::to_string(format.count) + " " + std::string(format.type) +
                 ", along a fourth axis");
    }
    array.type = type;
  }
  decode_voxels(root, array, true, object, volume);
  return volume;
}

VolumeData read_shapes(const Value& shapes, const Value& root) {
  if (!shapes.is_list()) return read_embedded_volume(shapes, root);
  if (media_format(root).kind != MediaFormat::Kind::labels)
    shapes.fail("a list of shapes gives labels, so MediaFormat must be byte, short or integer");
  return paint_shapes(shapes, root.find_in("Domain", "Dim"), first_corner(root));
}

/// `name` is such as "pattern_2".
VolumeData read_pattern_volume(const Value& root, const std::string& name) {
  const Value source = root.require("Optode").require("Source"), sizes = source.require("Param1");
  std::vector<double> counts = sizes.all_numbers();
  counts.resize(3);
  VolumeData volume{pattern_shape({counts[0], counts[1], counts[2]}, sizes), {}};
  const Patterns patterns(source, volume.shape);
  for (std::size_t number = 0; number < patterns.count(); ++number) {
    if (name != pattern_name(number)) continue;
    const std::vector<double> pixels = patterns.pixels(number);
    volume.arrays[name].assign(pixels.begin(), pixels.end());
  }
  return volume;
}

}  // namespace

std::string pattern_name(std::size_t number) { return "pattern_" + std::to_string(number + 1); }

double first_corner(const Value& root) {
  return root.flag_in("Domain", "OriginType", false) ? 0 : 1;
}

VolumeData read_volume(const Value& root) {
  const std::optional<Value> shapes = root.find("Shapes");
  const std::optional<Value> file_name = root.find_in("Domain", "VolumeFile");
  if (shapes && file_name) file_name->fail("give either this or Shapes, not both");
  if (shapes) return read_shapes(*shapes, root);
  if (!file_name) root.fail("there is no volume: give Shapes or Domain.VolumeFile");
  const std::filesystem::path file = file_name->file();
  if (std::error_code error; !std::filesystem::exists(file, error) && !error) {
    file_name->fail("cannot read " + file.string() +
                    ": there is no such file. MCX looks in the folder that it runs in, and mcsim "
                    "beside the input, so copy it there, or first run the script that makes it");
  }
  if (file_name->word().find(".json") == std::string::npos)
    return read_raw_volume(*file_name, root);
  Document other(file, file_name->where());
  return read_shapes(other.root().require("Shapes"), root);
}

}  // namespace mcsim::mcx

namespace mcsim {

VolumeData read_mcx_volume(const std::filesystem::path& file, const std::string& array) {
  mcx::Document document = mcx::open_input(file);
  VolumeData volume = array.starts_with("pattern")
                          ? mcx::read_pattern_volume(document.root(), array)
                          : mcx::read_volume(document.root());
  if (!array.empty() && !volume.arrays.contains(array))
    throw InputError(file.string(), "it has no array '" + array + "'");
  const std::optional<mcx::Value> unit = document.root().find_in("Domain", "LengthUnit");
  const std::optional<mcx::Value> step = document.root().find_in("Domain", "Step");
  volume.states_spacing = (unit && unit->number() != 1) || (step && step->triple()[0] != 1);
  return volume;
}

}  // namespace mcsim
