// A study's result on disk, from its first checkpoint to its last history.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/io/hdf5/output_claim.hpp"
#include "core/io/hdf5/output_file.hpp"
#include "core/results/case_store.hpp"

namespace mcsim {

/// Keeps a study's work in an HDF5 file, which is a checkpoint until the study is complete.
///
/// Finished cases and records stay in memory, and so in each checkpoint, while they are small. Past
/// `most_held_bytes` they go to parts: files in a folder beside the result, which are written once
/// and joined by `finish`. Sparse cases count for less than their size. Every write throws
/// std::runtime_error on failure, and then leaves the last checkpoint whole.
class ResultStore final : public CaseStore {
 public:
  static constexpr std::uint64_t usual_held_bytes = 8'000'000;

  /// Touches nothing on disk. Compresses on `threads` threads.
  ResultStore(Scenario study, OutputFile output, int threads,
              std::uint64_t most_held_bytes = usual_held_bytes);
  /// Removes parts that no checkpoint counts.
  ~ResultStore() override;

  /// Call this before anything else. A write then fails only if it fails in every fallback folder
  /// too.
  void protect(Safeguards safeguards);

  /// Takes up the file at the output's path, which the caller has found to be of this study. Throws
  /// InputError if it or one of its parts is missing or damaged, or if a correction touches it.
  /// Changes nothing on disk.
  void resume();

  [[nodiscard]] CaseProgress progress(std::uint64_t number) const override;
  void load(CaseResult& result) override;
  void keep(CaseResult result) override;
  void keep(RecordBlock block) override;
  void checkpoint(const std::vector<CaseResult>& open, const Effort& effort) override;

  /// Writes a file that holds everything, once no case is open, and removes the parts. The last
  /// call that writes.
  void finish(const Effort& effort);

  /// Where an earlier file of the output's name was moved to, if one has been.
  [[nodiscard]] std::optional<std::filesystem::path> moved_aside() const;

  /// Where the result goes: the output's path, unless a safeguard has changed that.
  [[nodiscard]] const std::filesystem::path& path() const;

  /// Whether a checkpoint or a result has been written.
  [[nodiscard]] bool has_written() const;

  /// Says why the work went to a fallback folder, and what was lost on the way. It is empty if all
  /// went well.
  [[nodiscard]] const std::string& failure_note() const;

 private:
  struct Contents;
  std::unique_ptr<Contents> contents_;
};

/// Removes what killed runs left beside `output`: their temporaries, and folders of parts that no
/// file names. No other run may be writing that output. A resumed store does this at its first
/// write.
void remove_leftovers(const std::filesystem::path& output);

/// Joins results or checkpoints of one study into a file that needs no parts. Returns where an
/// earlier file was moved to. Throws InputError, before writing, if two overlap or do not match.
std::optional<std::filesystem::path> merge_results(const std::vector<std::filesystem::path>& files,
                                                   const OutputFile& output, int threads);

}  // namespace mcsim
