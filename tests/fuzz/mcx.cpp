// An input is JSON, a zero byte, and an array's bytes. Those are also the files v.bin and v.json,
// and stand packed in place of $zlib, $gzip and $lzma, or unpacked in place of $base64. So a
// mutation changes the array, and does not merely break a checksum.
#include "core/io/input_file.hpp"
#include "tests/core/io/files/packing.hpp"
#include "tests/core/io/hdf5/scratch_folder.hpp"
#include "tests/fuzz/exercise.hpp"
#include "tests/fuzz/target.hpp"

namespace mcsim::fuzz {
namespace {

std::string mcx_input(const std::string& top, const std::string& domain, const std::string& source,
                      const std::string& array = std::string("\1\2\1\0\1\1\2\1", 8)) {
  return R"({"Session": {"Photons": 1e3, "RNGSeed": 5, "DoMismatch": true, "OutputType": "F"},
"Forward": {"T0": 0, "T1": 5e-9, "Dt": 1e-9}, )" +
         top + R"("Domain": {)" + domain + R"("OriginType": 1, "LengthUnit": 0.5,
"Media": [[0, 0, 1, 1], {"mua": 0.5, "mus": 2, "g": 0.75, "n": 1.5}, [1, 2, 0, 1.3]]},
"Optode": {"Detector": [{"Pos": [1, 1, 0], "R": 1}],
"Source": {"Pos": [1, 0.5, 0], "Dir": [0, 0, 1, 0])" +
         source + "}}}" + '\0' + array;
}

std::vector<std::string> mcx_seeds() {
  const std::string array = R"("Shapes": {"_ArrayType_": "uint8", "_ArraySize_": [2, 2, 2], )";
  const std::string shapes = R"("Shapes": [{"Name": "all"}, {"Origin": [0, 0, 0]},
{"Grid": {"Tag": 1, "Size": [8, 6, 4]}}, {"Sphere": {"Tag": 2, "O": [4, 3, 2], "R": 2}},
{"Box": {"Tag": 0, "O": [5, 1, 1], "Size": [2, 2, 2]}}, {"ZLayers": [[1, 2, 1], [3, 4, 2]]},
{"Subgrid": {"Tag": 2, "O": [1, 1, 1], "Size": [2, 2, 2]}}, {"XSlabs": {"Tag": 1, "Bound": [[1, 2]]}},
{"Cylinder": {"Tag": 2, "C0": [0, 0, 1], "C1": [8, 6, 1], "R": 1}},
{"UpperSpace": {"Tag": 1, "Coef": [1, 1, 0, 9]}}], )";
  std::vector<std::string> seeds{
      mcx_input(shapes, "", ""),
      mcx_input(array + R"("_ArrayData_": [1, 2, 1, 0, 1, 1, 2, 1]}, )", "", ""),
      mcx_input("", R"("Dim": [3, 1, 1], "MediaFormat": "short", "VolumeFile": "v.bin", )", "",
                std::string("\1\0\2\0\1\0", 6)),
      mcx_input("", R"("Dim": [2, 2, 2], "VolumeFile": "v.json", )", "",
                R"({"Shapes": [{"Grid": {"Tag": 1, "Size": [2, 2, 2]}}]})")};
  for (const std::string& method : test::packing_methods()) {
    seeds.push_back(mcx_input(
        array + R"("_ArrayZipType_": ")" + method + R"(", "_ArrayZipData_": "$)" + method + "\"}, ",
        "", ""));
  }
  for (const std::string type : {"isotropic", "cone", "gaussian", "disk", "planar", "ring", "line",
                                 "slit", "fourier", "fourierx2d", "zgaussian"}) {
    seeds.push_back(mcx_input(
        R"("Shapes": [{"Grid": {"Tag": 1, "Size": [4, 3, 2]}}], )", "",
        R"(, "Type": ")" + type + R"(", "Param1": [1, 0, 0, 0], "Param2": [0, 1, 0, 0])"));
  }
  seeds.push_back(mcx_input(shapes, "", R"(, "Type": "pattern", "Param1": [2, 0, 0, 2],
"Param2": [0, 2, 0, 4], "Pattern": {"_ArrayType_": "uint8", "_ArraySize_": [2, 4],
"_ArrayZipType_": "zlib", "_ArrayZipData_": "$zlib"})"));
  return seeds;
}

void read_mcx(std::string_view input, const std::filesystem::path& folder) {
  std::string json(input.substr(0, input.find('\0')));
  const std::string_view array = input.substr(std::min(json.size() + 1, input.size()));
  for (const std::string& method : test::packing_methods()) {
    const std::size_t at = json.find('$' + method);
    if (at == std::string::npos) continue;
    json.replace(at, 1 + method.size(), test::base64(test::packed(array, method)));
  }
  test::write_file(folder / "in.json", json);
  for (const char* name : {"v.bin", "v.json"}) test::write_file(folder / name, array);
  exercise(read_input(folder / "in.json").runs.at(0).scenario);
}

}  // namespace

const Target mcx_target{"mcx", mcx_seeds, read_mcx};

}  // namespace mcsim::fuzz
