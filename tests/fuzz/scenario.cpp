// An input is a scenario's text.
#include <cstdlib>

#include "core/io/scenario_file.hpp"
#include "tests/core/io/hdf5/scratch_folder.hpp"
#include "tests/fuzz/exercise.hpp"
#include "tests/fuzz/samples.hpp"
#include "tests/fuzz/target.hpp"

namespace mcsim::fuzz {
namespace {

/// The samples have the keys that no example has.
std::vector<std::string> scenario_seeds() {
  std::vector<std::string> seeds;
  for (const std::filesystem::path& folder :
       {samples_of("scenario"), {MCSIM_SOURCE_DIR "/configs"}}) {
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      if (entry.path().extension() == ".yaml") seeds.push_back(test::read_file(entry.path()));
    }
  }
  return seeds;
}

/// A sweep may have a million points, and checking them all would look like a hang.
bool sweeps_far(const std::string& text) {
  constexpr std::string_view key = "count:";
  double points = 1;
  for (auto at = text.find(key, text.find("sweep")); at != std::string::npos;
       at = text.find(key, at + 1)) {
    points *= std::strtod(&text[at + key.size()], nullptr);
  }
  return points > 50 && points <= 1e6;
}

void read_scenario_text(std::string_view input, const std::filesystem::path& /*folder*/) {
  const std::string text(input);
  if (sweeps_far(text) || names_other_folder(text)) return;
  exercise(parse_scenario(text, samples_of("scenario") / "in.yaml"));
}

}  // namespace

const Target scenario_target{"scenario", scenario_seeds, read_scenario_text};

}  // namespace mcsim::fuzz
