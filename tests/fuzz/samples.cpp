// The targets whose readers take several files. Each folder in samples/TARGET is a job that mcsim
// accepts. An input is a byte that chooses one file of those jobs, and then what stands in for it.
#include "tests/fuzz/samples.hpp"

#include <algorithm>

#include "core/io/hdf5/hdf5.hpp"
#include "core/io/input_file.hpp"
#include "tests/core/io/files/dicom_files.hpp"
#include "tests/fuzz/exercise.hpp"
#include "tests/fuzz/hdf5_edits.hpp"
#include "tests/fuzz/target.hpp"

namespace mcsim::fuzz {
namespace {

namespace fs = std::filesystem;

/// The scenarios stay as they are, since they have a target of their own.
std::vector<fs::path> files_to_alter(std::string_view target) {
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(samples_of(target))) {
    if (entry.is_regular_file() && entry.path().extension() != ".yaml")
      files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

/// A binary STL file with a true count of facets, so that any numbers get past Assimp.
std::string sound_stl(std::string_view bytes) {
  constexpr std::size_t header = 84, facet = 50;
  const std::string_view facets = bytes.substr(std::min(header, bytes.size()));
  const auto count = static_cast<std::uint32_t>(facets.size() / facet);
  return std::string(80, '\0') + test::bytes_of(std::vector{count}) +
         std::string(facets.substr(0, count * facet));
}

void write_altered(const fs::path& original, std::string_view content, const fs::path& folder) {
  const fs::path file = folder / original.filename();
  fs::remove(file);
  if (h5::is_hdf5(original)) {
    test::write_file(file, test::read_file(original));
    edit_hdf5(file, Choices(content));
  } else if (file.filename() == "slices.txt") {
    test::write_dicom_series(folder, content);
  } else {
    test::write_file(file, file.extension() == ".stl" ? sound_stl(content) : std::string(content));
  }
}

/// A folder with none of these files is a model of OpenMC.
fs::path input_in(const fs::path& folder) {
  for (const char* name : {"in.yaml", "in.json", "in.inp"}) {
    if (fs::exists(folder / name)) return folder / name;
  }
  return folder;
}

template <const Target& target>
std::vector<std::string> sample_seeds() {
  std::vector<std::string> seeds;
  for (const fs::path& file : files_to_alter(target.name)) {
    const std::string content = h5::is_hdf5(file) ? "" : test::read_file(file);
    seeds.push_back(static_cast<char>(seeds.size()) + content);
  }
  return seeds;
}

template <const Target& target>
void read_sample(std::string_view input, const fs::path& folder) {
  static const std::vector<fs::path> files = files_to_alter(target.name);
  Choices choices(input);
  const fs::path& original = choices.among(files);
  if (original.extension() == ".xml" && names_other_folder(choices.rest())) return;
  link_files(original.parent_path(), folder);
  write_altered(original, choices.rest(), folder);
  exercise(read_input(input_in(folder)).runs.at(0).scenario);
}

template <const Target& target>
constexpr Target of_samples(std::string_view name) {
  return {name, sample_seeds<target>, read_sample<target>};
}

}  // namespace

fs::path samples_of(std::string_view target) {
  return fs::path(MCSIM_SOURCE_DIR "/tests/fuzz/samples") / target;
}

void link_files(const fs::path& sample, const fs::path& folder) {
  for (const fs::path& file : fs::directory_iterator(sample))
    fs::create_symlink(file, folder / file.filename());
}

bool names_other_folder(std::string_view text) {
  for (std::size_t at = 1; at < text.size(); ++at) {
    // A slash also closes a tag of XML, and begins a unit.
    if (text[at] != '/' || text.substr(at).starts_with("/>")) continue;
    const std::size_t before = text.find_last_not_of(" \t\r\n", at - 1);
    if (text.substr(0, before + 1).find_last_of(":,[{-\"'>") == before) return true;
  }
  return text.find("..") != std::string_view::npos;
}

const Target mesh_target = of_samples<mesh_target>("mesh");
const Target dicom_target = of_samples<dicom_target>("dicom");
const Target openmc_target = of_samples<openmc_target>("openmc");
const Target nuclear_target = of_samples<nuclear_target>("nuclear");
const Target probe_target = of_samples<probe_target>("probe");
const Target mmc_target = of_samples<mmc_target>("mmc");

}  // namespace mcsim::fuzz
