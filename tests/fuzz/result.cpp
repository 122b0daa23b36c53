// An input is a byte that chooses a result, one that chooses a reader, and then edits to the
// result.
#include "core/io/result_file.hpp"
#include "tests/core/io/hdf5/made_up_study.hpp"
#include "tests/core/io/hdf5/scratch_folder.hpp"
#include "tests/fuzz/hdf5_edits.hpp"
#include "tests/fuzz/target.hpp"

namespace mcsim::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr char criticality_text[] = R"(particle: neutron
histories: 10
eigenvalue: {generations: 4, inactive: 1}
materials: {fuel: {total: 1, nu_fission: 2, chi: 1}}
geometry: {layers: [{material: fuel, thickness: 1}]}
)";

/// Runs `range` of each case, and leaves a checkpoint.
void run_made_up(const Scenario& study, const fs::path& file, HistoryRange range,
                 std::uint64_t held_bytes = ResultStore::usual_held_bytes) {
  ResultStore store(study, OutputFile(file, IfExists::replace), 1, held_bytes);
  for (std::uint64_t number = 0; number < case_count(study); ++number) {
    CaseResult result = test::advance(store, study, number, range);
    if (study.eigenvalue) result.chain = {{1, 1.1}, {2, 2.1}, {10, {{0, 0, 0.5F}, 0, 2}}};
    store.keep(std::move(result));
  }
  store.checkpoint({}, test::some_effort);
}

/// Each folder holds a.h5, to be edited, and perhaps its parts or a shard b.h5.
struct Originals {
  Originals() {
    const Scenario study =
        parse_scenario(test::study_text, "study", {{"sweep", "{materials.fat.mua: [1, 2]}", ""}});
    fs::copy_file(MCSIM_SOURCE_DIR "/tests/data/format_1.h5", folders[0] / "a.h5");
    run_made_up(study, folders[1] / "a.h5", {0, 25});
    run_made_up(study, folders[1] / "b.h5", {25, 40});
    run_made_up(study, folders[2] / "a.h5", {0, 100}, 20'000);
    run_made_up(parse_scenario(criticality_text), folders[3] / "a.h5", {0, 10});
  }

  std::array<test::ScratchFolder, 4> folders;
};

void read_briefly(const fs::path& folder) {
  read_resume_point(folder / "a.h5");
  read_overview(folder / "a.h5");
}

void read_sums(const fs::path& folder) { read_state(folder / "a.h5"); }

void merge_shards(const fs::path& folder) {
  std::vector<fs::path> files{folder / "a.h5"};
  if (fs::exists(folder / "b.h5")) files.push_back(folder / "b.h5");
  merge_results(files, OutputFile(folder / "merged.h5", IfExists::replace), 1);
}

constexpr std::array result_readers{read_briefly, read_sums, merge_shards};

std::vector<std::string> result_seeds() {
  std::vector<std::string> seeds;
  for (char file = 0; file < 4; ++file) {
    for (std::size_t reader = 0; reader < result_readers.size(); ++reader) {
      seeds.push_back({file, static_cast<char>(reader)});
    }
  }
  return seeds;
}

void read_edited_result(std::string_view input, const fs::path& folder) {
  static const Originals originals;
  Choices choices(input);
  fs::copy(choices.among(originals.folders).path(), folder, fs::copy_options::recursive);
  const auto read = choices.among(result_readers);
  edit_hdf5(folder / "a.h5", choices);
  read(folder);
}

}  // namespace

const Target result_target{"result", result_seeds, read_edited_result};

}  // namespace mcsim::fuzz
