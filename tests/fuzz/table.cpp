// An input is a byte that chooses a use of a text table, and then the table.
#include "core/io/scenario_file.hpp"
#include "tests/core/io/hdf5/scratch_folder.hpp"
#include "tests/fuzz/choices.hpp"
#include "tests/fuzz/exercise.hpp"
#include "tests/fuzz/samples.hpp"
#include "tests/fuzz/target.hpp"

namespace mcsim::fuzz {
namespace {

struct TableUse {
  const char* keys;
  const char* sample;
};

constexpr TableUse table_uses[]{
    {"materials: {m: {musp: 1, phase: {type: table, file: t.csv}}}",
     "Beads;\r\n;\r\nangle;p\r\n0;8\r\n\r\n22,5;1,25\r\n180;5E-1\r\n"},
    {"materials: {m: {}}\nsource: {type: pattern, size: [1, 1], image: t.csv}",
     "A mask\n 1  2 3 # a note\n4 5 6e0\n"},
    {"materials: {m: {mua: 1}}\nsweep: t.csv",
     "\uFEFFTitle\n,wavelength (nm),materials.m.mua (1/cm),\"materials.m.g\"\n"
     ",760,0.19,\"0.5\"\n,850,2 /mm,0\n"},
    {"particle: xray\nmaterials: {m: {}}\nsource: {spectrum: t.csv}",
     "# A tube\nE (MeV)\tphotons\n0.02\t1\n0.03\t3\n0.04\t0\n"},
    {"particle: xray\nmaterials: {m: {}}\nsource: {spectrum: {file: t.csv, column: b, kind: bins}}",
     "energy [keV],a,b\n20,1,0\n30,3,1\n45,,2\n"},
    {"wavelengths: [500, 600]\nabsorbers: {dye: {file: t.csv}}\nmaterials: {m: {absorbers: {dye: "
     "0.5}}}",
     "A dye\nwavelength (nm)\tmua (1/cm)\n400\t1.5\n550\t20\n700\t0\n"},
    {"wavelengths: 488\nemission_wavelengths: {from: 490, to: 650, count: 4}\n"
     "materials: {m: {fluorophore: {mua: 1, spectrum: {file: t.csv}, quantum_yield: 0.5}}}",
     "650,0\n520,1\n490,0.1\n"},
    {"wavelengths: 633\nmaterials: {m: {mus: 1, phase: {type: table, file: t.csv}}}\n"
     "source: {polarization: {angle: 0}}",
     "angle,s11,s12,s33,s34\n0,2,0,2,0\n90,1,-0.9,0,0.1\n180,2,0,-2,0\n"},
    {"particle: xray\nmaterials: {m: water}\ngeometry: {voxels: {ct: ct.npy, "
     "calibration: {density: t.csv, tissues: {-1000: m}}}}\nsource: {energy: 30}",
     "HU;density\r\n-1000;0,1\r\n1000;2,1\r\n"}};

std::vector<std::string> table_seeds() {
  std::vector<std::string> seeds;
  for (const TableUse& use : table_uses) {
    seeds.push_back(static_cast<char>(seeds.size()) + std::string(use.sample));
  }
  return seeds;
}

void read_table(std::string_view input, const std::filesystem::path& folder) {
  Choices choices(input);
  const std::string keys = choices.among(table_uses).keys;
  test::write_file(folder / "t.csv", choices.rest());
  std::filesystem::create_symlink(samples_of("scenario") / "ct.npy", folder / "ct.npy");
  const char* layer = keys.find("geometry") == std::string::npos
                          ? "geometry: {layers: [{material: m, thickness: 1}]}\n"
                          : "";
  exercise(parse_scenario("histories: 10\n" + (layer + keys), folder / "in.yaml"));
}

}  // namespace

const Target table_target{"table", table_seeds, read_table};

}  // namespace mcsim::fuzz
