#include "core/io/hdf5/guarded_output.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <stdexcept>

namespace mcsim {
namespace {

namespace fs = std::filesystem;

/// The new number of each file of the index, or nothing if it is lost.
using NewNumbers = std::vector<std::optional<std::size_t>>;

/// Returns the cases whose sums are lost.
std::set<std::uint64_t> follow_files(std::map<std::uint64_t, IndexedCase>& cases,
                                     const NewNumbers& numbers) {
  std::set<std::uint64_t> lost;
  for (auto& [number, held] : cases) {
    for (CaseLocation& location : held.locations) {
      if (!numbers[location.file]) lost.insert(number);
      location.file = numbers[location.file].value_or(0);
    }
  }
  for (const std::uint64_t number : lost) cases.erase(number);
  return lost;
}

/// Returns a name in `folder` that no other run will choose: the output's, as STEM.NUMBER.EXT.
fs::path substitute_name(const fs::path& output, const fs::path& folder) {
  return unique_sibling(folder / output.stem(), output.extension().string());
}

/// Makes each file of the index a part in the empty folder `parts`, and forgets those that can no
/// longer be read. Throws std::runtime_error if it cannot write, and then leaves the index as it
/// was.
Losses carry_over(StudyIndex& study_index, PartFolder& parts) {
  std::vector<IndexedFile> copies;
  NewNumbers numbers;
  for (const IndexedFile& held : study_index.files) {
    const std::optional<fs::path> source = held.file.readable_path();
    numbers.push_back(source ? std::optional(copies.size()) : std::nullopt);
    if (source) copies.emplace_back(SavedFile(parts.link(*source)), held.segments);
  }

  const std::set<std::uint64_t> lost_cases = follow_files(study_index.cases, numbers);
  const auto is_of_lost_case = [&](const RecordSegment& segment) {
    return lost_cases.contains(segment.case_number);
  };
  Losses losses{study_index.files.size() - copies.size(), lost_cases.size(), 0};
  for (std::size_t file = 0; file < numbers.size(); ++file) {
    for (const RecordSegment& segment : study_index.files[file].segments) {
      if (!numbers[file] && !is_of_lost_case(segment)) losses.records += segment.rows.count;
    }
  }
  for (IndexedFile& copy : copies) std::erase_if(copy.segments, is_of_lost_case);
  study_index.files = std::move(copies);
  return losses;
}

}  // namespace

GuardedOutput::GuardedOutput(OutputFile file, StudyIndex& study_index,
                             std::function<void(const Losses&)> on_move)
    : file_(std::move(file)),
      asked_path_(file_.path()),
      parts_(std::make_unique<PartFolder>(file_.path())),
      study_index_(study_index),
      on_move_(std::move(on_move)) {}

void GuardedOutput::take_ownership() {
  file_ = file_.replacing();
  owns_output_ = true;
}

void GuardedOutput::write_safely(const std::function<void()>& write) {
  if (!safeguards_.claim) return write();
  try {
    secure_output();
    write();
  } catch (const std::runtime_error& error) {
    if (!write_in_fallback(write)) throw;
    note_failure(error.what());
    safeguards_.warn(error.what() + ("; this result goes to " + file_.path().string()));
  }
  pin_files();
}

bool GuardedOutput::write_in_fallback(const std::function<void()>& write) {
  for (const fs::path& folder : safeguards_.fallback_folders) {
    try {
      move_to_substitute(folder);
      write();
      return true;
    } catch (const std::runtime_error&) {
      continue;  // The first failure is the one to report.
    }
  }
  return false;
}

/// Makes sure that no other run is writing the output, and that this run's files are still there.
void GuardedOutput::secure_output() {
  if (!safeguards_.claim->hold()) {
    const std::string cause =
        "another run (" + safeguards_.claim->rival() + ") is writing " + file_.path().string();
    parts_->abandon();
    move_to_substitute(file_.path().parent_path());
    return safeguards_.warn(cause + "; this result goes to " + file_.path().string());
  }
  std::error_code error;
  const bool was_replaced = owns_output_ && !file_.replaces() && fs::exists(file_.path(), error);
  if (was_replaced) parts_->abandon();
  const auto is_in_place = [](const IndexedFile& held) { return held.file.is_in_place(); };
  if (was_replaced || !std::ranges::all_of(study_index_.files, is_in_place)) move_to(file_);
}

void GuardedOutput::move_to_substitute(const fs::path& folder) {
  const OutputFile substitute(substitute_name(asked_path_, folder), IfExists::move_aside);
  auto claim = std::make_shared<OutputClaim>(substitute.path());
  if (!claim->hold()) throw std::runtime_error(substitute.path().string() + " is taken");
  move_to(substitute);
  safeguards_.claim = std::move(claim);
}

/// Goes on at `target`, with a new folder of parts that has all that was in files.
void GuardedOutput::move_to(const OutputFile& target) {
  target.check_writable();
  auto new_parts = std::make_unique<PartFolder>(target.path());
  const Losses losses = carry_over(study_index_, *new_parts);
  parts_ = std::move(new_parts);
  file_ = target;
  owns_output_ = false;
  on_move_(losses);
  if (losses.files == 0) return;
  note_failure("parts that could no longer be read held " + std::to_string(losses.cases) +
               " cases, which --resume runs again, and " + std::to_string(losses.records) +
               " records of other cases");
}

void GuardedOutput::note_failure(const std::string& text) {
  failure_note_ += (failure_note_.empty() ? "" : "; ") + text;
}

void GuardedOutput::pin_files() {
  if (!safeguards_.claim) return;
  for (IndexedFile& held : study_index_.files) held.file.pin();
}

}  // namespace mcsim
