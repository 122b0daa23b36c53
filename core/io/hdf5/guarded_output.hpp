// Carrying a run's work to another place, when its output has been taken or cannot be written.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/io/hdf5/output_claim.hpp"
#include "core/io/hdf5/parts.hpp"
#include "core/io/hdf5/study_index.hpp"

namespace mcsim {

/// What was lost with files that could no longer be read.
struct Losses {
  std::uint64_t files = 0;
  std::uint64_t cases = 0;    ///< These now count as not run.
  std::uint64_t records = 0;  ///< These belonged to cases that remain.
};

/// The place where a ResultStore writes: its output file and its folder of parts.
///
/// Before each write it checks that no other run has claimed the output, and that this run's files
/// are still there. If not, or if the write fails, it copies or links those files to a new place,
/// and the run goes on there.
class GuardedOutput {
 public:
  /// `study_index` is kept up to date when files move, and `on_move` is called afterwards.
  GuardedOutput(OutputFile file, StudyIndex& study_index,
                std::function<void(const Losses&)> on_move);

  /// Without this call, a write is tried once and nothing is checked.
  void protect(Safeguards safeguards) { safeguards_ = std::move(safeguards); }

  [[nodiscard]] const OutputFile& file() const { return file_; }
  [[nodiscard]] const std::filesystem::path& path() const { return file_.path(); }
  [[nodiscard]] PartFolder& parts() { return *parts_; }
  /// See ResultStore::failure_note.
  [[nodiscard]] const std::string& failure_note() const { return failure_note_; }

  /// Calls `write`, and if that fails, moves to each fallback folder in turn and calls it again.
  void write_safely(const std::function<void()>& write);

  /// Notes that this run has written or resumed the file at the path, so the next write replaces
  /// it.
  void take_ownership();

  /// Keeps the index's files open, so that their bytes can be saved even if they are removed.
  void pin_files();

 private:
  bool write_in_fallback(const std::function<void()>& write);
  void secure_output();
  void move_to_substitute(const std::filesystem::path& folder);
  void move_to(const OutputFile& target);
  void note_failure(const std::string& text);

  OutputFile file_;
  std::filesystem::path asked_path_;
  std::unique_ptr<PartFolder> parts_;
  StudyIndex& study_index_;
  std::function<void(const Losses&)> on_move_;
  Safeguards safeguards_;
  std::string failure_note_;
  bool owns_output_ = false;
};

}  // namespace mcsim
