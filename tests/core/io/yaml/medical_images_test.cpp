// Volumes whose headers say where they lie: NIfTI, Analyze, MGH and MetaImage.
#include <cmath>
#include <numeric>

#include "tests/core/io/yaml/files.hpp"

namespace mcsim::test {
namespace {

using namespace std::string_literals;

class Nifti : public Files {
 protected:
  void SetUp() override {
    if (!MCSIM_HAS_NIFTI) GTEST_SKIP() << "built without libnifti2";
  }

  void write_gzip(const std::string& name, const std::string& bytes) {
    write(name, packed(bytes, "gzip"));
  }

  const std::string mapped_ = "fill: a, maps: {mus: v.nii}";
};

TEST_F(Nifti, FlipsAndPermutationsAreUndone) {
  write("v.nii", NiftiFile({5, 37, 35}, numbered("YzX"))
                     .qform({0, 0, 0, 9, 9, 9})
                     .sform({0, 0, -1, 44, -2, 0, 0, 8, 0, 3, 0, 0})
                     .bytes);
  EXPECT_TRUE(is_in_order("v.nii"));
  EXPECT_EQ(grid(mapped_).spacing, (Point{1, 2, 3}));
  EXPECT_EQ(grid(mapped_).origin, (Point{9.5, -1, -1.5}));
  EXPECT_EQ(grid(mapped_ + ", spacing: 4").spacing, (Point{4, 4, 4}));
  EXPECT_EQ(grid(mapped_ + ", origin: [1, 2, 3]").origin, (Point{1, 2, 3}));
}

TEST_F(Nifti, TheQformAndThenPixdimStandInForTheSform) {
  write("v.nii", NiftiFile(sizes, numbered("xYZ")).qform({1, 0, 0, 0, 9, 0}).bytes);
  EXPECT_TRUE(is_in_order("v.nii"));
  EXPECT_EQ(grid(mapped_).origin, (Point{-0.05, 0, -109.5}));
  write("v.nii", NiftiFile(sizes, numbered("xyz")).bytes);
  EXPECT_EQ(grid(mapped_).spacing, (Point{0.1, 2, 3}));
  write("v.nii", NiftiFile(sizes, numbered("xyz")).in_microns().bytes);
  EXPECT_DOUBLE_EQ(grid(mapped_, "units: {length: cm}").spacing[1], 2e-4);
}

testing::AssertionResult lies_at(const Point& found, const Point& expected) {
  if (length_of(found - expected) < 1e-5) return testing::AssertionSuccess();
  return testing::AssertionFailure() << testing::PrintToString(found);
}

/// The world's place of the voxel that holds `value` in the map of mus.
Point place_of(const VoxelGrid& grid, float value) {
  const std::vector<float>& values = *grid.maps.mus.values;
  std::size_t rest = 0;
  while (values.at(rest) != value || (*grid.cells.values)[rest] == 0) ++rest;
  Point own{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto index = static_cast<double>(rest % grid.shape[axis]);
    own[axis] = grid.origin[axis] + (index + 0.5) * grid.spacing[axis];
    rest /= grid.shape[axis];
  }
  return grid.to_world(own);
}

/// Its first index runs nearly along y, its second nearly against x, and its third against z.
const std::vector<float> oblique_sform{3, -4, 0, 10, 4, 3, 0, 20, 0, 0, -1, 30};

TEST_F(Nifti, AnObliqueGridKeepsItsPlaceInTheWorld) {
  const std::vector<float> values = numbered("yXZ");
  write("v.nii", NiftiFile({5, 35, 37}, values).sform(oblique_sform).bytes);
  EXPECT_TRUE(is_in_order("v.nii"));
  EXPECT_EQ(warnings(mapped_), "");
  const VoxelGrid turned = grid(mapped_);
  EXPECT_EQ(turned.spacing, (Point{5, 5, 1}));
  EXPECT_TRUE(lies_at(turned.axes[0], {0.8, -0.6, 0}));
  EXPECT_TRUE(lies_at(place_of(turned, values[0]), {10, 20, 30}));
  EXPECT_TRUE(lies_at(place_of(turned, values[2 + 5 * (7 + 35 * 3)]), {-12, 49, 27}));
  write("upright.nii", NiftiFile(sizes, values).sform({5, 0, 0, 0, 0, 5, 0, 0, 0, 0, 1, 0}).bytes);
  EXPECT_TRUE(grid_refused("fill: a, maps: {mua: upright.nii, mus: v.nii}", "axes are not those"));
}

TEST_F(Nifti, AnOriginDropsTheTiltButNotTheFlips) {
  write("v.nii", NiftiFile({5, 35, 37}, numbered("yXZ")).sform(oblique_sform).bytes);
  const std::string moved = mapped_ + ", origin: [0, 0, 0]";
  EXPECT_TRUE(is_in_order("v.nii", "origin: [0, 0, 0], "));
  EXPECT_FALSE(grid(moved).is_oblique());
  EXPECT_TRUE(warns(moved, "tilt of 36.9 degrees is dropped"));
  EXPECT_EQ(warnings(moved + ", axes: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]"), "");
}

TEST_F(Nifti, ATiltOfAThousandthOfADegreeChangesNothing) {
  for (const float sine : {0.F, 1.745e-5F}) {
    write("v.nii", NiftiFile(sizes, numbered("Xyz"))
                       .sform({-1, 0, 0, 34.5, 0, 1, -sine, 0.5, 0, sine, 1, 0.5})
                       .bytes);
    EXPECT_TRUE(is_in_order("v.nii"));
    EXPECT_FALSE(grid(mapped_).is_oblique());
    EXPECT_EQ(grid(mapped_).origin, (Point{0, 0, 0}));
    EXPECT_EQ(warnings(mapped_ + ", origin: [1, 2, 3]"), "");
  }
}

TEST_F(Nifti, AShearedVolumeIsResampledWithEveryVoxelNearItsPlace) {
  std::vector<float> values(60);
  std::iota(values.begin(), values.end(), 1.F);
  write("v.nii",
        NiftiFile({3, 4, 5}, values).sform({-1, 0.4, 0, 5, 0, 1, -0.7, 6, 0, 0, 2, 7}).bytes);
  EXPECT_TRUE(warns(mapped_, "resampled by nearest voxel onto 4 x 7 x 5"));
  const VoxelGrid square = grid(mapped_);
  EXPECT_EQ(std::ranges::count(*square.cells.values, 1), 60);
  for (int voxel = 0; voxel < 60; ++voxel) {
    const int i = voxel % 3, j = voxel / 3 % 4, k = voxel / 12;
    const Point miss =
        place_of(square, values[voxel]) - Point{5 - i + 0.4 * j, 6 + j - 0.7 * k, 7 + 2.0 * k};
    EXPECT_LT(std::max({std::abs(miss[0]), std::abs(miss[1]), std::abs(miss[2])}), 0.501) << voxel;
  }
  EXPECT_EQ(warnings("fill: a, maps: {mus: {path: v.nii, resample: true}}"), "");
  EXPECT_TRUE(warns(mapped_ + ", origin: [0, 0, 0]", "which is dropped"));
  EXPECT_EQ(grid(mapped_ + ", origin: [0, 0, 0]").shape, (Sizes{3, 4, 5}));
  write("v.nii", NiftiFile({3, 4, 5}, values).sform({1, 1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0}).bytes);
  EXPECT_TRUE(grid_refused(mapped_, "singular"));
}

TEST_F(Nifti, LabelsAreReadAsToolsSaveThem) {
  const std::string keys = "file: v.nii, labels: {0: clear, 1: a, 2: b}";
  write("v.nii", NiftiFile({3, 1, 1}, {NAN, 0, 2}).vox_offset(0).bytes);
  EXPECT_EQ(cells(keys), (std::vector<std::uint16_t>{0, 3, 2}));
  // nibabel spreads the labels 0, 1 and 2 over all of an int16.
  write("v.nii", NiftiFile({3, 1, 1}, {}).as_int16().scale(3.0518044e-5F, 1.0000153F).bytes +
                     bytes_of<std::int16_t>({-32768, 0, 32767}));
  EXPECT_EQ(cells(keys), (std::vector<std::uint16_t>{3, 1, 2}));
  write("v.nii", NiftiFile({2, 1, 1}, {}).as_int16().scale(0.03F, 0).bytes +
                     bytes_of<std::int16_t>({33, 67}));
  EXPECT_EQ(cells(keys), (std::vector<std::uint16_t>{1, 2}));
  write("v.nii",
        NiftiFile({1, 1, 1}, {}).as_int16().scale(0.5, 0).bytes + bytes_of<std::int16_t>({3}));
  EXPECT_TRUE(grid_refused(keys, "holds 1.5"));
}

TEST_F(Nifti, APairIsNamedByEitherFile) {
  const std::string values = bytes_of(numbered("Xyz"));
  const std::string header =
      NiftiFile(sizes, {}).sform({-1, 0, 0, 34, 0, 1.5, 0, 0, 0, 0, 2, 0}).pair_header();
  write("p.img", values);
  EXPECT_TRUE(grid_refused("file: p.img", "needs 'shape'"));
  write("p.hdr", header);
  write_gzip("Z.IMG.GZ", values);
  write_gzip("Z.HDR.GZ", header);
  for (const char* name : {"p.img", "p.hdr", "Z.IMG.GZ", "Z.HDR.GZ"})
    EXPECT_TRUE(is_in_order(name)) << name;
  EXPECT_EQ(grid("fill: a, maps: {mus: p.img}").origin, (Point{-0.5, -0.75, -1}));
  const std::string raw = "shape: [35, 5, 37], fill: a, maps: {mus: {path: p.img, type: float32}}";
  EXPECT_EQ(*grid(raw).maps.mus.values, numbered("Xyz"));
  EXPECT_TRUE(warns(raw, "without the spacing in p.hdr"));
  write("alone.hdr", header);
  EXPECT_TRUE(grid_refused("file: alone.hdr", ".img file is missing"));
  write("p.hdr", header.substr(0, 200));
  EXPECT_TRUE(grid_refused("file: p.img", "truncated"));
}

TEST_F(Nifti, AnalyzeIsPlacedAsSpmDoesWithAWarning) {
  const std::string keys = "fill: a, maps: {mus: p.img}";
  std::string header = NiftiFile(sizes, {}).pair_header(true);
  write("p.img", bytes_of(numbered("Xyz")));
  write("p.hdr", header);
  EXPECT_TRUE(is_in_order("p.img"));
  EXPECT_TRUE(lies_at(grid(keys).origin, {-1.75, -5, -55.5}));
  EXPECT_TRUE(warns(keys, "Analyze 7.5 states no orientation"));
  write("p.hdr", header.replace(253, 6, bytes_of<std::int16_t>({35, 1, 2})));
  EXPECT_TRUE(lies_at(grid(keys).origin, {-0.05, -1, -4.5}));
}

TEST_F(Nifti, GuessesAreWarnedOfUntilAKeySettlesThem) {
  write("v.nii", NiftiFile({1, 1, 1}, {1}).bytes);
  EXPECT_TRUE(warns(mapped_, "no sform or qform"));
  EXPECT_EQ(warnings(mapped_ + ", origin: [0, 0, 0]"), "");
  write("v.nii", NiftiFile({1, 1, 1}, {1}).qform({1, 0, 0, 0, 0, 0}).bytes);
  write("m.npy", npy("|u1", "1, 1, 1", "\1"));
  EXPECT_TRUE(warns("fill: a, maps: {mus: v.nii, mua: m.npy}", "had to be flipped"));
  EXPECT_EQ(warnings("fill: a, maps: {mus: v.nii, mua: {path: m.npy, order: xyz}}"), "");
  EXPECT_EQ(warnings("fill: a, maps: {mua: m.npy}"), "");
}

TEST_F(Files, MghIsPlacedByItsCentre) {
  const std::string whole =
      mgh_file({35, 37, 5}, {1, 2, 3, -1, 0, 0, 0, 0, -1, 0, 1, 0, 10, 20, 30}, numbered("XZy"));
  write("v.mgh", whole);
  write("v.mgz", packed(whole, "gzip"));
  EXPECT_TRUE(is_in_order("v.mgh"));
  EXPECT_TRUE(is_in_order("v.mgz"));
  const VoxelGrid placed = grid("fill: a, maps: {mus: v.mgz}");
  EXPECT_EQ(placed.spacing, (Point{1, 3, 2}));
  EXPECT_EQ(placed.origin, (Point{-7, 11, -6}));
  write("v.mgh", mgh_file({1, 1, 1}, {}, {0}));
  EXPECT_TRUE(warns("file: v.mgh", "no spacing or orientation"));
  for (const std::string& damaged :
       {whole.substr(0, 100), whole.substr(0, 2000), mgh_file({1500, 1500, 1500}, {}, {})}) {
    write("v.mgz", packed(damaged, "gzip"));
    EXPECT_TRUE(grid_refused("fill: a, maps: {mus: v.mgz}", "truncated"));
  }
  write("v.mgh", mgh_file({~0U, ~0U, ~0U}, {}, {}));
  EXPECT_TRUE(grid_refused("file: v.mgh", "at most 4000000000 voxels"));
}

TEST_F(Files, MetaImageLiesWhereItksNiftiWould) {
  const std::vector<float> values = numbered("yXZ");
  const std::string start = "NDims = 3\nDimSize = 5 35 37\nElementType = MET_FLOAT\n";
  const std::string cosines = " = -0.6 -0.8 0 0.8 -0.6 0 0 0 -1\n";
  write("a.mha",
        start + "TransformMatrix" + cosines + "Offset = -10 -20 30\nElementSpacing = 5 5 1\n" +
            "CompressedData = True\nElementDataFile = LOCAL\n" + packed(bytes_of(values), "zlib"));
  write("b.mhd",
        "\uFEFF" + start + "Orientation" + cosines +
            "Position=-10 -20 30\r\nElementSize = 5 5 1\r\n" +
            "ElementByteOrderMSB = True\r\nHeaderSize = 284\r\nElementDataFile = b c.raw\r\n");
  write("b c.raw", mgh_file({}, {}, values).substr(0, 284 + 4 * values.size()));
  for (const std::string name : {"a.mha", "b.mhd"}) {
    EXPECT_TRUE(is_in_order(name));
    const std::string keys = "fill: a, maps: {mus: " + name + "}";
    EXPECT_TRUE(lies_at(place_of(grid(keys), values[2 + 5 * (7 + 35 * 3)]), {-12, 49, 27}));
    EXPECT_EQ(warnings(keys), "");
  }
}

TEST_F(Files, DamagedMetaImagesAreRefusedWithTheirLine) {
  const std::string start = "NDims = 3\nDimSize = 2 1 1\nElementType = MET_UCHAR\n";
  const std::string local = "ElementDataFile = LOCAL\n", zipped = "CompressedData = True\n" + local;
  const std::string values = packed("\1\1", "zlib");
  for (const auto& [rest, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "no ElementDataFile"},
           {local + "\1", "truncated"},
           {zipped + values.substr(0, values.size() - 1), "truncated"},
           {zipped + packed("\1\1\1", "zlib"), "too long"},
           {"DimSize = 1500 1500 1500\n" + zipped, "truncated"},
           {"DimSize = 1e9 1e9 1e9\n" + zipped, "at most 4000000000 voxels"},
           {"DimSize = 2 -1 1\n" + local, "v.mha:4: DimSize takes whole numbers"},
           {"ElementSpacing = 1,5 1 1\n" + local, "v.mha:4: ElementSpacing must be 3 numbers"},
           {"ElementNumberOfChannels = 3\n" + local, "v.mha:4: ElementNumberOfChannels must be 1"},
           {"ElementDataFile = LIST\n", "a file for each slice"},
           {"ElementDataFile = gone.raw\n", "gone.raw: cannot read it"}}) {
    write("v.mha", start + rest);
    EXPECT_TRUE(grid_refused("file: v.mha, labels: {1: a}", cause)) << cause;
  }
  write("v.mha", start + zipped + values);
  EXPECT_TRUE(warns("file: v.mha, labels: {1: a}", "no ElementSpacing"));
}

TEST_F(Files, OtherFormatsAreNamedAndNotCalledRaw) {
  for (const auto& [name, bytes, cause] : std::vector<std::array<std::string, 3>>{
           {"v.nrrd", "NRRD0004\n", "an NRRD file"},
           {"IM0001", std::string(128, '\0') + "DICM", "name the folder"},
           {"v.mat", "MATLAB 5.0 MAT-file", "-v7.3"},
           {"w.mat", "MATLAB 7.3 MAT-file", "name its variable with 'dataset'"},
           {"v.TIF", "MM", "a TIFF file"},
           {"v.mnc", "\x89HDF", "mnc2nii"}}) {
    write(name, bytes);
    EXPECT_TRUE(grid_refused("file: " + name, cause));
    EXPECT_TRUE(grid_refused("shape: [9, 9, 9], file: " + name, cause));
  }
}

TEST_F(Nifti, ValuesAreScaledAndFilesMustCoincide) {
  write("v.nii", NiftiFile({2, 1, 1}, {2, 4}).scale(0.5, 1).bytes);
  EXPECT_EQ(cells("file: v.nii, labels: {2: a, 3: b}"), (std::vector<std::uint16_t>{1, 2}));
  write("moved.nii", NiftiFile({2, 1, 1}, {2, 4}).qform({0, 0, 0, 0, 1, 0}).bytes);
  EXPECT_TRUE(grid_refused("file: v.nii, maps: {mua: moved.nii}", "does not lie where"));
}

TEST_F(Nifti, DamagedFilesAreRefused) {
  const std::string whole = NiftiFile(sizes, numbered("xyz")).bytes;
  const std::string zipped = "fill: a, maps: {mus: z.nii.gz}";
  write_gzip("z.nii.gz", whole);
  EXPECT_TRUE(is_in_order("z.nii.gz"));
  const std::string packed = read_file(path("z.nii.gz"));
  for (const std::size_t cut : {3, 2000}) {
    write("z.nii.gz", packed.substr(0, packed.size() - cut));
    EXPECT_TRUE(grid_refused(zipped, "truncated")) << cut;
  }
  write_gzip("z.nii.gz", whole + "more");
  EXPECT_TRUE(grid_refused(zipped, "too long"));
  write_gzip("z.nii.gz", NiftiFile({30000, 30000, 30000}, {}).bytes);
  EXPECT_TRUE(grid_refused(zipped, "at most 4000000000 voxels"));
  write("v.nii", whole.substr(0, 1000));
  EXPECT_TRUE(grid_refused(mapped_, "truncated"));
  write("v.nii", std::string(1000, 'x'));
  EXPECT_TRUE(grid_refused(mapped_, "not a NIfTI"));
}

}  // namespace
}  // namespace mcsim::test
