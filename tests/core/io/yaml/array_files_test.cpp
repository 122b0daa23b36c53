// Volumes from bare arrays: raw values, .npy and HDF5 files, and MCX inputs.
#include <hdf5.h>

#include <cmath>
#include <numeric>

#include "tests/core/io/yaml/files.hpp"

namespace mcsim::test {
namespace {

using namespace std::string_literals;

TEST_F(Files, RawHasXFastestAndAnExactSize) {
  write("it's.bin", bytes_of(numbered("xyz")));
  EXPECT_TRUE(is_in_order("{path: it's.bin, type: float32}", "shape: [35, 5, 37], "));
  write("v.raw", "\1\0\2\1"s);
  const std::string keys = "file: v.raw, labels: {1: b, 2: null}";
  EXPECT_EQ(cells(keys + ", shape: [4, 1, 1]"), (std::vector<std::uint16_t>{2, 0, 0, 2}));
  EXPECT_TRUE(grid_refused(keys, "needs 'shape'"));
  EXPECT_TRUE(grid_refused(keys + ", shape: [5, 1, 1]",
                           "truncated: 5 x 1 x 1 values of uint8 take 5 bytes, and it holds 4"));
  EXPECT_TRUE(grid_refused(keys + ", shape: [3, 1, 1]", "too long"));
  EXPECT_TRUE(grid_refused("file: {path: v.raw, order: zyx}", "only for .npy and HDF5"));
  EXPECT_TRUE(grid_refused("file: absent.nii", "No such file"));
}

TEST_F(Files, NpyIsIndexedXyzInEitherMemoryOrder) {
  write("c.npy", npy("<f4", "35, 5, 37", bytes_of(numbered("zyx"))));
  write("f.NPY", npy("<f4", "35, 5, 37", bytes_of(numbered("xyz")), true));
  write("zyx.npy", npy("<f4", "37, 5, 35", bytes_of(numbered("xyz"))));
  EXPECT_TRUE(is_in_order("c.npy"));
  EXPECT_TRUE(is_in_order("f.NPY"));
  EXPECT_TRUE(is_in_order("{path: zyx.npy, order: zyx}"));
  EXPECT_TRUE(grid_refused("fill: a, maps: {mua: c.npy, mus: zyx.npy}", "check its 'order'"));
}

TEST_F(Files, DamagedNpyIsRefused) {
  const auto npy_refused = [&](const std::string& bytes, const std::string& cause) {
    write("v.npy", bytes);
    return grid_refused("file: v.npy", cause);
  };
  EXPECT_TRUE(npy_refused("1,2,3\n", "not a .npy"));
  EXPECT_TRUE(npy_refused(npy("|u1", "1, 1, 2", "").substr(0, 30), "header"));
  EXPECT_TRUE(npy_refused(npy("|u1", "1, 1, 2", "a"), "truncated"));
  EXPECT_TRUE(npy_refused(npy("|u1", "4294967296, 4294967296, 1", ""), "truncated"));
  EXPECT_TRUE(npy_refused(npy("|u1", "1, 2", "ab"), "three axes"));
  EXPECT_TRUE(npy_refused(npy("|u1", "1, 0, 2", ""), "empty"));
  EXPECT_TRUE(npy_refused(npy("<c8", "1, 1, 1", "12345678"), "must be integers"));
}

TEST_F(Files, LabelsAreAnyWholeNumbers) {
  write("v.npy", npy("<f8", "2, 1, 2", bytes_of<double>({0, -1000, 70000, 1})));
  const std::string keys = "file: v.npy, labels: {-1000: a, 1: b";
  EXPECT_EQ(cells(keys + ", 70000: air, 0: clear}"), (std::vector<std::uint16_t>{3, 4, 1, 2}));
  EXPECT_EQ(
      cells(keys +
            ", 70000: air}, paint: [{box: {min: [1, 0, 0], max: [2, 1, 2]}, material: clear}]"),
      (std::vector<std::uint16_t>{0, 3, 1, 3}));
  EXPECT_TRUE(grid_refused(keys + "}", "label 70000 of voxel [1, 0, 0] has no material"));
  write("v.npy", npy(">i2", "1, 1, 1", "\0\1"s));
  EXPECT_EQ(cells(keys + "}"), std::vector<std::uint16_t>{2});
  write("v.npy", npy("<f4", "1, 1, 2", bytes_of<float>({1, 1.5})));
  EXPECT_TRUE(grid_refused(keys + "}", "voxel [0, 0, 1] holds 1.5"));
}

TEST_F(Files, MapsAreChecked) {
  write("m.npy", npy("<f4", "1, 2, 1", bytes_of<float>({0.5, 2})));
  write("nan.npy", npy("<f4", "1, 2, 1", bytes_of<float>({NAN, 0})));
  write("zero.npy", npy("|u1", "1, 2, 1", "\0\0"s));
  write("v.raw", "\1\0"s);
  EXPECT_EQ(*grid("file: v.raw, labels: {1: a}, maps: {n: m.npy}").maps.n.values,
            (std::vector<float>{0.5, 2}));
  EXPECT_TRUE(grid_refused("fill: a, maps: {g: m.npy}", "voxel [0, 1, 0] holds 2, but g must be"));
  EXPECT_TRUE(grid_refused("fill: a, maps: {mua: nan.npy}", "holds nan"));
  write("masked.npy", npy("<f4", "1, 2, 1", bytes_of<float>({1.5, NAN})));
  EXPECT_EQ(*grid("file: v.raw, labels: {1: a}, maps: {n: masked.npy}").maps.n.values,
            (std::vector<float>{1.5, 1}));
  EXPECT_TRUE(grid_refused("fill: air, maps: {g: zero.npy}", "'air' has another"));
  EXPECT_TRUE(refuses(world("voxels: {fill: a, maps: {mua: zero.npy}}, boundaries: {all: mirror}"),
                      geometry_line, "never end"));
}

TEST_F(Files, Hdf5DatasetsAreFoundAndReadByChunks) {
  const auto add = [&](hid_t file, const char* name, std::array<hsize_t, 3> dims,
                       const std::string& axes) {
    const hid_t space = H5Screate_simple(3, dims.data(), nullptr);
    const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_chunk(creation, 3, std::array<hsize_t, 3>{8, 2, 8}.data());
    const hid_t dataset =
        H5Dcreate2(file, name, H5T_STD_I16BE, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    H5Dwrite(dataset, H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, numbered(axes).data());
    for (const hid_t id : {dataset, creation, space, file}) H5Idec_ref(id);
  };
  add(H5Fcreate(path("v.h5").c_str(), H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT), "one", {35, 5, 37},
      "zyx");
  EXPECT_TRUE(is_in_order("v.h5"));
  add(H5Fopen(path("v.h5").c_str(), H5F_ACC_RDWR, H5P_DEFAULT), "two", {37, 5, 35}, "xyz");
  EXPECT_TRUE(is_in_order("{path: v.h5, dataset: /two, order: zyx}"));
  EXPECT_TRUE(grid_refused("file: v.h5", "with 'dataset' (its arrays of three axes: one, two)"));
  EXPECT_TRUE(grid_refused("file: {path: v.h5, dataset: three}", "no dataset 'three'"));
  write("cut.h5", read_file(path("v.h5")).substr(0, 3000));
  EXPECT_TRUE(grid_refused("file: cut.h5", "as HDF5"));
}

TEST_F(Files, AnMcxInputGivesItsLabels) {
  write("v.bin", "\1\2"s);
  write("v.json", R"({"Domain": {"Dim": [2, 1, 1], "VolumeFile": "v.bin"}})");
  EXPECT_EQ(cells("file: v.json, labels: {1: clear, 2: a}"), (std::vector<std::uint16_t>{3, 1}));
  EXPECT_EQ(warnings("file: v.json, labels: {1: a, 2: a}"), "");
  write("v.json", R"({"Domain": {"Dim": [2, 1, 1], "VolumeFile": "v.bin", "LengthUnit": 0.5}})");
  EXPECT_TRUE(warns("file: v.json, labels: {1: a, 2: a}", "not its LengthUnit"));
}

}  // namespace
}  // namespace mcsim::test
