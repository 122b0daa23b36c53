// An input is a byte that chooses a use of a text table, and then the table.
#include "core/io/scenario_file.hpp"
#include "tests/core/io/hdf5/scratch_folder.hpp"
#include "tests/fuzz/choices.hpp"
#include "tests/fuzz/exercise.hpp"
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
     "energy [keV],a,b\n20,1,0\n30,3,1\n45,,2\n"}};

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
  exercise(
      parse_scenario("histories: 10\ngeometry: {layers: [{material: m, thickness: 1}]}\n" + keys,
                     folder / "in.yaml"));
}

}  // namespace

const Target table_target{"table", table_seeds, read_table};

}  // namespace mcsim::fuzz
