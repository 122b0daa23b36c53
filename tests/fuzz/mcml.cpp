// An input is the text of a .mci file.
#include "core/io/input_file.hpp"
#include "tests/core/io/hdf5/scratch_folder.hpp"
#include "tests/fuzz/exercise.hpp"
#include "tests/fuzz/target.hpp"

namespace mcsim::fuzz {
namespace {

std::vector<std::string> mcml_seeds() {
  const std::string slab = "a.mco A\n1000\n0.25 0.5\n4 3 2\n1\n1.0\n1.4 2 100 0.9 0.1\n1.0\n";
  const std::string layers =
      "b.mco B # name\r\n1e6\r\n.01 .01\r\n1 1 1\r\n\r\n2\r\n1.1\r\n1.5 0 0 0 0.1\r\n"
      "1.3\t1 10 -0.5 1E+8\r\n1.2\r\n";
  return {"1.0\n1\n" + slab, "# Two runs\n1.0\n2\n" + slab + layers};
}

void read_mcml(std::string_view input, const std::filesystem::path& folder) {
  test::write_file(folder / "in.mci", input);
  for (const NamedScenario& run : read_input(folder / "in.mci").runs) exercise(run.scenario);
}

}  // namespace

const Target mcml_target{"mcml", mcml_seeds, read_mcml};

}  // namespace mcsim::fuzz
