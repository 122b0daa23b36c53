// An input is a byte that chooses a use of an array, and then what its file is made of. Files with
// checksums or compression are put together here, so that mutations get past their libraries.
#include "core/io/hdf5/hdf5.hpp"
#include "core/io/scenario_file.hpp"
#include "tests/core/io/files/array_files.hpp"
#include "tests/core/io/hdf5/scratch_folder.hpp"
#include "tests/fuzz/exercise.hpp"
#include "tests/fuzz/hdf5_edits.hpp"
#include "tests/fuzz/target.hpp"

namespace mcsim::fuzz {
namespace {

namespace fs = std::filesystem;

void write_gzip(const fs::path& file, std::string_view bytes) {
  test::write_file(file, test::packed(bytes, "gzip"));
}

/// Of a header and its values.
void write_pair(const fs::path& file, std::string_view bytes) {
  Choices parts(bytes);
  test::write_file(fs::path(file).replace_extension(".hdr"), parts.take(348));
  test::write_file(file, parts.rest());
}

/// Of a header, and after its last line the values, which are deflated here.
void write_deflated_metaimage(const fs::path& file, std::string_view bytes) {
  const std::size_t size = bytes.rfind('\n') + 1;
  test::write_file(file,
                   std::string(bytes.substr(0, size)) + test::packed(bytes.substr(size), "zlib"));
}

/// Of a header, a palette of two entries, and rows.
void write_png(const fs::path& file, std::string_view bytes) {
  Choices parts(bytes);
  const std::string_view header = parts.take(13);
  const std::string palette = test::png_chunk("PLTE", parts.take(6));
  test::write_file(file, test::png_file(header, palette, parts.rest()));
}

void write_edited_volume(const fs::path& file, std::string_view edits) {
  {
    const h5::Handle root = h5::create_file(file);
    const std::vector<int> labels{1, 2, 0, 1, 1, 1, 2, 2, 1, 0, 1, 2};
    h5::write_whole(h5::create_dataset(h5::create_group(root, "head"), "labels", H5T_STD_I16BE,
                                       {3, 2, 2}, {.chunk = {2, 1, 2}}),
                    H5T_NATIVE_INT, labels.data());
    h5::write_small(root, "row", H5T_NATIVE_INT, {12}, labels.data());
  }
  edit_hdf5(file, Choices(edits));
}

/// A multigroup library in OpenMC's format.
void write_edited_library(const fs::path& file, std::string_view edits) {
  {
    const h5::Handle root = h5::create_file(file), material = h5::create_group(root, "m");
    h5::set_number(root, "energy_groups", 2);
    h5::set_number(material, "order", 1);
    h5::set_number(material, "fissionable", 1);
    h5::set_text(material, "representation", "isotropic");
    h5::set_text(material, "scatter_format", "legendre");
    h5::set_text(material, "scatter_shape", "[G][G'][Order]");
    const h5::Handle data = h5::create_group(material, "294K");
    h5::create_group(data, "scatter_data");
    for (const auto& [name, values] : std::vector<std::pair<std::string, std::vector<double>>>{
             {"total", {1, 2}},
             {"absorption", {0.25, 1}},
             {"fission", {0.1, 0.5}},
             {"nu-fission", {0.25, 1.25}},
             {"chi", {1, 0}},
             {"scatter_data/g_min", {1, 2}},
             {"scatter_data/g_max", {2, 2}},
             {"scatter_data/multiplicity_matrix", {1, 1, 1}},
             {"scatter_data/scatter_matrix", {0.5, 0.1, 0.25, 0, 1, 0.2}}}) {
      h5::write_small(data, name, H5T_NATIVE_DOUBLE, {values.size()}, values.data());
    }
  }
  edit_hdf5(file, Choices(edits));
}

struct ArrayUse {
  std::string file;
  void (*write)(const fs::path&, std::string_view);
  std::string keys;  ///< `@` stands for the file.
  std::string sample;
};

std::vector<ArrayUse> array_uses() {
  using namespace std::string_literals;
  const std::string grid = "materials: {a: {mua: 1}, b: {}}\ngeometry: {voxels: {";
  const std::string labels = grid + "labels: {1: a, 2: b}, file: @}}\nsource: {snap: true}";
  const std::string map = grid + "fill: a, maps: {mus: {path: @, order: zyx}}}}";
  const std::string raw = grid + "shape: [2, 1, 2], fill: a, maps: {n: {path: @, type: float32}}}}";
  const std::string layer = "geometry: {layers: [{material: m, thickness: 1}]}\n";
  const std::string image =
      layer + "materials: {m: {}}\nsource: {type: pattern, size: [1, 1], image: @}";
  const std::string library = layer + "particle: neutron\nmaterials: {m: {library: @}}";

  const std::vector<float> values{1, 2, 2, 1};
  const std::string floats = test::bytes_of(values);
  const std::string mgh = test::mgh_file(
      {2, 1, 2}, {1, 2, 3, -0.8F, 0.6F, 0, 0, 0, -1, 0.6F, 0.8F, 0, 4, 5, 6}, values);
  const std::string meta =
      "NDims = 3\nDimSize = 2 1 2\nElementType = MET_FLOAT\nElementSpacing = 1 2 3\n"
      "Offset = 4 5 6\nTransformMatrix = 1 0 0 0 1 0 0 0.6 0.8\n";
  const std::string local = "ElementDataFile = LOCAL\n" + floats;
  std::vector<ArrayUse> uses{
      {"v.raw", test::write_file, raw, floats},
      {"v.npy", test::write_file, labels, test::npy(">i2", "2, 1, 1", "\0\1\0\2"s)},
      {"v.npy", test::write_file, map, test::npy("<f4", "2, 1, 2", floats, true)},
      {"v.npy", test::write_file, image, test::npy("|u1", "2, 3", "\1\2\3\4\5\6")},
      {"v.mgh", test::write_file, labels, mgh},
      {"v.mgz", write_gzip, labels, mgh},
      {"v.mha", test::write_file, labels, meta + "HeaderSize = -1\n" + local},
      {"v.mha", write_deflated_metaimage, labels, meta + "CompressedData = True\n" + local},
      {"v.h5", write_edited_volume, labels, ""},
      {"v.h5", write_edited_volume, map, ""},
      {"v.h5", write_edited_library, library, ""}};
  if (MCSIM_HAS_NIFTI) {
    test::NiftiFile nifti({2, 1, 2}, values);
    uses.push_back({"v.nii.gz", write_gzip, labels, nifti.qform({1, 0, 0, 0, 9, 0}).bytes});
    nifti.sform({0, 0, -1, 4, -2, 0, 0, 8, 0, 3, 0, 0}).scale(1, 0);
    uses.push_back({"v.nii", test::write_file, labels, nifti.bytes});
    for (const bool is_analyze : {false, true})
      uses.push_back({"v.img", write_pair, labels, nifti.pair_header(is_analyze) + floats});
  }
  if (MCSIM_HAS_PNG) {
    uses.push_back({"v.png", write_png, image, test::png_header(2, 1, 8, 3) + "111222\0\0\1"s});
  }
  return uses;
}

std::vector<std::string> volume_seeds() {
  std::vector<std::string> seeds;
  for (const ArrayUse& use : array_uses()) {
    seeds.push_back(static_cast<char>(seeds.size()) + use.sample);
  }
  return seeds;
}

void read_array(std::string_view input, const fs::path& folder) {
  static const std::vector<ArrayUse> uses = array_uses();
  Choices choices(input);
  const ArrayUse& use = choices.among(uses);
  use.write(folder / use.file, choices.rest());
  std::string text = "histories: 10\n" + use.keys;
  exercise(parse_scenario(text.replace(text.find('@'), 1, use.file), folder / "in.yaml"));
}

}  // namespace

const Target volume_target{"volume", volume_seeds, read_array};

}  // namespace mcsim::fuzz
