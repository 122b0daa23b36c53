// Joins results of one study into one file, after checking that they match and do not overlap.
#include <algorithm>
#include <tuple>

#include "core/io/common/reading.hpp"
#include "core/io/hdf5/parts.hpp"
#include "core/io/hdf5/write_file.hpp"
#include "core/io/result_store.hpp"
#include "core/setup/footprint.hpp"

namespace mcsim {
namespace {

namespace fs = std::filesystem;

void check_match(const SavedFile& first, const RunHeader& first_header, const Scenario& study,
                 const SavedFile& file, const RunHeader& header) {
  const auto refusal = [&](const std::string& cause) {
    return InputError(file.path().string(),
                      "cannot be merged with " + first.path().string() + ": " + cause);
  };
  const auto check_equal = [&](const std::string& what, std::uint64_t is, std::uint64_t was) {
    if (is == was) return;
    throw refusal(what + " is " + std::to_string(is) + ", and was " + std::to_string(was));
  };
  if (study.eigenvalue || file.read(has_chains)) {
    throw refusal("each generation of a criticality run starts from the one before");
  }
  if (header.identity.text != first_header.identity.text) {
    check_equal("histories", outline_of(file, header.identity.text).histories, study.histories);
  }
  if (header.identity.text != first_header.identity.text ||
      header.identity.checksums != first_header.identity.checksums) {
    if (const auto cause = difference(first_header.identity, header.identity))
      throw refusal(*cause);
  }
  if (study.until) throw refusal("a run with `until` decides alone where it ends");
}

/// Files from before a correction may be joined with one another, but not with later ones.
void check_physics_of_all(const std::vector<fs::path>& files) {
  std::vector<int> versions;
  versions.reserve(files.size());
  for (const fs::path& file : files)
    versions.push_back(SavedFile(file).read(read_header).provenance.physics_version);
  const auto highest = std::ranges::max_element(versions);
  const SavedFile newest(files[highest - versions.begin()]);
  check_physics(newest.path(), nullptr, *highest);
  if (std::ranges::min(versions) == *highest) return;

  const Identity identity = read_comparable_header(newest).identity;
  const Scenario study = outline_of(newest, identity.text);
  for (const fs::path& file : files) {
    const bool is_same = !difference(read_comparable_header(SavedFile(file)).identity, identity);
    check_physics(file, is_same ? &study : nullptr, *highest);
  }
}

std::optional<HistoryRange> first_overlap(const std::vector<HistoryRange>& some,
                                          const std::vector<HistoryRange>& others) {
  for (const HistoryRange& one : some) {
    for (const HistoryRange& other : others) {
      const HistoryRange both{std::max(one.first, other.first), std::min(one.end, other.end)};
      if (both.first < both.end) return both;
    }
  }
  return std::nullopt;
}

/// Gathers the indexes of several results into one, and refuses a history that two of them hold.
class Merger {
 public:
  explicit Merger(StudyLayout& layout) : layout_(layout) {}

  void add(const SavedFile& result, const RunHeader& header) {
    StudyIndex more(result, header, layout_);
    result.read([&](hid_t root) { read_importances(root, all_.importances); });
    const std::size_t first_file = all_.files.size();
    for (IndexedFile& file : more.files) {
      all_.files.push_back(std::move(file));
      owners_.push_back(result.path());
    }
    for (const auto& [number, held] : more.cases) {
      IndexedCase& total = all_.cases[number];
      for (const HistoryRange& range : held.progress.done) {
        if (!insert_range(total.progress.done, range)) refuse_overlap(result, number, range);
      }
      // A run with `until` is only ever merged alone, to join its parts.
      total.progress.converged = held.progress.converged;
      total.progress.next_check = held.progress.next_check;
      total.locations.push_back({first_file + held.locations[0].file, held.locations[0].position});
    }
  }

  StudyIndex& study_index() { return all_; }

 private:
  [[noreturn]] void refuse_overlap(const SavedFile& result, std::uint64_t number,
                                   HistoryRange range) {
    const std::string name = case_name(layout_.study(), number);
    for (const CaseLocation& location : all_.cases.at(number).locations) {
      const auto both = first_overlap(all_.saved_case(location, layout_).progress.done, {range});
      if (!both) continue;
      throw InputError(result.path().string(),
                       "overlaps " + owners_[location.file].string() + ": both hold histories " +
                           std::to_string(both->first) + " to " + std::to_string(both->end - 1) +
                           (name.empty() ? "" : " of " + name));
    }
    throw result.damage("/state has ranges that overlap");
  }

  StudyLayout& layout_;
  StudyIndex all_;
  std::vector<fs::path> owners_;  ///< For each file, the result that it is or is a part of.
};

}  // namespace

std::optional<fs::path> merge_results(const std::vector<fs::path>& files, const OutputFile& output,
                                      int threads) {
  if (files.empty()) throw InputError("there are no results to merge");
  check_physics_of_all(files);
  const SavedFile first(files[0]);
  const RunHeader first_header = read_comparable_header(first);
  const Scenario study = outline_of(first, first_header.identity.text);
  StudyLayout layout(study);
  Merger merger(layout);
  merger.add(first, first_header);

  RunHeader merged = first_header;
  for (const fs::path& path : std::span(files).subspan(1)) {
    const SavedFile file(path);
    const RunHeader header = read_comparable_header(file);
    check_match(first, first_header, study, file, header);
    merger.add(file, header);
    merged.add_effort(header);
    // Texts may differ in where the input files lay, and the order of the files must not show.
    const auto rank = [](const Identity& one) {
      return std::tie(one.has_only_omnidirectional, one.text);
    };
    if (rank(header.identity) < rank(merged.identity)) merged.identity = header.identity;
  }
  if (const auto lack = lack_of_memory(largest_load(study).bytes))
    throw InputError(files[0].string(), "merging it " + *lack + largest_tally_note(study));
  return publish_result(output, [&](const fs::path& temporary) {
    write_joined(temporary, merged, merger.study_index(), layout, threads);
  });
}

}  // namespace mcsim
